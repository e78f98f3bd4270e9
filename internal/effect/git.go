package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// gitFacts are the questions that a git effect can answer. A nil function means no.
type gitFacts struct {
	checkout    *workspace.Checkout
	branches    []string // those that it pushes to, moves or resets to
	err         error    // why branches isn't known
	findLoss    lossFinder
	findSecrets func() ([]string, error)
	removes     []string // the paths that it removes whole, once findLoss has run
}

func (g *gitFacts) onProtectedBranch(ws *workspace.Workspace) (bool, error) {
	if slices.ContainsFunc(g.branches, func(branch string) bool { return ws.Protects(g.checkout, branch) }) {
		return true, nil
	}
	return false, g.err
}

// repoState is what the call has done to a repository so far.
type repoState struct {
	switches  []branchSwitch
	created   []string // full names of new refs
	tips      []tip    // where the call has put refs
	undone    bool     // it has taken commits back and kept their changes
	fetchHead string   // the branch last fetched by name
	merged    []string // revisions whose commits were merged
	pushed    []string // and those that were pushed
	staged    []pathspec
	commits   bool
	fetched   bool
	stashed   *stashed
	restored  bool // the latest stash was applied
}

// stashed is work that the call itself put away.
type stashed struct {
	takes overwrite
	whole bool // it holds every change of the files that it takes
}

// gitRun is one git command being worked out.
type gitRun struct {
	*invocation
	dir      string              // where it runs; empty if unknown
	checkout *workspace.Checkout // nil if there is none, or it isn't known
	state    *repoState
}

// readGit sorts git's words. Its global options go to Options, and an alias is replaced by what it stands for.
func (in *invocation) readGit() {
	words := in.cmd.Words
	if command, dashed := strings.CutPrefix(in.Head, "git-"); dashed {
		in.Head, words = "git", slices.Concat(words[:1], []shell.Word{shell.Plain(command)}, words[1:])
	}
	globals, args := &grammar{valued: gitGlobalValued}, words[1:]
	for expansions := 0; ; expansions++ {
		for len(args) > 0 && isOption(args[0].String()) && !has("--help --version", args[0].String()) {
			args = args[in.gitGlobals.readOption(globals, globals, args):]
		}
		if len(args) > 1 && in.standsForOptions(args[0]) {
			args = args[1:]
			continue
		}
		if len(args) == 0 || has(gitCommands, args[0].String()) || !isCommandWord(args[0].String()) {
			break
		}
		alias := in.gitSetting("alias." + strings.ToLower(args[0].String()))
		if expansions >= shell.MaxNesting {
			in.runner.Refuse("a git alias calls itself without end")
		}
		if alias == "" || !in.runner.Step(len(args)) {
			break
		}
		if alias[0] == '!' {
			in.gitScript = alias[1:]
			break
		}
		args = append(splitAlias(alias), args[1:]...)
	}
	in.words, in.parsed = slices.Concat(words[:1], args), in.parse("git", args)
	for _, o := range in.gitGlobals.options {
		in.Options = append(in.Options, o.name+"="+in.runner.Show(o.value.Text))
	}
}

// splitAlias splits an alias at blanks outside quotes, as git does.
func splitAlias(alias string) []shell.Word {
	var words []shell.Word
	var quote rune
	for field := range strings.FieldsFuncSeq(alias, func(r rune) bool {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
		return quote == 0 && (r == ' ' || r == '\t' || r == '\n')
	}) {
		words = append(words, shell.Plain(strings.NewReplacer(`"`, "", "'", "").Replace(field)))
	}
	return words
}

// gitDir returns the folder in which git works, after -C and --work-tree.
func (in *invocation) gitDir() string {
	dir := in.cmd.Dir
	for _, change := range in.gitGlobals.values("-C") {
		dir = in.targetAt(cmp.Or(change.Text, "."), dir).path
	}
	tree, given := in.gitGlobals.value("--work-tree")
	if !given {
		tree.Text, given = in.env("GIT_WORK_TREE")
	}
	if given {
		dir = in.targetAt(tree.Text, dir).path
	}
	if !shell.Text(dir).Known() {
		return ""
	}
	return dir
}

func (in *invocation) gitCheckout() *workspace.Checkout {
	dir := in.gitDir()
	if dir == "" || in.remote || !in.Workspace.IsDir(dir) && !in.disk.dirs[dir] {
		return nil
	}
	for below := dir; len(below) > 1; below = path.Dir(below) {
		if in.repos[below] != nil && !in.Workspace.Exists(below+"/.git") { // made by this call
			return nil
		}
	}
	return in.Workspace.Checkout(dir)
}

// gitSetting returns a setting from -c, from earlier in the call, or from git's config.
func (in *invocation) gitSetting(key string) string {
	for _, setting := range slices.Backward(slices.Concat(in.gitSettings, in.gitGlobals.values("-c"))) {
		if name, value, _ := strings.Cut(setting.String(), "="); strings.EqualFold(name, key) {
			return value
		}
	}
	checkout := in.gitCheckout()
	if checkout == nil && !in.remote {
		checkout = in.Workspace.Checkout(in.Workspace.Root) // for the user's own settings
	}
	if checkout == nil {
		return ""
	}
	config, _ := checkout.Config()
	return string(shell.Literal(config.Get(key)))
}

func (a *analyser) repoState(root string) *repoState {
	if a.repos[root] == nil {
		if a.repos == nil {
			a.repos = map[string]*repoState{}
		}
		a.repos[root] = &repoState{}
	}
	return a.repos[root]
}

// stateElsewhere is the state of a checkout that isn't on this disk, or not yet.
func (a *analyser) stateElsewhere(dir string) *repoState { return a.repoState("elsewhere " + dir) }

// impliedGit stands for the git that another program runs. It is nil without a checkout.
func (in *invocation) impliedGit() *gitRun {
	checkout := in.gitCheckout()
	if checkout == nil {
		return nil
	}
	return &gitRun{invocation: in, dir: checkout.Root, checkout: checkout, state: in.repoState(checkout.Root)}
}

func (in *invocation) git() {
	g := &gitRun{invocation: in, dir: in.gitDir(), checkout: in.gitCheckout()}
	if in.gitScript != "" {
		g.shellAlias()
		return
	}
	if len(in.Subcommand) == 0 || in.is(traitHelp) {
		return
	}
	if g.checkout != nil {
		g.state = in.repoState(g.checkout.Root)
	} else {
		g.state = in.stateElsewhere(g.dir)
	}
	command := in.Subcommand[0]
	earlier := len(g.state.switches) + len(g.state.merged) + len(g.state.created) + len(g.state.tips)
	if !has("add commit status diff log", command) {
		earlier += len(g.state.staged)
	}
	in.runner.Revisit(64 * earlier)
	g.state.fetched = g.state.fetched || has("fetch pull remote", command)
	if has("fetch pull", command) {
		g.state.fetchHead = g.args.operand(1)
	}
	g.markEditor(command)
	if g.query(command) {
		return
	}
	in.runsUnseen()
	first := len(in.Effects)
	g.change(command)
	if !slices.ContainsFunc(in.Effects[first:], func(e *Effect) bool { return e.Kind == kindGit }) && !g.onlyLooks(command) {
		g.effect(howChange, "changes the repository with git "+command)
	}
	in.printUnknown()
}

func (g *gitRun) shellAlias() {
	next := under(g.cmd, "git")
	if g.checkout != nil {
		next.Dir = g.checkout.Root
	}
	outer := g.gitSettings
	g.gitSettings = slices.Concat(outer, g.gitGlobals.values("-c"))
	g.within(func(s *setting) { s.scripted = true }, func() {
		g.runner.RunScript(next, shell.Script{Text: shell.Plain(g.gitScript + ` "$@"`), Args: g.words[1:]})
	})
	g.gitSettings = outer
}

// effect adds an effect on the repository.
func (g *gitRun) effect(how, description string) *Effect {
	e := &Effect{Kind: kindGit, How: how, subject: description, git: &gitFacts{checkout: g.checkout}}
	e.target = target{path: g.dir, name: shell.Text(g.dir)}
	return g.add(e, g.Segment)
}

func (g *gitRun) change(command string) {
	args := g.args
	if g.is(traitDryRun) || args.has("-n") && has("push add stage rm mv clean", command) {
		g.mark(traitDryRun, true)
		return
	}
	switch command {
	case "add", "stage", "update-index":
		if command != "update-index" || args.has("--add") {
			g.stage()
		}
	case "commit":
		g.commit()
	case "push":
		g.push()
	case "merge", "cherry-pick", "rebase":
		for _, revision := range g.Operands {
			g.state.merged = append(g.state.merged, g.beforeCall(revision))
		}
		if branch := args.operand(1); command == "rebase" && branch != "" {
			g.switchTo(branch)
		}
		for _, text := range args.values("--exec -x") {
			g.runAside(text, g.dir)
		}
	case "submodule":
		if args.is("submodule foreach") && len(args.operands) > 0 && g.dir != "" {
			start := slices.IndexFunc(g.words, func(w shell.Word) bool { return w.Text == args.operands[0].Text })
			g.runAside(shell.Join(g.words[start:]), path.Join(g.dir, "(each submodule)"))
		}
	case "subtree":
		if args.operand(0) == "push" && len(args.operands) == 3 {
			g.pushEffect(args.operand(1), update{source: "HEAD", branch: args.operand(2)})
		}
	case "bisect":
		if args.is("bisect run") && len(g.words) > 3 {
			g.Run(withWords(g.cmd, g.words[3:]))
		}
	case "tag":
		if args.has("-d --delete") {
			g.forget([]string{"refs/tags/" + args.operand(0)})
		} else if len(args.operands) > 0 && !args.has("-l --list") {
			g.create("refs/tags/"+args.operand(0), args.operand(1))
		}
	case "config":
		if len(args.operands) > 1 {
			setting := args.operands[len(args.operands)-2:]
			g.gitSettings = append(g.gitSettings, shell.Word{Text: setting[0].Text + "=" + setting[1].Text})
		}
	case "init", "clone", "pull":
		g.start(command)
	case "apply":
		if !args.has("--check --stat --numstat --summary --cached") {
			g.applyDiff(args.operands, 1, g.dir)
		}
	case "mv":
		g.cmd = withWords(g.cmd, g.cmd.Words)
		g.cmd.Dir = g.dir
		g.copyOrMove("mv")
	default:
		g.discard(command)
	}
}

// start covers the commands that make a repository or reach another.
func (g *gitRun) start(command string) {
	operands := g.args.operands
	folder := shell.Text(".")
	if command != "init" && len(operands) > 0 {
		if isRemotePath(operands[0]) {
			g.send(operands[0].Text)
		}
		folder, operands = shell.Text(strings.TrimSuffix(path.Base(operands[0].String()), ".git")), operands[1:]
	}
	if len(operands) > 0 {
		folder = operands[0].Text
	}
	if t := g.targetAt(folder, g.dir); command != "pull" && t.onDisk() {
		g.disk.makeDir(t.path)
		g.repoState(t.path)
		g.dir = t.path
	}
}

// onlyLooks reports whether a command that can change the repository only lists here.
func (g *gitRun) onlyLooks(command string) bool {
	args := g.args
	switch command {
	case "branch", "tag":
		return !args.has("-d -D --delete -m -M --move -c -C --copy -u --set-upstream-to --unset-upstream") &&
			(len(args.operands) == 0 || args.has("-l --list -a --all -r --contains --merged --no-merged --points-at -v") && !args.has("-m --message"))
	case "config":
		return args.has("--get --get-all --get-regexp -l --list") || has("get list", args.operand(0)) ||
			len(args.operands) < 2 && !args.has("--unset --unset-all --remove-section -e --edit")
	case "stash":
		return args.is("stash list, stash show")
	case "remote", "worktree", "reflog", "notes", "submodule", "lfs":
		verb := strings.TrimPrefix(g.Subcommand[len(g.Subcommand)-1], command+" ")
		return has("list show get-url status ls-files summary HEAD", verb) || verb == command
	case "apply":
		return args.has("--check --stat --numstat --summary")
	}
	return g.is(traitDryRun) || !has(gitCommands, command)
}

// markEditor marks the commands that open an editor or ask questions.
func (g *gitRun) markEditor(command string) {
	args := g.args
	_, ownEditor := g.env("GIT_EDITOR")
	_, ownSequence := g.env("GIT_SEQUENCE_EDITOR")
	_, generalEditor := g.env("EDITOR")
	_, visual := g.env("VISUAL")
	ownEditor = ownEditor || generalEditor || visual || slices.ContainsFunc(slices.Concat(g.gitSettings, g.gitGlobals.values("-c")), holds(".editor="))
	switch command {
	case "rebase":
		g.mark(traitNeedsTerminal, args.has("-i --interactive --edit-todo") && !ownEditor && !ownSequence)
	case "commit":
		g.mark(traitNeedsTerminal, !ownEditor && (args.has("-e --edit -c") ||
			!args.has("-m --message -F --file -C --reuse-message --no-edit --fixup --dry-run") && !g.Unknown))
	case "tag":
		g.mark(traitNeedsTerminal, !ownEditor && args.has("-a --annotate -s --sign") && !args.has("-m --message -F --file"))
	case "add", "checkout", "restore", "reset", "stash", "clean":
		g.mark(traitNeedsTerminal, args.has("-p --patch -i --interactive") && g.runner.Stdin().Kind == shell.FromTerminal && !args.is("stash show, stash list"))
	}
}
