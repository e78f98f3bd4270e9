//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"testing"
)

func TestTrashCLIRestoresOurItems(t *testing.T) {
	t.Parallel()
	list, err := exec.LookPath("trash-list")
	need(t, "trash-cli", err)
	restore, err := exec.LookPath("trash-restore")
	need(t, "trash-cli", err)

	w := newProject(t)
	file, folder, link := w.project+"/100% café #1.txt", w.project+"/dist", w.project+"/link"
	w.write(t, file, "notes")
	w.write(t, folder+"/deep/bundle.js", "built")
	w.run(t, "ln", "-s", "package.json", link)
	w.run(t, w.steer, "trash", "-r", file, folder, link)

	wantText(t, "trash-list", w.run(t, list), file+"\n", folder+"\n", link+"\n")
	for _, path := range []string{file, folder, link} {
		if exists(path) {
			t.Fatalf("%s was not trashed", path)
		}
		w.sh(t, `echo 0 | "$1" "$2"`, restore, path)
	}
	target, _ := os.Readlink(link)
	if read(t, file) != "notes" || read(t, folder+"/deep/bundle.js") != "built" || target != "package.json" {
		t.Errorf("not everything came back:\n%s", w.run(t, "ls", "-lR"))
	}
}
