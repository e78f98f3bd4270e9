package call

import (
	"encoding/json"
	"strings"
)

// Spell writes out what a rewrite sets: the new command or, for other tools, the new fields.
func Spell(set map[string]any) string {
	if command, ok := onlyCommand(set); ok || len(set) == 0 {
		return command
	}
	var fields strings.Builder
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(set) // parsing the rule has refused what JSON can't hold
	return strings.TrimSpace(fields.String())
}

// Instead tells the model to make a rewritten call itself. The text is not redacted.
func Instead(set map[string]any) string {
	if command, ok := onlyCommand(set); ok {
		return "Run this instead: " + command
	}
	return "Call it again with " + Spell(set) + "."
}

func onlyCommand(set map[string]any) (string, bool) {
	if command, ok := set["command"].(string); ok && len(set) == 1 {
		return command, true
	}
	return "", false
}
