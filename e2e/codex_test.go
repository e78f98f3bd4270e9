//go:build e2e && linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
)

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, daemon_auto_start = false }
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = "` + modelURL + `/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`

// codex drives the default model, which calls its tools from JavaScript.
func codex() driver {
	script := func(tool string, input any) toolCall {
		return toolCall{name: "exec", text: fmt.Sprintf("text(await tools.%s(%s))", tool, toJSON(input))}
	}
	return codexWith(codexConfig,
		func(command string) toolCall { return script("exec_command", object{"cmd": command}) },
		func(patch string) toolCall { return script("apply_patch", patch) })
}

// codexFunctionCalls drives an older model, which calls its tools directly.
func codexFunctionCalls() driver {
	return codexWith("model = \"gpt-5.5\"\n"+codexConfig,
		func(command string) toolCall { return toolCall{name: "exec_command", args: object{"cmd": command}} },
		func(patch string) toolCall { return toolCall{name: "apply_patch", text: patch} })
}

func codexWith(config string, shell, apply func(string) toolCall) driver {
	patch := func(body string) toolCall { return apply("*** Begin Patch\n" + body + "\n*** End Patch\n") }
	return driver{
		name:     "codex",
		program:  "@openai/codex-linux-*/vendor/*/bin/codex",
		settings: ".codex/hooks.json",
		files: map[string]string{
			".codex/config.toml": config,
			".codex/hooks.json":  `{ "hooks": { "PreToolUse": [ {"hooks": [{"type": "command", "command": "true"}]} ] } }`,
		},
		env:        []string{"SCRIPTED_KEY=" + madeUpKey},
		trust:      trustCodexHooks,
		permissive: []string{"exec", "work", "--dangerously-bypass-approvals-and-sandbox"},
		cautious:   []string{"exec", "work", "--sandbox", "read-only"},
		hooksOff:   []string{"--disable", "hooks"},
		shell:      shell,
		write:      func(path, content string) toolCall { return patch("*** Add File: " + path + "\n+" + content) },
		edit: func(path, from, to string) []toolCall {
			return []toolCall{patch("*** Update File: " + path + "\n@@\n-" + from + "\n+" + to)}
		},
	}
}

func TestCodex(t *testing.T) {
	t.Parallel()
	d := codex()
	for name, d := range map[string]driver{"code mode": d, "function calls": codexFunctionCalls()} {
		parallel(t, name, func(t *testing.T) {
			d.prove(t)
			parallel(t, "sandbox", d.trashesInsideSandbox)
		})
	}
	parallel(t, "doctor/broken neighbour", d.doctorFindsBrokenNeighbour)
	parallel(t, "doctor/untrusted", func(t *testing.T) {
		w := d.bare(t)
		wantText(t, "install's advice", w.run(t, w.steer, "install"), "trust")
		w.wantDoctorToFail(t, "trust")
		d.wantUnguarded(t, w)
	})
}

func (d driver) trashesInsideSandbox(t *testing.T) {
	w := d.guarded(t)
	s := d.start(t, w, []string{"exec", "work", "--sandbox", "workspace-write"})
	told := s.call(t, d.shell(`touch inside "$HOME/outside"`))
	if !exists(w.project+"/inside") || exists(w.home+"/outside") {
		t.Fatalf("the sandbox should hold the project and not the home:\n%s", told)
	}
	d.trashesAndUndoes(t, w, s)
	s.finish(t)
}

// trustCodexHooks does what accepting Codex's review of new hooks does: it
// records the hash that Codex itself computes for each.
func trustCodexHooks(t *testing.T, w *world) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	server := w.command(ctx, withoutModel, w.bin+"/codex", "app-server")
	stdin, err := server.StdinPipe()
	must(t, err)
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	defer func() {
		cancel()
		_ = server.Wait() // it was killed
	}()

	type hook struct{ Key, CurrentHash string }
	var answer struct {
		ID     string
		Result struct{ Data []struct{ Hooks []hook } }
	}
	questions, answers := json.NewEncoder(stdin), json.NewDecoder(stdout)
	ask := func(method string, params object) {
		must(t, questions.Encode(object{"id": method, "method": method, "params": params}))
		for answer.ID != method {
			must(t, answers.Decode(&answer))
		}
	}
	ask("initialize", object{"clientInfo": object{"name": "e2e", "version": "1"}})
	ask("hooks/list", object{"cwds": []string{w.project}})

	path := w.home + "/.codex/config.toml"
	config := read(t, path)
	for _, folder := range answer.Result.Data {
		for _, h := range folder.Hooks {
			config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash)
		}
	}
	w.write(t, path, config)
}
