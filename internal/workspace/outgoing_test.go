package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/steer/internal/testenv"
)

func TestAFailedScanIsAnError(t *testing.T) {
	dir := testenv.Repo(t, filepath.Join(testenv.Home(t), "project"), map[string]string{"a.txt": "a"})
	checkout := Open(dir, Settings{}).Checkout(dir)
	lostCommit := strings.Repeat("1", 40)
	if leaks, err := checkout.UncommittedLeaks(lostCommit, func(Change) bool { return true }); err == nil {
		t.Errorf("a diff that git couldn't make gave %v and no error", leaks)
	}
}
