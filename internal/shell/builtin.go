package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtinOrProgram reports a command to the System, and does what a built-in does to the shell.
func (r *Runner) builtinOrProgram(words []Word, files []File) outcome {
	name := words[0].String()
	options, operands := splitOptions(words[1:])
	switch name {
	case "command", "builtin", "exec", "noglob", "nocorrect":
		if name == "exec" && strings.Contains(options, "a") && len(operands) > 0 {
			operands = operands[1:]
		}
		if len(operands) > 0 && !strings.ContainsAny(options, "vV") {
			result := succeeded
			r.Nest(func() { result = r.wrapped(name, func() outcome { return r.builtinOrProgram(operands, files) }) })
			return result
		}
	case "eval":
		if len(operands) > 0 {
			return r.eval("eval", Join(operands))
		}
	}
	status := r.system.Run(r.command(words, files))
	if result, isBuiltin := r.builtin(name, options, operands, words[1:]); isBuiltin {
		return result
	}
	if status == Succeeds {
		return succeeded
	}
	return r.mayFail()
}

func (r *Runner) builtin(name, options string, operands, args []Word) (result outcome, isBuiltin bool) {
	switch name {
	case "cd", "chdir":
		return r.changeDir(operands), true
	case "pushd", "popd":
		return r.moveDirStack(name, operands), true
	case "exit":
		return outcome{failure: never, halt: exits}, true
	case "return", "break", "continue":
		if r.escapes != nil {
			r.escapes.since = min(r.escapes.since, r.vars.mark())
		}
		return outcome{failure: never, halt: jumps}, true
	case "read", "mapfile", "readarray", "getopts":
		r.read(args)
		return r.mayFail(), true
	case "pwd":
		r.Print(r.dirText() + "\n")
	case "set":
		r.set(options, operands, args)
	case "shift":
		r.shift(operands)
	case "unset":
		for _, operand := range operands {
			r.unset(operand.String(), strings.Contains(options, "f"))
		}
	case "alias":
		for _, operand := range operands {
			if alias, line, defines := strings.Cut(operand.String(), "="); defines {
				// Whether aliases are expanded depends on the shell and its options.
				r.vars.admit([]change{{aliasKey + alias, binding{{state: assigned, words: []Word{Plain(line)}, process: r.process}}}})
			}
		}
	case "trap":
		if len(operands) > 1 && operands[0].Text != "-" {
			*r.traps = append(*r.traps, func() { r.eval("trap", operands[0]) })
		}
	case "true", ":":
	default:
		return result, false
	}
	return succeeded, true
}

// splitOptions reads the single-letter options of a built-in.
func splitOptions(args []Word) (letters string, operands []Word) {
	for i, arg := range args {
		if arg.Text == "--" {
			return letters, args[i+1:]
		}
		if len(arg.Text) < 2 || arg.Text[0] != '-' || len(letters) > 64 {
			return letters, args[i:]
		}
		letters += arg.String()[1:]
	}
	return letters, nil
}

func (r *Runner) eval(wrapper string, script Word) outcome {
	result := succeeded
	r.depth++
	if r.Spend(len(script.Text)) {
		r.Nest(func() { result = r.wrapped(wrapper, func() outcome { return r.script(nestedSource(script)) }) })
	}
	r.depth--
	return result
}

// deepestDir is the depth past which a folder is taken as unknown, or a chain of cd would take quadratic time.
const deepestDir = 64

// changeDir can fail, and leave later commands where they were, only if the
// folder isn't there.
func (r *Runner) changeDir(operands []Word) outcome {
	var target Text
	switch {
	case len(operands) == 0:
		target = r.scalar("HOME")
	case operands[0].Text == "-":
		target = r.scalar("OLDPWD")
	default:
		target = r.expandWildcards(operands[:1])[0].Text
	}
	from, to := r.dir(), ""
	switch {
	case !target.Known():
		to = partlyKnownDir(target)
	case path.IsAbs(string(target)):
		to = path.Clean(string(target))
	case from != "":
		to = path.Join(from, string(target))
	}
	r.Spend(len(to))
	result := succeeded
	if strings.Count(to, "/") > deepestDir {
		to, result = "", r.mayFail()
	} else if to != "" && Text(to).Known() && !r.system.CanEnter(to) {
		result = r.mayFail()
	}
	r.assign("OLDPWD", []Word{{Text: r.dirText()}}, false)
	r.setDir(to)
	return result
}

// partlyKnownDir keeps a folder whose start is known, holes and all, so that the
// System can still tell where paths below it lie.
func partlyKnownDir(target Text) string {
	if path.IsAbs(target.Prefix()) {
		return path.Clean(string(target))
	}
	return ""
}

func (r *Runner) moveDirStack(name string, operands []Word) outcome {
	stack := r.lookup(dirStackKey).words
	if name == "pushd" && len(operands) == 1 && !strings.HasPrefix(operands[0].String(), "+") {
		from, start := r.dirText(), r.vars.mark()
		r.Spend(len(stack))
		r.put(dirStackKey, value{state: assigned, words: append(slices.Clip(stack), Word{Text: from})})
		if r.changeDir(operands).failure != never {
			return outcome{failure: start}
		}
		return succeeded
	}
	if name == "popd" && len(operands) == 0 && len(stack) > 0 {
		r.put(dirStackKey, value{state: assigned, words: stack[:len(stack)-1]})
		return r.changeDir(stack[len(stack)-1:])
	}
	r.setDir("")
	return succeeded
}

func (r *Runner) set(options string, operands, args []Word) {
	if strings.HasSuffix(options, "o") && len(operands) > 0 {
		r.errexit = r.errexit || operands[0].Text == "errexit"
		_, operands = splitOptions(operands[1:])
	}
	r.errexit = r.errexit || strings.Contains(options, "e") && r.uncertain == 0
	if len(operands) > 0 && strings.HasPrefix(operands[0].String(), "+") {
		r.errexit = r.errexit && !strings.ContainsAny(operands[0].String(), "eo")
	} else if len(operands) > 0 || len(args) > 0 && args[len(args)-1].Text == "--" {
		r.setPositional(operands)
	}
}

func (r *Runner) shift(operands []Word) {
	n := 1
	args, _ := r.elements(argumentsKey)
	if len(operands) > 0 {
		var err error
		if n, err = strconv.Atoi(operands[0].String()); err != nil {
			r.Forget(argumentsKey, Texts(args)...)
			return
		}
	}
	switch {
	case n < 0 || n > len(args) && allKnown(args):
	case allKnown(args[:min(n, len(args))]):
		r.put(argumentsKey, value{state: assigned, words: args[n:]})
	default:
		r.Forget(argumentsKey, Texts(args)...)
	}
}

func (r *Runner) unset(name string, function bool) {
	if array, _, isElement := strings.Cut(name, "["); isElement {
		r.Forget(array)
	} else if function {
		r.vars.set(functionKey+name, nil)
	} else if syntax.ValidName(name) {
		r.put(name, value{state: unset})
	}
}

// read makes each variable that it names unknown. A value given to an option
// may be taken for a name, which only loses knowledge.
func (r *Runner) read(args []Word) {
	names := []string{"REPLY", "MAPFILE", "OPTARG"}
	implicit := len(names)
	for _, arg := range args {
		if syntax.ValidName(arg.String()) {
			names = append(names, arg.String())
		}
	}
	separators, _ := r.separators()
	for i, name := range names {
		input := r.Stdin().Word.Text
		if i == implicit && i+1 < len(names) && separators == "=" {
			input = r.system.NamesIn(input)
		}
		r.assign(name, []Word{{Text: r.Subset("$"+name, input)}}, false)
	}
}
