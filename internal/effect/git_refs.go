package effect

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/call"
)

func (g *gitRun) stash() {
	args, state, checkout := g.args, g.state, g.checkout
	own, applied := state.stashed, state.restored
	switch verb := strings.TrimPrefix(g.Subcommand[len(g.Subcommand)-1], "stash "); verb {
	case "stash", "push", "save":
		paths := g.pathspec(nil)
		if verb != "save" { // whose words are its message
			paths = g.pathspec(args.operands)
		}
		whole := !args.has("-p --patch -S --staged --pathspec-from-file") && !slices.ContainsFunc(args.operands, isUnknown)
		if whole && paths.everything || own == nil {
			takes := overwrite{paths: paths, source: "HEAD", index: !args.has("-k --keep-index"),
				untracked: args.has("-u --include-untracked -a --all"), ignored: args.has("-a --all")}
			state.stashed = &stashed{takes, whole}
		}
	case "branch":
		state.stashed = nil
		g.create("refs/heads/"+args.operand(0), "HEAD")
		g.switchTo(args.operand(0))
	case "pop", "apply":
		state.stashed, state.restored = nil, verb == "apply"
	case "drop", "clear":
		state.stashed, state.restored = nil, false
		name := strings.TrimSuffix(strings.TrimPrefix(cmp.Or(args.operand(0), "0"), "stash@{"), "}")
		index, err := strconv.Atoi(name)
		all := verb == "clear" || err != nil
		var ownWork lossFinder
		if own != nil {
			ownWork = g.overwritten(own.takes)
		}
		var e *Effect
		e = g.loses(func() (loss call.Loss, err error) {
			if own != nil && (all || index == 0) {
				if loss, err = ownWork(); err == nil && own.whole && own.takes.untracked {
					e.git.removes, err = checkout.WouldClean(checkout.Root, own.takes.cleanOptions())
				}
				if !all && !loss.Empty() || err != nil {
					return loss, err
				}
			}
			stashes, err := checkout.Stashes()
			for i, stash := range stashes {
				if all || i == index && !applied {
					loss.Refs = append(loss.Refs, stash)
				}
			}
			return loss, err
		})
	}
}

func (g *gitRun) changeBranch() {
	args, operands := g.args, g.args.operands
	force := args.has("-f --force")
	if current, _ := g.branch(); args.has("-M -m --move") && (len(operands) == 1 || len(operands) == 2 && args.operand(0) == current) {
		renamed := args.operand(len(operands) - 1)
		defer func() {
			g.create("refs/heads/"+renamed, "HEAD")
			g.switchTo(renamed)
		}()
	}
	switch {
	case len(operands) == 0 || args.has("-r --remotes"):
	case args.has("-D") || force && args.has("-d --delete"):
		g.deleteBranches()
	case args.has("-M -C") || force && args.has("-m --move -c --copy"):
		kept := "HEAD"
		if len(operands) > 1 {
			kept = args.operand(0)
		}
		g.loses(g.orphaned([]string{"refs/heads/" + operands[len(operands)-1].String()}, kept))
	case force:
		g.loses(g.orphaned([]string{"refs/heads/" + args.operand(0)}, cmp.Or(args.operand(1), "HEAD")))
	case len(args.options) == 0:
		g.create("refs/heads/"+args.operand(0), args.operand(1))
	}
}

// deleteBranches takes a name that can't be known for every branch that it could be.
func (g *gitRun) deleteBranches() {
	current, _ := g.branch()
	var refs []string
	for _, operand := range g.args.operands {
		if !isUnknown(operand) {
			refs = append(refs, "refs/heads/"+operand.String())
			continue
		}
		items := g.listingIn(operand.Text)
		all, _ := g.refNames()
		for _, ref := range all {
			name, isBranch := strings.CutPrefix(ref, "refs/heads/")
			if isBranch && strings.HasPrefix(name, operand.Text.Prefix()) && (items == nil || items.branches == nil || items.branches(name) != no) {
				refs = append(refs, ref)
			}
		}
	}
	g.loses(g.orphaned(slices.DeleteFunc(refs, func(ref string) bool { return ref == "refs/heads/"+current })))
	g.forget(refs)
}

func (g *gitRun) worktree() {
	args, ws := g.args, g.Workspace
	if len(args.operands) == 0 {
		return
	}
	t := g.targetAt(args.operands[0].Text, g.dir)
	if args.is("worktree add") {
		g.disk.makeDir(t.path)
		g.repoState(t.path)
		g.addWorktree(t.path)
	}
	if !args.is("worktree remove") || !args.has("-f --force") || g.checkout == nil {
		return
	}
	roots := g.checkout.Worktrees()
	if t.path != "" {
		roots = slices.DeleteFunc(slices.Clone(roots), func(root string) bool {
			return root != ws.Resolve(t.path) && !strings.HasSuffix(root, "/"+args.operand(0))
		})
	}
	g.loses(func() (loss call.Loss, failure error) {
		for _, root := range roots {
			files, err := ws.Unsaved(root)
			loss.Files, failure = append(loss.Files, files...), errors.Join(failure, err)
		}
		return loss, failure
	}).git.removes = roots
}

// addWorktree notes the branch on which a new worktree starts.
func (g *gitRun) addWorktree(root string) {
	branch := g.args.operand(1)
	if created, creates := g.args.value("-b -B"); creates {
		if g.args.has("-B") {
			g.loses(g.orphaned([]string{"refs/heads/" + created.String()}, cmp.Or(branch, "HEAD")))
		}
		branch = created.String()
	}
	if !g.args.has("-d --detach") {
		g.stateElsewhere(root).switches = []branchSwitch{{to: branch}}
	}
}
