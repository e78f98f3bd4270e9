//go:build e2e && linux

package e2e

import "testing"

func openCodeConfig(permission string) map[string]string {
	provider := object{
		"npm": "@ai-sdk/openai-compatible", "models": object{"scripted": object{}},
		"options": object{"baseURL": modelURL + "/v1", "apiKey": madeUpKey},
	}
	return map[string]string{".config/opencode/opencode.json": toJSON(object{
		"model": "local/scripted", "provider": object{"local": provider}, "permission": permission,
		"autoupdate": false, "share": "disabled", "snapshot": false,
	})}
}

func openCode() driver {
	return driver{
		name:     "opencode",
		program:  "opencode-linux-*/bin/opencode",
		settings: ".config/opencode/plugins/steer.js",
		files:    openCodeConfig("allow"),
		env: []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
		},
		permissive:   []string{"run", "work"},
		cautious:     []string{"run", "work"},
		cautiousHome: openCodeConfig("ask"),
		shell:        shellTool("bash"),
		write:        writeTool("write", "filePath", "content"),
		edit:         editTool("read", "edit", "filePath", "oldString", "newString"),
	}
}

func TestOpenCode(t *testing.T) {
	t.Parallel()
	openCode().prove(t)
}
