// Package approve says whether a command may skip the host's permission prompt.
// It is an allow-list: a program, flag, variable or construct that it does not
// know means no, and the host then asks its user as usual.
package approve

import (
	"slices"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/effect"
)

// Safe reports whether every part of a shell call only reads inside the
// workspace or is a plain test run. With packageScripts, so is `npm test`.
// The caller must check that no rule fires.
func Safe(a *effect.Analysis, packageScripts bool) bool {
	c := a.Call
	if c.Tool != call.Shell || a.Unparsed != "" || len(a.Segments) == 0 || leavesSandbox(c) || !plainSyntax(c.Command) {
		return false
	}
	root := resolve(a.Workspace.Root)
	for _, e := range a.Effects {
		discards := e.Kind == "write" && e.Path == "/dev/null"
		if !discards && (e.Kind != "read" || e.Path == "" || !(place{root, root}).holds(e.Path)) {
			return false
		}
	}
	for _, s := range a.Segments {
		at := place{root, s.Dir}
		if s.Dir == "" || !at.holds(".") || !plainSegment(s) || !all(s.Args, at.holdsMatches) {
			return false
		}
		if !readsOnly(s, at) && !runsTests(s, at) && (!packageScripts || !runsTestScript(s)) {
			return false
		}
	}
	return true
}

// leavesSandbox reports a call for which the prompt is all that guards Claude Code's sandbox.
func leavesSandbox(c *call.Call) bool {
	value, present := c.HostInput["dangerouslyDisableSandbox"]
	return present && value != false
}

// plainSegment reports whether the program is run by its bare name, in an
// environment that can't make it run another.
func plainSegment(s *effect.Segment) bool {
	return s.Program == s.Head && !s.Unknown && len(s.Traits) == 0 && all(s.Env, harmlessVariable) &&
		len(s.Wrappers) <= 1 && all(s.Wrappers, harmlessWrapper) // only a first word is known to be a bare name
}

func harmlessWrapper(name string) bool { return listed("timeout nice time command", name) }

func harmlessVariable(assignment string) bool {
	name, value, _ := strings.Cut(assignment, "=")
	switch name {
	case "CI", "NO_COLOR", "FORCE_COLOR", "TERM", "COLUMNS", "LANG", "LC_ALL", "TZ", "NODE_ENV",
		"CGO_ENABLED", "RUST_BACKTRACE", "RUST_LOG", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
		return true
	case "PAGER", "GIT_PAGER":
		return value == "cat"
	}
	return false
}

// listed reports whether word is one of the space-separated words.
func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func all(words []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !ok(word) })
}
