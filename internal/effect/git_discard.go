package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/state"
)

// discard covers the commands that can destroy unsaved work.
func (g *gitRun) discard(command string) {
	args := g.args
	switch command {
	case "reset":
		g.reset()
	case "checkout", "switch":
		g.checkoutOrSwitch(command)
	case "restore":
		g.restore()
	case "read-tree":
		if args.has("-u") && args.has("--reset") {
			g.loses(g.overwritten(overwrite{paths: pathspec{everything: true}, source: cmp.Or(args.operand(0), "HEAD"), index: true}))
		}
	case "checkout-index":
		if args.has("-f --force") {
			g.loses(g.overwritten(overwrite{paths: g.pathspec(args.operands)}))
		}
	case "clean":
		g.clean()
	case "rm":
		g.gitRemove()
	case "stash":
		g.stash()
	case "branch":
		g.changeBranch()
	case "update-ref":
		if args.has("-d") && strings.HasPrefix(args.operand(0), "refs/") {
			g.loses(g.orphaned([]string{args.operand(0)}))
			g.forget([]string{args.operand(0)})
		} else if strings.HasPrefix(args.operand(0), "refs/heads/") && isRevision(args.operand(1)) {
			g.loses(g.orphaned([]string{args.operand(0)}, args.operand(1)))
		}
	case "worktree":
		g.worktree()
	}
}

func (g *gitRun) reset() {
	args := g.args
	if args.has("--hard") {
		g.hardReset()
	} else if len(args.operands) == 0 {
		g.state.staged = nil
	}
	revision := args.operand(0)
	movesBranch := args.has("--hard --soft --mixed --keep") || strings.HasPrefix(revision, "HEAD")
	// After a commit of the call's own, HEAD~1 is not what it was before.
	if len(args.operands) == 1 && movesBranch && !has("HEAD @", revision) && !g.state.commits {
		if current, _ := g.branch(); current != "" {
			g.point(tip{ref: "refs/heads/" + current, revision: revision})
			g.state.undone = g.state.undone || !args.has("--hard --keep")
		}
	} else if len(args.operands) == 1 && args.dashes < 0 && !strings.HasPrefix(revision, "HEAD") {
		g.state.merged = append(g.state.merged, revision) // if it is no path, the branch gets its commits
	}
}

func (g *gitRun) hardReset() {
	revision := cmp.Or(g.args.operand(0), "HEAD")
	current, _ := g.branch()
	parts := []lossFinder{g.overwritten(overwrite{paths: pathspec{everything: true}, source: revision, index: true})}
	moves := !has("HEAD @", revision)
	if moves && !slices.Contains(g.state.created, "refs/heads/"+current) {
		ref := "HEAD"
		if current != "" {
			ref = "refs/heads/" + current
		}
		parts = append(parts, g.orphaned([]string{ref}, g.fromCurrent(revision, current)))
	}
	e := g.loses(g.ifRevision(revision, parts...))
	e.subject = "resets " + cmp.Or(current, "HEAD") + " to " + g.runner.Show(shell.Text(revision)) + " with --hard"
	e.alsoHow, e.git.branches = []string{howHardReset}, g.branchesNamed(revision)
	if moves {
		moved, err := g.possibleBranches()
		e.git.branches, e.git.err = append(e.git.branches, moved...), err
	}
}

// fromCurrent spells a revision relative to HEAD by its branch, which the call may have switched to.
func (g *gitRun) fromCurrent(revision, current string) string {
	if rest, relative := strings.CutPrefix(revision, "HEAD"); relative && len(g.state.switches) > 0 && current != "" {
		return current + rest
	}
	return revision
}

// branchesNamed returns the branch that a revision may start from: main for origin/main~2.
func (g *gitRun) branchesNamed(revision string) []string {
	if end := strings.IndexAny(revision, "~^@"); end >= 0 {
		revision = revision[:end]
	}
	if revision == "FETCH_HEAD" {
		revision = cmp.Or(g.state.fetchHead, revision)
	}
	revision = strings.TrimPrefix(strings.TrimPrefix(revision, "refs/"), "heads/")
	revision, tracking := strings.CutPrefix(revision, "remotes/")
	if remote, branch, found := strings.Cut(revision, "/"); found && (tracking || slices.Contains(g.checkout.Remotes(), remote)) {
		if branch == "HEAD" {
			branch = "main" // the default branch, which is protected whatever its name
		}
		return []string{branch}
	}
	return []string{revision}
}

func (g *gitRun) checkoutOrSwitch(command string) {
	args, operands := g.args, g.args.operands
	created, creates := args.value("-b -B -c -C --create --force-create --orphan")
	if command == "checkout" && !creates && (args.has("-p --patch") || g.namesPaths()) {
		g.checkoutPaths()
		return
	}
	revision := cmp.Or(args.operand(0), "HEAD")
	current, _ := g.branch()
	var parts []lossFinder
	if args.has("-f --force --discard-changes") {
		parts = append(parts, g.ifRevision(revision, g.overwritten(overwrite{paths: pathspec{everything: true}, source: revision, index: true})))
	}
	if args.has("-B -C --force-create") {
		parts = append(parts, g.orphaned([]string{"refs/heads/" + created.String()}, revision))
	}
	if current == "" && len(g.state.switches) == 0 && g.checkout != nil && !g.checkout.Rebasing() && len(operands) > 0 {
		parts = append(parts, g.orphaned([]string{"HEAD"}, revision))
	}
	if len(parts) > 0 {
		g.loses(parts...)
	}
	switch {
	case creates:
		g.create("refs/heads/"+created.String(), revision)
		g.switchTo(created.String())
	case args.has("-t --track"):
		g.switchTo(g.branchesNamed(revision)[0])
	case args.has("--detach -d"):
		g.switchTo("")
	case revision == "-" && len(g.state.switches) > 0:
		previous, _ := g.branchAfter(len(g.state.switches) - 1)
		g.switchTo(previous)
	case revision != "HEAD" && revision != "-":
		g.switchTo(revision)
	}
}

// namesPaths tells `git checkout PATH` from `git checkout BRANCH`. A path that isn't there has nothing to lose.
func (g *gitRun) namesPaths() bool {
	args := g.args
	if args.dashes >= 0 || len(args.operands) != 1 {
		return len(args.operands) > max(args.dashes, 0) || args.has("--pathspec-from-file")
	}
	word := args.operands[0]
	if isUnknown(word) {
		return word.Matched || !looksLikeRevision(g.runner.Show(word.Text))
	}
	if word.Text == "." || strings.ContainsAny(word.String(), "*?[:") {
		return true
	}
	if t := g.targetAt(word.Text, g.dir); !t.onDisk() || !g.Workspace.Exists(t.path) || g.checkout == nil {
		return false
	}
	commit, _ := g.checkout.Commit(word.String())
	return commit == ""
}

// looksLikeRevision reports whether the source of an unknown word says that it is a revision, as "$BRANCH" does.
func looksLikeRevision(source string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(source), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if has("branch b br c log ref rev sha hash commit tag base head origin upstream version describe", word) || strings.HasSuffix(word, "branch") {
			return !strings.Contains(source, "name-only")
		}
	}
	return false
}

// asksEachHunk reports whether --patch takes nothing until a person agrees.
func (g *gitRun) asksEachHunk() bool {
	input := g.runner.Stdin()
	answersYes := strings.ContainsAny(input.Word.Text.Fill(""), "ya") || input.Kind == shell.FromPipe && isUnknown(input.Word)
	return g.args.has("-p --patch") && !answersYes
}

func (g *gitRun) checkoutPaths() {
	args, checkout := g.args, g.checkout
	if g.asksEachHunk() {
		return
	}
	fromIndex := g.overwritten(overwrite{paths: g.pathspec(args.operands)})
	if args.dashes == 0 || len(args.operands) < 2 {
		g.loses(fromIndex)
		return
	}
	revision := args.operand(0)
	fromRevision := g.overwritten(overwrite{paths: g.pathspec(args.operands[1:]), source: revision, index: true, keeps: !args.has("--no-overlay")})
	g.loses(func() (call.Loss, error) {
		if args.dashes < 0 && !has("HEAD @", revision) {
			if commit, err := checkout.Commit(revision); commit == "" && err == nil {
				return fromIndex()
			}
		}
		return fromRevision()
	})
}

func (g *gitRun) restore() {
	args := g.args
	staged := args.has("-S --staged")
	if g.asksEachHunk() || staged && !args.has("-W --worktree") || len(args.operands) == 0 && !args.has("--pathspec-from-file -p --patch") {
		return
	}
	o := overwrite{paths: g.pathspec(args.operands), source: args.text("-s --source"), index: staged, keeps: args.has("--overlay")}
	if staged {
		o.source = cmp.Or(o.source, "HEAD")
	}
	g.loses(g.ifRevision(cmp.Or(o.source, "HEAD"), g.overwritten(o)))
}

// clean asks git itself what would go.
func (g *gitRun) clean() {
	args, checkout, dir, repo, safe := g.args, g.checkout, g.dir, *g.state, g.putAway(g.state, true)
	if !args.has("-f --force") && !has("false no off 0", g.gitSetting("clean.requireforce")) {
		return
	}
	var options []string
	for _, o := range args.options {
		if has("-d -x -X -f --force", o.name) {
			options = append(options, o.name)
		} else if o.hasValue && o.value.Text.Known() && has("-e --exclude", o.name) {
			options = append(options, "--exclude="+o.value.String())
		}
	}
	switch spec := g.pathspec(args.operands); {
	case slices.ContainsFunc(args.operands, isUnknown) && checkout != nil:
		options = append(options, "--", ":/")
	case !spec.everything && len(spec.exclude) == 0:
		options = slices.Concat(options, []string{"--"}, spec.include)
	default:
		options = slices.Concat(options, []string{"--"}, g.Operands)
	}
	var e *Effect
	e = g.loses(func() (loss call.Loss, err error) {
		if e.git.removes, err = checkout.WouldClean(dir, options); err != nil || len(e.git.removes) == 0 {
			return loss, unlessRefused(err)
		}
		changes, err := checkout.Changes(checkout.Root)
		removed := map[string]bool{}
		for _, file := range e.git.removes {
			removed[file] = true
		}
		if trash := path.Join(checkout.Root, state.WorkspaceTrashName); removed[trash] {
			loss.Files = append(loss.Files, call.LostFile{Path: trash, Why: "holds trashed files"})
		}
		for _, change := range changes {
			if change.Untracked() && !safe(change) && !repo.wasStaged(change) && isBelowAny(change.Path, removed) {
				loss.Files = append(loss.Files, change.Lost())
			}
		}
		return loss, err
	})
}

// unlessRefused drops the error of arguments that git rejects, as it will when the command runs.
func unlessRefused(err error) error {
	if err != nil && (strings.Contains(err.Error(), "outside repository") || strings.Contains(err.Error(), "cannot be used together")) {
		return nil
	}
	return err
}

func isBelowAny(file string, paths map[string]bool) bool {
	for ; file != ""; file = file[:max(strings.LastIndexByte(file, '/'), 0)] {
		if paths[file] {
			return true
		}
	}
	return false
}

func (g *gitRun) gitRemove() {
	args := g.args
	if args.has("--cached") || len(args.operands) == 0 {
		return
	}
	for _, operand := range args.operands {
		for _, t := range g.targets(operand, g.dir) {
			t.wildcard = false // git takes only what it has saved
			g.add(&Effect{Kind: kindDelete, How: howRemove, target: t}, g.Segment).loss = &lossFact{}
		}
	}
	if args.has("-f --force") {
		g.loses(g.overwritten(overwrite{paths: g.pathspec(args.operands), index: true}))
	}
}
