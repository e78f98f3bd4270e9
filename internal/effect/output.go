package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/secret"
	"example.com/steer/internal/shell"
)

// inertProgram covers programs that change no file, and whose output can often be worked out.
func (in *invocation) inertProgram(name string) (status shell.Status, known bool) {
	r, args := in.runner, in.words[1:]
	switch name {
	case "echo", "print":
		r.Print(echo(args))
	case "printf":
		in.printf(args)
	case "basename", "dirname", "realpath", "readlink":
		r.Print(in.pathName(name) + "\n")
	case "env", "printenv", "set", "export", "declare", "typeset":
		in.printVariables(name)
		if name == "set" {
			line := strings.Join(in.Args, " ")
			in.tracing = (in.tracing || in.args.has("-x") || strings.Contains(line, "o xtrace")) && !slices.Contains(in.Args, "+x") &&
				!strings.Contains(line, "+o xtrace")
		}
	case "shopt", "setopt":
		in.dotglob = in.dotglob || slices.Contains(in.Args, "dotglob") && !in.args.has("-u")
	case "test", "[":
		if i := slices.IndexFunc(args, func(w shell.Word) bool { return has("-e -f -s", w.String()) }); i >= 0 && i+1 < len(args) {
			in.tested = append(in.tested, existenceTest{in.targetAt(args[i+1].Text, in.cmd.Dir).path, r.Branches(), r.Negated() == slices.Contains(in.Args, "!")})
		}
		return shell.MayFail, true
	case "ls":
		in.ls()
		return shell.MayFail, true
	case "cd", "chdir", "pushd", "popd", "pwd", "true", ":", "exit", "return", "break", "continue", "shift", "unset",
		"local", "readonly", "alias", "trap", "sleep", "umask":
	case "false", "read", "wait":
		return shell.MayFail, true
	case "which", "command", "type":
		in.locate()
		return shell.MayFail, true
	case "wc", "stat", "du", "file", "date", "whoami", "uname", "seq", "id", "hostname":
		in.printUnknown()
		return shell.MayFail, true
	default:
		return shell.MayFail, false
	}
	return shell.Succeeds, true
}

func echo(args []shell.Word) shell.Text {
	end, escapes := shell.Text("\n"), false
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && strings.Trim(args[0].String()[1:], "neE") == "" {
		if strings.Contains(args[0].String(), "n") {
			end = ""
		}
		escapes, args = escapes || strings.Contains(args[0].String(), "e"), args[1:]
	}
	if escapes {
		return shell.Unescape(shell.Join(args).Text) + end
	}
	return shell.Join(args).Text + end
}

func (in *invocation) printf(args []shell.Word) {
	if len(args) > 1 && args[0].Text == "-v" {
		in.runner.Forget(args[1].String(), shell.Texts(args[2:])...)
		return
	}
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	format, values := string(shell.Unescape(args[0].Text)), args[1:]
	for more := true; more && in.runner.Spend(len(format)); {
		var out strings.Builder
		before := len(values)
		for rest, found := format, true; found; {
			var literal string
			literal, rest, found = strings.Cut(rest, "%")
			out.WriteString(literal)
			verb := strings.TrimLeft(rest, "-+ #0123456789.*")
			if !found || verb == "" {
				break
			}
			var value shell.Text
			if verb[0] != '%' && len(values) > 0 {
				value, values = values[0].Text, values[1:]
			}
			switch plain := len(verb) == len(rest); {
			case verb[0] == '%':
				value = "%"
			case plain && verb[0] == 'b':
				value = shell.Unescape(value)
			case !plain || verb[0] != 's':
				value = in.runner.Derive("", value)
			}
			out.WriteString(string(value))
			rest = verb[1:]
		}
		in.runner.Print(shell.Text(out.String()))
		more = len(values) > 0 && len(values) < before
	}
}

func (in *invocation) pathName(program string) shell.Text {
	operands := in.args.operands
	if len(operands) != 1 || isUnknown(operands[0]) || operands[0].Pattern != "" {
		return in.runner.Derive("", shell.Texts(operands)...)
	}
	name := operands[0].String()
	switch t := in.targetAt(operands[0].Text, in.cmd.Dir); {
	case program == "basename" && len(in.Flags) == 0:
		return shell.Text(path.Base(name))
	case program == "dirname":
		return shell.Text(path.Dir(path.Clean(name)))
	case t.onDisk() && (program == "realpath" && len(in.Flags) == 0 || program == "readlink" && in.args.has("-f -e -m")):
		return shell.Literal(in.Workspace.Resolve(t.path))
	}
	return in.runner.Derive("")
}

// locate prints where a program is. The agent's PATH may have one that the hook's lacks.
func (in *invocation) locate() {
	name := in.args.operand(0)
	if in.runner.ToTerminal() || len(in.args.operands) != 1 || !isCommandWord(name) || in.Head == "type" && !in.args.has("-p -P") {
		in.printUnknown()
	} else if file := in.Workspace.LookPath(name); file != "" && !in.remote && !in.cmd.PathChanged {
		in.runner.Print(shell.Literal(file + "\n"))
	} else {
		in.runner.Print(in.runner.Derive("…") + shell.Text("/"+name+"\n"))
	}
}

// ls lists paths that can be used as they are when it is given wildcards, or -d, or nothing.
func (in *invocation) ls() {
	if in.runner.ToTerminal() {
		return
	}
	operands := in.args.operands
	if len(operands) == 0 {
		operands = []shell.Word{{Text: "*", Pattern: "*"}}
	}
	targets := in.targetsOf(operands...)
	listsFolder := len(in.args.operands) > 0 && !in.args.has("-d") && slices.ContainsFunc(targets, in.isDir)
	if listsFolder || in.args.has("-l -a -A -R") {
		in.printUnknown()
		return
	}
	for i := range targets {
		targets[i].wildcard, targets[i].emptied = true, "" // a filter usually follows
		if len(in.args.operands) == 0 && len(in.Flags) == 0 {
			targets[i].printed = targets[i].base()
		}
	}
	in.runner.Print(in.list(listing{targets: targets}))
}

// printVariables covers the ways to print the environment, or one variable of it.
func (in *invocation) printVariables(name string) {
	args := in.args
	named := name == "printenv" || args.has("-p")
	if len(args.operands) > 0 && named {
		for _, operand := range args.operands {
			text, _ := in.env(operand.String())
			if secret.IsCredentialName(operand.String()) {
				text = in.credentialVariable(operand.String(), "")
			}
			in.runner.Print(in.runner.Derive("", text))
		}
		return
	}
	dumps := len(in.Args) == 0
	switch name {
	case "env":
		dumps = !args.has("-i --ignore-environment")
	case "printenv", "export", "declare", "typeset":
		dumps = len(args.operands) == 0 && !args.has("-f -F -a -A")
	}
	if dumps && in.emptyEnvironment {
		for _, variable := range in.cmd.Env {
			in.runner.Print(in.runner.Derive("", variable.Value))
		}
	} else if dumps {
		_, text := in.readEnvironment(in.Segment)
		in.runner.Print(text)
	}
}
