//go:build e2e && linux

package e2e

import "testing"

func copilot() driver {
	return driver{
		name:     "copilot",
		program:  "@github/copilot-linux-*/copilot",
		settings: ".copilot/hooks/steer.json",
		files:    map[string]string{".copilot/config.json": "{}\n"},
		env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
			"COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey,
		},
		permissive: []string{"-p", "work", "--allow-all"},
		cautious:   []string{"-p", "work"},
		shell:      shellTool("bash"),
		write:      writeTool("create", "path", "file_text"),
		edit:       editTool("view", "edit", "path", "old_str", "new_str"),
	}
}

func TestCopilot(t *testing.T) {
	t.Parallel()
	copilot().prove(t)
}
