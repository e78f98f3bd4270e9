package effect

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// maxFindWords bounds the expressions that are evaluated; a longer one may match anything.
const (
	maxFindWords = 2000
	maxFindRegex = 200
)

// someFiles is a test that steer can't evaluate, for a program that picks files by other means.
const someFiles = "-readable"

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
	action        int // index in words of the action; -1 for the implied -print
}

// findValued are the tests and options that take one value.
const findValued = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -xtype -size -perm -user -group -uid -gid " +
	"-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -anewer -cnewer -links -inum -lname -samefile -fstype " +
	"-maxdepth -mindepth -regextype -printf -fprint -fprint0 -fls"

// find follows find's actions, each on what its expression lets through.
func (in *invocation) find() {
	args := in.words[1:]
	for len(args) > 0 && has("-H -L -P -E -X -s -x -d", args[0].String()) {
		args = args[1:]
	}
	split := slices.IndexFunc(args, func(w shell.Word) bool { return strings.HasPrefix(w.String(), "-") || has("( !", w.String()) })
	if split < 0 {
		split = len(args)
	}
	starts, expression := args[:split], args[split:]
	if len(starts) == 0 {
		starts = []shell.Word{shell.Plain(".")}
	}
	words := make([]string, len(expression))
	for i, word := range expression {
		words[i] = word.String()
	}
	found := func(action int) []target { return in.filtered(starts, words, action) }
	in.Flags, in.Options = nil, nil
	for _, t := range in.targetsOf(starts...) {
		in.add(&Effect{Kind: kindRead, How: howSearch, To: toProgram, target: t, Recursive: true}, in.Segment)
	}
	prints := true
	for i := 0; i < len(words) && in.runner.Step(1); i++ {
		if strings.HasPrefix(words[i], "-") {
			in.Flags = append(in.Flags, words[i])
		}
		switch words[i] {
		case "-delete":
			for _, t := range found(i) {
				in.add(&Effect{Kind: kindDelete, How: howRemove, target: t}, in.Segment)
			}
		case "-print", "-print0":
			in.runner.Print(in.list(listing{targets: found(i)}))
		case "-exec", "-execdir", "-ok", "-okdir":
			end := endOfExec(words, i)
			in.findExec(expression[i+1:end], found(i))
			i = end
		default:
			if has(findValued, words[i]) {
				i++
			}
			continue
		}
		prints = false
	}
	if prints {
		in.runner.Print(in.list(listing{targets: found(-1)}))
	}
}

func endOfExec(words []string, start int) int {
	for i := start + 1; i < len(words); i++ {
		if words[i] == ";" || words[i] == "+" && words[i-1] == "{}" {
			return i
		}
	}
	return len(words)
}

func (in *invocation) filtered(starts []shell.Word, words []string, action int) []target {
	var targets []target
	follows := slices.Contains(in.Args, "-L") || slices.Contains(in.Args, "-H")
	for _, start := range starts {
		for _, t := range in.targetsOf(start) {
			written := start.String()
			if start.Pattern != "" || isUnknown(start) {
				written = strings.TrimPrefix(t.path, in.cmd.Dir+"/")
			}
			t.wildcard, t.emptied = true, ""
			t.slash = t.slash || follows
			t.filter = &filter{root: t.path, written: written, words: words, action: action}
			targets = append(targets, t)
		}
	}
	return targets
}

func (in *invocation) findExec(words []shell.Word, found []target) {
	if len(words) == 0 {
		return
	}
	item := shell.Word{Text: in.runner.Subset("{}", in.list(listing{targets: found})), Matched: true}
	next := withWords(in.cmd, substitute(words, "{}", item))
	next.Wrappers, next.PipelineStart = append(slices.Clip(in.cmd.Wrappers), "find"), false
	in.runRepeated(next)
}

// names returns the patterns that the expression asks for by name.
func (f *filter) names() []string {
	var names []string
	for i := 1; i < len(f.words); i++ {
		negated := i > 1 && has("! -not", f.words[i-2]) || i+1 < len(f.words) && f.words[i+1] == "-prune"
		if has("-name -iname -path", f.words[i-1]) && !negated {
			names = append(names, f.words[i])
		}
	}
	if workspace.SecretName(f.root) {
		names = append(names, f.root)
	}
	return names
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
	return true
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
		if whole := e.alternatives(yes); f.action < 0 {
			e.acted = whole
		}
		if recursive || depth == len(names) {
			result = max(result, min(reached, e.acted, e.within))
		}
		reached = min(reached, yes-min(e.pruned, e.within))
	}
	return result
}

// evaluation is one pass over an expression for one file.
type evaluation struct {
	*filter
	ws            *workspace.Workspace
	file, printed string
	depth, next   int

	acted, pruned, within truth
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
	if !shell.Text(value).Known() || strings.Contains(value, "[:") {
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
		return matchesFindRegex(value, e.printed, slices.Contains(e.words, "-regextype"))
	case "-type":
		mode, _ := e.ws.Type(e.file)
		return truthOf(mode == fs.ModeDir && strings.Contains(value, "d") || mode == 0 && strings.Contains(value, "f") ||
			mode == fs.ModeSymlink && strings.Contains(value, "l"))
	case "-empty":
		_, empty := e.ws.Type(e.file)
		return truthOf(empty)
	}
	return maybe
}

// matchesFindRegex evaluates -regex, in find's default syntax or an extended one.
func matchesFindRegex(pattern, file string, extended bool) truth {
	if !extended {
		if strings.ContainsAny(strings.NewReplacer(`\(`, "", `\)`, "", `\|`, "").Replace(pattern), "(|){") {
			return maybe // literal here, but not with BSD's -E
		}
		pattern = strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(pattern)
	}
	if len(pattern) > maxFindRegex {
		return maybe
	}
	matches, err := regexp.MatchString("^(?:"+pattern+")$", file)
	if err != nil {
		return maybe
	}
	return truthOf(matches)
}

// fd lists paths as find does. Its pattern is a regular expression, so only an extension narrows the search.
func (in *invocation) fd() {
	args := in.words[1:]
	exec := slices.IndexFunc(args, func(w shell.Word) bool { return has("-x --exec -X --exec-batch", w.String()) })
	var command []shell.Word
	if exec >= 0 {
		args, command = args[:exec], args[exec+1:]
	}
	parsed := in.parse("fd", args)
	starts := []shell.Word{shell.Plain(".")}
	if len(parsed.operands) > 1 {
		starts = parsed.operands[1:]
	}
	words := []string{"-mindepth", "1", someFiles}
	if pattern := parsed.operand(0); parsed.has("-g --glob") {
		words = append(words, "-iname", pattern)
	} else if isCommandWord(strings.Trim(pattern, "^$")) {
		words = append(words, "-iname", "*"+strings.Trim(pattern, "^$")+"*")
	}
	if extensions := parsed.values("-e --extension"); len(extensions) == 1 {
		words = append(words, "-iname", "*."+extensions[0].String())
	}
	found := in.filtered(starts, words, -1)
	if len(command) > 0 && !slices.ContainsFunc(command, holds("{")) {
		command = append(slices.Clip(command), shell.Plain("{}"))
	}
	if in.findExec(command, found); len(command) == 0 {
		in.runner.Print(in.list(listing{targets: found}))
	}
}
