package effect

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// maxFindWords bounds the expressions that are evaluated; a longer one may match anything.
const maxFindWords = 2000

// truth is a test's result when not all of it can be evaluated.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// filter is a find expression, as seen by one of its actions.
type filter struct {
	root, written string // the starting point: absolute, and as find prints it
	words         []string
	action        int        // index in words of the action; -1 for the implied -print
	exact         bool       // find itself prints the paths, from written
	extended      bool       // BSD's -E
	lines         []lineTest // what find's output went through on its way to the action
}

// names returns the patterns that the expression asks for by name, and doesn't rule out again.
func (f *filter) names() []string {
	var names []string
	for i := 1; i < len(f.words); i++ {
		negated := i >= 2 && has("! -not", f.words[i-2])
		switch pattern := f.words[i]; {
		case has("-name -iname", f.words[i-1]):
			if strings.ContainsAny(pattern, "?[") && !negated {
				names = append(names, pattern)
			} else if name, taken := f.takenAs(pattern); taken {
				names = append(names, name)
			}
		case f.words[i-1] == "-path" && !negated && (i+1 == len(f.words) || f.words[i+1] != "-prune"):
			names = append(names, pattern)
		}
	}
	if workspace.SecretName(f.root) {
		names = append(names, f.root)
	}
	return names
}

// takenAs returns a pattern if files of that name are taken, or what it comes to
// where a second one must hold too: .env.local for -name '.env*' -name '*.local'.
func (f *filter) takenAs(pattern string) (name string, taken bool) {
	if max(f.takesName(strings.ReplaceAll(pattern, "*", "")), f.takesName(strings.ReplaceAll(pattern, "*", "x"))) != no {
		return pattern, true
	}
	for i, word := range f.words[:min(len(f.words), 20)] {
		if name = strings.ReplaceAll(pattern, "*", strings.ReplaceAll(word, "*", "")); i > 0 && has("-name -iname", f.words[i-1]) && f.takesName(name) != no {
			return name, true
		}
	}
	return "", false
}

// onlyName returns the pattern that every file taken must match, or "".
func (f *filter) onlyName() string {
	if names := f.names(); len(names) == 1 && !strings.Contains(names[0], "/") && !slices.Contains(f.words, "-mindepth") && f.takesName("\x00") == no {
		return names[0]
	}
	return ""
}

// takesName reports whether the action may reach a file of some name, whatever else is true of it.
func (f *filter) takesName(name string) truth {
	if len(f.words) > maxFindWords {
		return maybe
	}
	e := evaluation{filter: f, printed: name}
	return e.run()
}

// takesEverything reports whether nothing but depth and type narrows the search.
func (f *filter) takesEverything() bool {
	for i := 0; i < len(f.words) && i != f.action; i++ {
		switch {
		case has("-mindepth -maxdepth", f.words[i]), f.words[i] == "-type" && i+1 < len(f.words) && f.words[i+1] == "f":
			i++
		case !has("-depth -xdev -mount -print -print0", f.words[i]):
			return false
		}
	}
	return !slices.ContainsFunc(f.lines, func(passes lineTest) bool { return passes(f.written) != yes })
}

// takes reports whether the action reaches a file: itself or, if the action is recursive, through a folder above it.
func (f *filter) takes(ws *workspace.Workspace, file string, recursive bool) truth {
	if len(f.words) > maxFindWords {
		return maybe
	}
	result, reached := no, yes
	names := strings.Split(strings.TrimPrefix(file[min(len(f.root), len(file)):], "/"), "/")
	if file == f.root {
		names = nil
	}
	for depth := 0; depth <= len(names) && reached != no; depth++ {
		below := path.Join(names[:depth]...)
		e := evaluation{filter: f, ws: ws, file: path.Join(f.root, below), printed: f.written, depth: depth, within: yes}
		if depth > 0 {
			e.printed = strings.TrimSuffix(f.written, "/") + "/" + below
		}
		acted := e.run()
		for _, passes := range f.lines {
			acted = min(acted, e.survives(passes))
		}
		if recursive || depth == len(names) {
			result = max(result, min(reached, acted, e.within))
		}
		reached = min(reached, yes-min(e.pruned, e.within))
	}
	return result
}

// evaluation is one pass over an expression for one file.
type evaluation struct {
	*filter
	ws            *workspace.Workspace // nil if only the name is known
	file, printed string
	depth, next   int

	acted, pruned, within truth
}

// run reports whether the expression gets as far as its action.
func (e *evaluation) run() truth {
	if whole := e.alternatives(yes); e.action < 0 {
		return whole
	}
	return e.acted
}

// survives puts a later filter's test to the file's line, however the program may have spelt it.
func (e *evaluation) survives(passes lineTest) truth {
	if e.exact {
		return passes(e.printed)
	}
	short := strings.TrimPrefix(e.printed, "./")
	return min(maybe, max(passes(e.printed), passes(short), passes(short+"/"), passes(e.file)))
}

// alternatives evaluates "a -o b". Reached says whether evaluation gets this far.
func (e *evaluation) alternatives(reached truth) truth {
	result := e.conjunction(reached)
	for e.next < len(e.words) && has("-o -or ,", e.words[e.next]) {
		e.next++
		result = max(result, e.conjunction(min(reached, yes-result)))
	}
	return result
}

func (e *evaluation) conjunction(reached truth) truth {
	result := yes
	for e.next < len(e.words) && !has("-o -or , )", e.words[e.next]) {
		result = min(result, e.primary(min(reached, result)))
	}
	return result
}

func (e *evaluation) primary(reached truth) truth {
	if e.next == len(e.words) {
		return maybe
	}
	at, word, value := e.next, e.words[e.next], ""
	if e.next++; has(findValued, word) && e.next < len(e.words) {
		value = e.words[e.next]
		e.next++
	}
	if at == e.action {
		e.acted = reached
	}
	switch word {
	case "!", "-not":
		return yes - e.primary(reached)
	case "(":
		result := e.alternatives(reached)
		e.next = min(e.next+1, len(e.words))
		return result
	case "-exec", "-execdir", "-ok", "-okdir":
		e.next = min(endOfExec(e.words, at)+1, len(e.words))
		return maybe
	case "-prune":
		if !slices.Contains(e.words, "-delete") && !slices.Contains(e.words, "-depth") { // with these it does nothing
			e.pruned = max(e.pruned, reached)
		}
		return yes
	case "-maxdepth", "-mindepth":
		if limit, err := strconv.Atoi(value); err == nil && (word == "-maxdepth" && e.depth > limit || word == "-mindepth" && e.depth < limit) {
			e.within = no
		}
		return yes
	case "-a", "-and", "-delete", "-print", "-print0", "-depth", "-xdev", "-mount", "-true", "-regextype":
		return yes
	}
	return e.test(word, value)
}

func (e *evaluation) test(name, value string) truth {
	if !shell.Text(value).Known() || strings.Contains(value, "[:") || e.ws == nil && !has("-name -iname", name) {
		return maybe
	}
	pattern := strings.ReplaceAll(value, "{", `\{`)
	switch name {
	case "-name":
		return truthOf(glob.Match(pattern, path.Base(e.printed)))
	case "-iname":
		return truthOf(glob.Match(strings.ToLower(pattern), strings.ToLower(path.Base(e.printed))))
	case "-path", "-wholename":
		return truthOf(glob.Match(pattern, e.printed))
	case "-ipath", "-iwholename":
		return truthOf(glob.Match(strings.ToLower(pattern), strings.ToLower(e.printed)))
	case "-regex":
		return matchesFindRegex(value, e.printed, e.extended || slices.Contains(e.words, "-regextype"))
	case "-type":
		mode, _ := e.ws.Type(e.file)
		return truthOf(mode == fs.ModeDir && strings.Contains(value, "d") || mode == 0 && strings.Contains(value, "f") ||
			mode == fs.ModeSymlink && strings.Contains(value, "l"))
	case "-xtype":
		if mode, _ := e.ws.Type(e.file); value == "l" && mode != fs.ModeSymlink {
			return no
		}
	case "-size":
		return hasSize(e.ws.Size(e.file), value)
	case "-empty":
		_, empty := e.ws.Type(e.file)
		return truthOf(empty)
	}
	return maybe
}

// hasSize evaluates -size, which counts in whole units.
func hasSize(bytes int64, test string) truth {
	digits := strings.TrimRight(test, "ckMG")
	count, err := strconv.ParseInt(strings.TrimLeft(digits, "+-"), 10, 64)
	unit, known := map[string]int64{"": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[test[len(digits):]]
	if err != nil || !known {
		return maybe
	}
	switch size := (bytes + unit - 1) / unit; test[0] {
	case '+':
		return truthOf(size > count)
	case '-':
		return truthOf(size < count)
	default:
		return truthOf(size == count)
	}
}

// matchesFindRegex evaluates -regex, in find's default syntax or an extended one.
func matchesFindRegex(pattern, file string, extended bool) truth {
	if !extended {
		if strings.Contains(pattern, "{") {
			return maybe // GNU and BSD differ
		}
		pattern = swapEscapes(pattern, "()|")
	}
	return regexTest("^(?:" + pattern + ")$")(file)
}
