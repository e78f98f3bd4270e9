package call

import "example.com/steer/internal/text"

// Spell writes out what a rewrite sets: the new command or, for other tools, the new fields.
func Spell(set map[string]any) string {
	if command, ok := onlyCommand(set); ok || len(set) == 0 {
		return command
	}
	fields, _ := text.JSON(set) // parsing the rule has refused what JSON can't hold
	return fields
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
