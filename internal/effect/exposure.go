package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
)

// This file decides which filters keep a secret out of their output.

// holdsAssignments reports whether a source is NAME=value lines, whose names are no secret.
func holdsAssignments(s source) bool {
	if s.kind == fromFile {
		name := strings.ToLower(s.effect.target.base())
		return strings.Contains(name, "env") || strings.HasSuffix(name, "rc") && name != ".netrc" || name == "credentials" ||
			s.effect.target.filter != nil
	}
	return s.kind == fromEnvironment
}

// filteredBy returns the lines of text that match a pattern. That makes an
// environment dump safe, unless the pattern asks for credentials or for everything.
func (in *invocation) filteredBy(pattern string, text shell.Text) shell.Text {
	narrow := shell.Text(pattern).Known() && !namesCredential(pattern) && !matchesEveryVariable(pattern)
	return in.without(text, func(s source) bool { return narrow && s.kind == fromEnvironment })
}

func namesCredential(pattern string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(pattern), func(r rune) bool { return r < 'a' || r > 'z' }) {
		word = strings.TrimSuffix(word, "s")
		for ending := range strings.FieldsSeq("token secret password passwd passw key credential cred") {
			if strings.HasSuffix(word, ending) || word == "pas" || word == "tok" {
				return true
			}
		}
	}
	return false
}

func matchesEveryVariable(pattern string) bool {
	if !strings.ContainsAny(pattern, "(") {
		for alternative := range strings.SplitSeq(strings.ReplaceAll(pattern, "\n", "|"), "|") {
			if literalLetters(alternative) < 2 {
				return true
			}
		}
	}
	return literalLetters(pattern) < 2
}

// literalLetters counts the letters of a regular expression outside classes and escapes.
func literalLetters(pattern string) int {
	letters, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i] | 0x20; {
		case pattern[i] == '\\':
			i++
		case pattern[i] == '[' || pattern[i] == ']':
			inClass = pattern[i] == '['
		case !inClass && 'a' <= c && c <= 'z':
			letters++
		}
	}
	return letters
}

// matchesOnlyItself reports whether a pattern is plain words, so that a match says no more than it does.
func matchesOnlyItself(pattern string) bool {
	return pattern != "" && shell.Text(pattern).Known() && !strings.ContainsAny(strings.ReplaceAll(pattern, `\|`, "|"), `.[\`)
}

// matchesOnlyNames reports whether a pattern can't match past the "=" of NAME=value.
func matchesOnlyNames(pattern string) bool {
	body := strings.TrimSuffix(strings.TrimSuffix(pattern, "(?==)"), "=")
	anchored := strings.HasPrefix(body, "^") || body != pattern
	for _, class := range []string{"[^=]", "[^#=]", "[^=#]", "[^= ]", "[^=[:space:]]", "[^#][^=]", "[^#=[:space:]]"} {
		body = strings.ReplaceAll(body, class, "")
	}
	body = strings.TrimPrefix(body, "^[^#]")
	return anchored && !strings.ContainsAny(body, ".=") && !strings.Contains(body, "[^") && !strings.Contains(body, `\S`) && !strings.Contains(body, `\W`) &&
		!strings.Contains(body, "[:print:]") && !strings.Contains(body, "[:graph:]")
}

// masksValues reports whether a sed script replaces all that follows an "=" on every line.
func masksValues(script string) bool {
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		command = strings.TrimSpace(command)
		if len(command) < 2 || command[0] != 's' {
			continue
		}
		parts := strings.Split(command[2:], command[1:2])
		pattern := strings.TrimSuffix(parts[0], "$")
		name, rest, found := strings.Cut(strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "").Replace(pattern), "=")
		rest = strings.TrimLeft(rest, `\)`)
		if len(parts) > 1 && found && literalLetters(name) == 0 && has(`.* .+ .\+ ..*`, rest) && !strings.Contains(parts[1], "&") {
			return true
		}
	}
	return false
}

// printsOnlyFirstField reports whether an awk program prints $1 and no other field.
func printsOnlyFirstField(program string) bool {
	_, action, prints := strings.Cut(program, "print")
	action = strings.NewReplacer("length($2)", "", "length($0)", "", `$2==""`, "", `$2!=""`, "").Replace(action)
	return prints && strings.Count(action, "$1") > strings.Count(action, "print") && strings.Count(action, "$") == strings.Count(action, "$1")
}

// awkSelector returns the patterns of a program, written without blanks, that prints only lines which match them.
func awkSelector(program string) (pattern string, selects bool) {
	var patterns []string
	for _, rule := range splitOutsideBrackets(program, "}\n;") {
		condition, _, _ := strings.Cut(rule, "{")
		if rule == "" || condition == "BEGIN" || condition == "END" && !strings.Contains(rule, "$") {
			continue
		}
		for alternative := range strings.SplitSeq(strings.ReplaceAll(condition, `\/`, "."), "||") {
			first, _, _ := strings.Cut(alternative, "&&")
			parts := strings.Split(first, "/")
			if len(parts) != 3 || parts[0] != "" || parts[2] != "" {
				return "", false
			}
			patterns = append(patterns, parts[1])
		}
	}
	return strings.Join(patterns, "|"), len(patterns) > 0
}

// splitOutsideBrackets splits a program at those separators that no bracket is open around. There is always one part.
func splitOutsideBrackets(program, separators string) (parts []string) {
	depth, start := 0, 0
	for i, r := range program {
		if strings.ContainsRune("([{", r) {
			depth++
		} else if strings.ContainsRune(")]}", r) {
			depth--
		}
		if depth == 0 && strings.ContainsRune(separators, r) {
			parts, start = append(parts, program[start:i]), i+1
		}
	}
	return append(parts, program[start:])
}

// showsNoValues reports whether a jq pipeline, written without blanks, leaves only names or counts.
func showsNoValues(stages []string) bool {
	for i, stage := range slices.Backward(stages) {
		single := !strings.ContainsAny(stage, ",+")
		if has("keys keys[] keys_unsorted length type empty", stage) || single && glob.Match("{has(*),*.metadata.name}", stage) {
			return !strings.Contains(strings.Join(stages[i+1:], ""), "$") // a variable may still hold the input
		}
	}
	return false
}
