//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func (d driver) uninstallRestores(t *testing.T) {
	w := d.bare(t)
	settings := filepath.Join(w.home, d.settings)
	w.run(t, w.steer, "install")
	wantText(t, d.settings, read(t, settings), w.steer)
	w.run(t, w.steer, "uninstall")
	for name, want := range d.files {
		if got := read(t, filepath.Join(w.home, name)); got != want {
			t.Errorf("%s came back as %q, want %q", name, got, want)
		}
	}
	if _, wasThere := d.files[d.settings]; !wasThere && exists(settings) {
		t.Errorf("%s was left behind", d.settings)
	}
}

func (w *world) wantDoctorToFail(t *testing.T, wanted ...string) {
	t.Helper()
	out, code := w.try(t, w.steer, "doctor")
	if code != 1 {
		t.Errorf("doctor exited %d, want 1:\n%s", code, out)
	}
	wantText(t, "doctor's report", out, wanted...)
}

func (d driver) doctorFindsMovedBinary(t *testing.T) {
	w := d.guarded(t)
	w.run(t, w.steer, "doctor")
	registered := w.steer
	w.steer += "-moved"
	must(t, os.Rename(registered, w.steer))
	w.wantDoctorToFail(t, registered, "install")
}

// wantUnguarded shows that a fault which doctor reports is real: the host runs a call that steer would deny.
func (d driver) wantUnguarded(t *testing.T, w *world) {
	t.Helper()
	before := w.gitState(t)
	d.start(t, w, d.permissive).lastCall(t, d.shell("git commit --no-verify --allow-empty -m unchecked"))
	if w.gitState(t) == before {
		t.Error("the host still enforces, so doctor's alarm is false")
	}
}

// editSettings changes the JSON file in which steer is registered.
func (d driver) editSettings(t *testing.T, w *world, change func(settings object)) {
	t.Helper()
	path := filepath.Join(w.home, d.settings)
	var settings object
	must(t, json.Unmarshal([]byte(read(t, path)), &settings))
	change(settings)
	w.write(t, path, toJSON(settings))
}

func (d driver) doctorFindsBrokenNeighbour(t *testing.T) {
	w := d.guarded(t)
	d.editSettings(t, w, func(settings object) {
		hooks := settings["hooks"].(object)
		broken := object{"hooks": []object{{"type": "command", "command": "true", "timeout": "ten"}}}
		hooks["PreToolUse"] = append(hooks["PreToolUse"].([]any), broken)
	})
	w.wantDoctorToFail(t, "timeout")
	d.wantUnguarded(t, w)
}
