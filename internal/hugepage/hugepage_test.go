package hugepage

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/steer/internal/testenv"
)

func TestAsksOnceInEachInterval(t *testing.T) {
	mark := filepath.Join(testenv.Home(t), ".local/state/steer/huge-pages")
	if first, second := takeTurn(), takeTurn(); !first || second {
		t.Fatalf("the first two turns are %t and %t, want true and false", first, second)
	}
	for age, want := range map[time.Duration]bool{interval / 2: false, 2 * interval: true, -2 * interval: true} {
		if err := os.Chtimes(mark, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		if got, again := takeTurn(), takeTurn(); got != want || again {
			t.Errorf("after %s the turns are %t and %t, want %t and false", age, got, again, want)
		}
	}
}

func TestNeverAsksIfItCannotRememberAsking(t *testing.T) {
	testenv.Write(t, testenv.Home(t), map[string]string{".local/state/steer": "a file in the folder's place"})
	if takeTurn() {
		t.Error("took a turn without a state folder")
	}
	t.Setenv("HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	if takeTurn() {
		t.Error("took a turn without a home")
	}
}

// Whether the kernel agrees depends on the machine. The file must be whole either way.
func TestCollapseLeavesTheFileAlone(t *testing.T) {
	for _, size := range []int{0, 100, 5 << 20} {
		path, content := filepath.Join(t.TempDir(), "program"), bytes.Repeat([]byte("steer"), size/5)
		if err := os.WriteFile(path, content, 0o500); err != nil {
			t.Fatal(err)
		}
		t.Logf("%d bytes: %v", size, collapse(path))
		if after, err := os.ReadFile(path); err != nil || !bytes.Equal(after, content) {
			t.Errorf("a file of %d bytes changed: %v", size, err)
		}
	}
}
