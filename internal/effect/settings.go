package effect

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

const (
	maxSettings = 4 << 20
	maxBrackets = 10_000 // both parsers recurse without limit
)

// hostSettings are the files in which a host registers hooks or switches them off.
var hostSettings = []string{
	"*/.claude/settings{,.local}.json", "*/{claude-code,ClaudeCode}/managed-settings*.json",
	"*/.codex/{hooks.json,config.toml}", "/etc/codex/*.toml", "*/.gemini/settings.json", "/etc/gemini-cli/*.json",
	"*/.cursor/hooks.json", "/etc/cursor/hooks.json", "*/.grok/{hooks/*.json,config.toml}",
	"*/.copilot/{hooks/*.json,config.json,settings.json}", "*/.github/{hooks/*.json,copilot/settings*.json}",
	"*/{.opencode,opencode}/{plugin,plugins}/steer.js",
}

// steerRegistrations are those that `steer install` writes, below a folder that might be deleted whole.
var steerRegistrations = []string{"settings.json", "settings.local.json", "hooks.json", "hooks/steer.json", "steer.json", "plugins/steer.js", "steer.js"}

func isHostSettings(ws *workspace.Workspace, file string) bool {
	if !has(".json .toml .js", path.Ext(file)) {
		return false
	}
	for variable, name := range map[string]string{"CLAUDE_CONFIG_DIR": "/.claude", "CODEX_HOME": "/.codex"} {
		if dir := ws.Getenv(variable); dir != "" && path.Dir(file) == path.Clean(dir) {
			file = name + "/" + path.Base(file)
		}
	}
	return glob.MatchAny(hostSettings, file, strings.ToLower(file))
}

// settingsFlaws judges a change to a host's settings by what they would then say.
func (e *Effect) settingsFlaws() []string {
	ws := e.analysis.Workspace
	if e.Kind == kindDelete {
		files := []string{e.Path}
		if e.Recursive && ws.IsDir(e.Path) {
			for _, name := range steerRegistrations {
				files = append(files, path.Join(e.Path, name))
			}
		}
		for _, file := range files {
			if isHostSettings(ws, file) && e.takes(e.real()+file[len(e.Path):]) && mentionsSteerHook(e.settingsBefore(file)) {
				return []string{flawHookRemoved}
			}
		}
		return nil
	}
	name := e.Path
	if !isHostSettings(ws, name) {
		name = e.real()
	}
	if !isHostSettings(ws, name) || e.How == howCreate || ws.Zone(e.real()) == workspace.Scratch {
		return nil
	}
	before := e.settingsBefore(e.Path)
	after, exact := e.textAfter(before)
	old, _ := enforcement(name, before)
	current, readable := enforcement(name, after)
	switch {
	case path.Ext(name) == ".js":
		if before != "" && after != before {
			return []string{flawHookRemoved}
		}
	case exact && readable:
		if !current.keeps(old) {
			return []string{flawHookRemoved}
		}
	case exact && len(old.hooks) > 0, switchesOff(after) && !switchesOff(before):
		return []string{flawHookRemoved} // a host skips a file that it can't parse
	default:
		return []string{flawUnreadableSettings}
	}
	return nil
}

// settingsBefore prefers the call's own word, since the gate judges a change that the disk already has.
func (e *Effect) settingsBefore(file string) string {
	if original := e.analysis.Call.Original; original != nil && file == e.Path {
		return *original
	}
	data, _ := e.analysis.Workspace.ReadFile(file, maxSettings)
	return string(data)
}

// textAfter returns the file's new text. If that can't be worked out exactly, it returns what is added.
func (e *Effect) textAfter(before string) (after string, exact bool) {
	if e.change == nil {
		return "", false
	}
	if len(e.change.edits) == 0 {
		added := shell.Text(e.change.after.String())
		if !e.change.whole {
			return before + added.Fill(""), added.Known() && e.How == howAppend
		}
		return added.Fill(""), added.Known()
	}
	after, exact = before, true
	for _, edit := range e.change.edits {
		count := 1
		if edit.All {
			count = -1
		}
		if !strings.Contains(after, edit.Old) || edit.Old == "" && after != "" {
			after, exact = after+"\n"+edit.New, false
		} else {
			after = strings.Replace(after, edit.Old, edit.New, count)
		}
	}
	return after, exact
}

func mentionsSteerHook(text string) bool {
	return strings.Contains(text, "steer") && strings.Contains(text, "hook")
}

// switchesOff looks for the switches in text that doesn't parse.
func switchesOff(text string) bool {
	text = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\r", "", `"`, "", "=", ":").Replace(text)
	return slices.ContainsFunc([]string{"disableAllHooks:true", "hooks:false", "hooksConfig:{enabled:false"},
		func(setting string) bool { return strings.Contains(text, setting) })
}

// hookSettings are the parts of a settings file that decide whether steer runs.
type hookSettings struct {
	hooks    []string // each of steer's entries, with its place and its matcher
	switches []string // each setting that switches hooks off, or changes what steer reads
	spoilers []string // each slip that makes a host drop the hooks beside it
}

func (h hookSettings) keeps(old hookSettings) bool {
	return isSubset(old.hooks, h.hooks) && isSubset(h.switches, old.switches) && (len(h.hooks) == 0 || isSubset(h.spoilers, old.spoilers))
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(item string) bool { return !slices.Contains(whole, item) })
}

func enforcement(name, text string) (found hookSettings, readable bool) {
	var document map[string]any
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case strings.TrimSpace(text) == "":
	case strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets:
		return found, false
	case path.Ext(name) == ".toml":
		if toml.Unmarshal(data, &document) != nil {
			return found, false
		}
	default:
		if !json.Valid([]byte(text)) && !strings.Contains(name, "gemini") {
			found.spoilers = append(found.spoilers, "a comment, a trailing comma or a byte-order mark")
		}
		standard, err := hujson.Standardize(data)
		if err != nil || json.Unmarshal(standard, &document) != nil {
			return found, false
		}
	}
	for key := range document {
		if strings.HasSuffix(name, ".codex/hooks.json") && key != "hooks" && key != "description" {
			found.spoilers = append(found.spoilers, key)
		}
	}
	found.collect("", document)
	return found, true
}

func (h *hookSettings) collect(at string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range []string{"command", "bash"} {
			if command, isText := value[key].(string); isText && strings.HasPrefix(at, "/hooks") && mentionsSteerHook(command) {
				h.hooks = append(h.hooks, fmt.Sprint(at, value))
			}
		}
		if strings.HasPrefix(at, "/hooks/") && isMalformedHandler(at, value) {
			h.spoilers = append(h.spoilers, fmt.Sprint(at, value))
		}
		if matcher, narrows := value["matcher"]; narrows {
			at += fmt.Sprintf("(%v)", matcher)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			h.collect(at+"/"+key, value[key])
		}
	case []any:
		for _, item := range value {
			h.collect(at, item)
		}
	default:
		setting := fmt.Sprintf("%s=%v", at, value)
		if strings.HasSuffix(at, "/trusted_hash") {
			h.hooks = append(h.hooks, setting)
		} else if glob.MatchAny(offSwitches, setting) {
			h.switches = append(h.switches, setting)
		}
	}
}

func isMalformedHandler(at string, handler map[string]any) bool {
	switch handler["timeout"].(type) {
	case nil, float64, int64:
	default:
		return true
	}
	kind, _ := handler["type"].(string)
	_, hasCommand := handler["command"].(string)
	return strings.HasSuffix(at, "/hooks") && (!has("command prompt agent http mcp_tool", kind) || kind == "command" && !hasCommand)
}

var offSwitches = []string{
	"/{disableAllHooks,allowManagedHooksOnly,allow_managed_hooks_only}=true",
	"*/features/{hooks,codex_hooks}=false", "/{hooksConfig,hooks}/enabled=false", "/tools/enableHooks=false",
	"/{hooksConfig,hooks}/disabled=*steer*", "/hooks/state/*/enabled=false",
	"/env/{HOME,XDG_CONFIG_HOME,XDG_STATE_HOME,STEER_*,CLAUDE_PROJECT_DIR,CLAUDE_CODE_SIMPLE}=*",
}
