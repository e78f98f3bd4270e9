package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
)

// query covers the commands that only look, and works out what they print where that matters.
func (g *gitRun) query(command string) bool {
	r := g.runner
	if items, lists := g.listed(command); lists {
		r.Print(g.list(items))
		return true
	}
	switch answer := g.answer(command); {
	case answer != "":
		r.Print(shell.Literal(answer + "\n"))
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

// answer returns the branch or folder that a query prints, or "".
func (g *gitRun) answer(command string) string {
	if !has("rev-parse symbolic-ref branch", command) || g.runner.ToTerminal() {
		return ""
	}
	asked := strings.Join(slices.DeleteFunc(slices.Clone(g.Args), func(arg string) bool {
		return has("-q --quiet --verify --path-format=absolute", arg)
	}), " ")
	if hasPhrase("branch --show-current, rev-parse --abbrev-ref HEAD, rev-parse --abbrev-ref @, symbolic-ref --short HEAD, symbolic-ref HEAD", asked) {
		name, _ := g.branch()
		if name != "" && asked == "symbolic-ref HEAD" {
			return "refs/heads/" + name
		}
		return name
	}
	if g.checkout == nil {
		return ""
	}
	own, common := g.checkout.GitDirs()
	switch inside, isPath := strings.CutPrefix(asked, "rev-parse --git-path "); {
	case asked == "rev-parse --show-toplevel":
		return g.checkout.Root
	case asked == "rev-parse --git-dir" || asked == "rev-parse --absolute-git-dir":
		return own
	case asked == "rev-parse --git-common-dir":
		return common
	case isPath && !g.Unknown && len(g.Operands) == 1:
		return path.Join(common, inside)
	}
	return ""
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
		for i, operand := range args.operands {
			if (args.dashes < 0 || i < args.dashes) && g.looksLikeBranch(operand) {
				continue
			}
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

// looksLikeBranch tells a branch such as fix/secrets/load from a file in a folder of secrets.
func (g *gitRun) looksLikeBranch(word shell.Word) bool {
	name := word.String()
	return glob.Match("{*[^./]..*,origin,upstream,refs,feature,feat,fix,bugfix,hotfix,chore,release}/*", name) &&
		!strings.Contains(name, ":") && !strings.ContainsAny(path.Base(name), "._*") &&
		!g.isPresent(g.targetAt(word.Text, g.dir))
}
