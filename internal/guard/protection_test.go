package guard

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/steer/internal/host"
	"example.com/steer/internal/testenv"
)

// The analyser keeps its own list of settings files and switches, since it knows
// no host. These tests hold that list to what the adapters say.

func TestEveryRegistrationIsProtected(t *testing.T) {
	w := newWorld(t, "")
	for _, name := range host.Names() {
		h, _ := host.Lookup(name)
		for _, file := range []string{h.File(""), h.File(w.project)} {
			testenv.Write(t, w.home, map[string]string{strings.TrimPrefix(file, w.home): `{"hooks": {"Pre": [{"command": "steer hook pre-tool"}]}}`})
			w.pre("claude", "rm "+file).is("deny", "self-protection")
			w.pre("claude", "rm -r "+filepath.Dir(file)).is("deny", "self-protection")
		}
	}
}

func TestEverySwitchIsProtected(t *testing.T) {
	w := newWorld(t, "")
	for _, name := range host.Names() {
		h, _ := host.Lookup(name)
		for _, s := range h.Setup.Switches {
			for _, file := range h.Setup.Settings(w.project) {
				if !strings.HasPrefix(file, w.home) {
					continue // the test's own /etc lies elsewhere
				}
				content := `{"` + strings.Join(s.Key, `": {"`) + `": ` + strconv.FormatBool(s.Off) + strings.Repeat("}", len(s.Key))
				if filepath.Ext(file) == ".toml" {
					content = strings.Join(s.Key, ".") + " = " + strconv.FormatBool(s.Off)
				}
				write := w.payload("claude", "Write", map[string]any{"file_path": file, "content": content})
				w.hook("pre-tool --host claude", write).is("deny", "self-protection")
			}
		}
	}
}
