package effect

import (
	"cmp"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// query covers the commands that only look, and works out what they print where that matters.
func (g *gitRun) query(command string) bool {
	args, r := g.args, g.runner
	branch := func() {
		if name, _ := g.branch(); name != "" {
			r.Print(shell.Literal(name + "\n"))
		} else {
			g.printUnknown()
		}
	}
	switch line := strings.Join(g.Args, " "); {
	case line == "rev-parse --show-toplevel" && g.checkout != nil:
		r.Print(shell.Literal(g.checkout.Root + "\n"))
	case hasPhrase("branch --show-current, rev-parse --abbrev-ref HEAD, symbolic-ref --short HEAD", line):
		branch()
	case command == "branch" && args.has("--merged") && g.onlyLooks(command) && g.keepsItsBase():
		r.Print(g.list(listing{merged: true}))
	case command == "ls-files" && len(args.options) > 0 && !slices.ContainsFunc(g.Flags, func(flag string) bool { return !has("-d --deleted -z", flag) }) && args.has("-d --deleted"):
		r.Print(g.list(listing{})) // none of them is there to lose
	case command == "ls-files" && len(args.operands) > 0 && !r.ToTerminal():
		r.Print(g.list(listing{targets: g.filesMatching(args.operands)}))
	case command == "grep":
		g.gitGrep()
	case has("show diff log blame annotate cat-file", command):
		g.showFiles(command)
	case has(gitQueries, command):
		g.printUnknown()
	default:
		return false
	}
	return true
}

// keepsItsBase reports whether the branch in `git branch --merged BASE`, which lists itself, can't be lost.
func (g *gitRun) keepsItsBase() bool {
	base := cmp.Or(g.args.operand(0), g.args.text("--merged"), "HEAD")
	return base == "HEAD" || strings.Contains(base, "/") || g.Workspace.Protects(g.checkout, base)
}

// filesMatching stands for the files that pathspecs name.
func (g *gitRun) filesMatching(specs []shell.Word) []target {
	var targets []target
	for _, spec := range specs {
		start, words := spec, []string{"-type", "f", someFiles}
		if strings.ContainsAny(spec.String(), "*?[") {
			start, words = shell.Plain("."), append(words, "-path", "./"+spec.String())
		}
		targets = append(targets, g.filtered([]shell.Word{start}, words, -1)...)
	}
	return targets
}

func (g *gitRun) gitGrep() {
	args := *g.args
	args.options = append(slices.Clip(args.options), option{name: "-r"})
	g.grep("grep", &args)
}

// showFiles adds the reads of the secret files that a command names, unless it prints no content.
func (g *gitRun) showFiles(command string) {
	args := g.args
	var shown []shell.Word
	summarises := command == "log" || args.has("--stat --name-only --name-status --numstat --shortstat --quiet --check -s -e -t")
	if !summarises || args.has("-p -u --patch") {
		for _, operand := range args.operands {
			file := operand.Slice(strings.IndexByte(operand.String(), ':') + 1)
			excluded := strings.HasPrefix(operand.String(), ":!") || strings.HasPrefix(operand.String(), ":^") || strings.HasPrefix(operand.String(), ":(")
			if !excluded && isSecretPattern(file.String()) {
				shown = append(shown, file)
			}
		}
	}
	var text shell.Text
	if len(shown) > 0 {
		text = g.read(shown, howFile)
	}
	if output, given := args.value("--output"); given {
		g.save(output, g.runner.Derive("", text))
	} else if text != "" || !g.runner.ToTerminal() {
		g.runner.Print(g.runner.Derive("", text))
	}
}
