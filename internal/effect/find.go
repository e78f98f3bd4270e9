package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// someFiles is a test that steer can't evaluate, for a program that picks files by other means.
const someFiles = "-readable"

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
	isFind := family(in.Head) == "find"
	printsPaths, extended := isFind && !in.args.has("-printf"), isFind && in.args.has("-E")
	for _, start := range starts {
		for _, t := range in.targetsOf(start) {
			written := start.String()
			if start.Pattern != "" || isUnknown(start) {
				written = strings.TrimPrefix(t.path, in.cmd.Dir+"/")
			}
			t.wildcard, t.emptied = true, ""
			t.slash = t.slash || follows
			t.filter = &filter{root: t.path, written: written, words: words, action: action, extended: extended}
			t.filter.exact = printsPaths && written == start.String()
			targets = append(targets, t)
		}
	}
	in.runner.Step(len(targets) / 2)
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

// fd lists paths as find does.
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
	pattern := parsed.operand(0)
	if parsed.has("-g --glob") {
		words = append(words, "-iname", pattern)
	} else if word := strings.Trim(pattern, "^$"); isCommandWord(word) && !parsed.has("-p --full-path") {
		words = append(words, "-iname", "*"+word+"*")
	}
	if extensions := parsed.values("-e --extension"); len(extensions) > 0 {
		words = append(words, "(")
		for _, extension := range extensions {
			words = append(words, "-iname", "*."+extension.String(), "-o")
		}
		words[len(words)-1] = ")"
	}
	found := in.filtered(starts, words, -1)
	if pattern != "" && !parsed.has("-g --glob -F --fixed-strings -p --full-path") {
		matches := regexTest("(?i)" + pattern)
		for _, t := range found {
			t.filter.lines = append(t.filter.lines, func(line string) truth { return matches(path.Base(line)) })
		}
	}
	if len(command) > 0 && !slices.ContainsFunc(command, holds("{")) {
		command = append(slices.Clip(command), shell.Plain("{}"))
	}
	if in.findExec(command, found); len(command) == 0 {
		in.runner.Print(in.list(listing{targets: found}))
	}
}
