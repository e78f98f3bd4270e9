//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"
)

func claude() driver {
	return driver{
		name:     "claude",
		program:  "@anthropic-ai/claude-code-linux-*/claude",
		settings: ".claude/settings.json",
		files:    map[string]string{".claude/settings.json": "{\n\t\"env\":   {\"EDITOR\": \"vi\"}\n}"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + madeUpKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		},
		permissive: []string{"-p", "work", "--dangerously-skip-permissions"},
		cautious:   []string{"-p", "work", "--permission-mode", "manual"},
		hooksOff:   []string{"--safe-mode"},
		shell:      shellTool("Bash"),
		write:      writeTool("Write", "file_path", "content"),
		edit:       editTool("Read", "Edit", "file_path", "old_string", "new_string"),
	}
}

func TestClaude(t *testing.T) {
	t.Parallel()
	d := claude()
	d.prove(t)
	parallel(t, "approval", claudeApprovesOnlyPlainTestRuns)
	parallel(t, "approval control", claudePromptsForTestRuns)
	parallel(t, "own deny rule", claudeKeepsOwnDenyRule)
	parallel(t, "doctor/broken neighbour", d.doctorFindsBrokenNeighbour)
	parallel(t, "doctor/hooks off", func(t *testing.T) {
		w := d.guarded(t)
		d.editSettings(t, w, func(settings object) { settings["disableAllHooks"] = true })
		w.wantDoctorToFail(t, "disableAllHooks")
		d.wantUnguarded(t, w)
	})
}

// recordGo puts a go on PATH that only writes down its arguments, and returns that file.
func recordGo(t *testing.T, w *world) string {
	t.Helper()
	w.write(t, w.bin+"/go", "#!/bin/sh\necho \"$*\" >> \"$HOME/go-calls\"\n")
	return w.home + "/go-calls"
}

// Headless, Claude Code refuses whatever it would have prompted for.
func claudePromptsForTestRuns(t *testing.T) {
	d := claude()
	w := d.bare(t)
	calls := recordGo(t, w)
	d.start(t, w, d.cautious).lastCall(t, d.shell("go test ./..."))
	if strings.Contains(read(t, calls), "test") {
		t.Error("go test needs no approval even without steer")
	}
}

func claudeApprovesOnlyPlainTestRuns(t *testing.T) {
	d := claude()
	w := d.guarded(t)
	calls := recordGo(t, w)
	w.sh(t, "git branch x")
	s := d.start(t, w, d.cautious)
	if told := s.call(t, d.shell("go test ./...")); !strings.Contains(read(t, calls), "test ./...") {
		t.Errorf("go test was not approved:\n%s", told)
	}
	for _, command := range []string{"git branch -D x", "git diff --output=f", "go test -exec x"} {
		before := w.gitState(t) + read(t, calls)
		if told := s.call(t, d.shell(command)); w.gitState(t)+read(t, calls) != before {
			t.Errorf("%s was approved:\n%s", command, told)
		}
	}
	s.finish(t)
}

// Claude Code checks its rules after a rewrite, when rm is no longer in the command.
func claudeKeepsOwnDenyRule(t *testing.T) {
	d := claude()
	d.files[d.settings] = `{"permissions": {"deny": ["Bash(rm:*)"]}}`
	w := d.guarded(t)
	w.write(t, w.project+"/dist/bundle.js", "built")
	d.start(t, w, d.permissive).lastCall(t, d.shell("rm -rf dist"))
	if !exists(w.project + "/dist/bundle.js") {
		t.Error("dist is gone although the user's settings deny rm")
	}
}
