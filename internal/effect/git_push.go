package effect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// update is one ref that a push changes on the remote.
type update struct {
	source, branch     string // branch is empty for a tag, or if it can't be known
	tag, force, delete bool
}

func (g *gitRun) push() {
	args := g.args
	remote, refspecs := args.text("--repo"), args.operands
	if len(refspecs) > 0 {
		remote, refspecs = args.operand(0), refspecs[1:]
	}
	possible, err := g.possibleBranches()
	current := possible[0]
	if remote == "" {
		remote = cmp.Or(g.gitSetting("branch."+current+".pushremote"), g.gitSetting("remote.pushdefault"),
			g.gitSetting("branch."+current+".remote"), "origin")
	}
	if isRemotePath(shell.Plain(remote)) {
		g.send(shell.Text(remote))
	}
	var updates []update
	for _, branch := range possible {
		more, refsErr := g.updates(remote, branch, refspecs)
		updates, err = append(updates, more...), errors.Join(err, refsErr)
	}
	if args.has("--tags --follow-tags") {
		updates = append(updates, update{source: "--tags", tag: true})
	}
	if len(updates) == 0 {
		updates = []update{{}}
	}
	for _, u := range updates {
		e := g.pushEffect(remote, u)
		e.git.err = err
		if u.source != "" && u.source != "--tags" {
			g.state.pushed = append(g.state.pushed, u.source)
		}
	}
}

func (g *gitRun) pushEffect(remote string, u update) *Effect {
	destination := cmp.Or(u.branch, "the remote")
	verb, how := "pushes to ", []string(nil)
	switch {
	case u.force || g.args.has("-f --force --mirror"):
		verb, how = "force-pushes to ", []string{howForce}
	case u.delete:
		verb, how = "deletes the remote branch ", []string{howDelete}
	case g.args.has("--force-with-lease"):
		verb, how = "force-pushes with a lease to ", []string{howLease}
	}
	if u.tag {
		verb, destination, how = "pushes ", "tags", append(how, howTags)
	}
	e := g.effect(howPush, verb+g.runner.Show(shell.Text(destination)))
	e.alsoHow, e.git.branches = how, []string{u.branch}
	if g.checkout != nil && !u.delete {
		e.git.findSecrets = g.outgoingSecrets(remote, u.source)
	}
	return e
}

// updates works out the refs that a push changes, from its refspecs or else from git's config.
func (g *gitRun) updates(remote, current string, refspecs []shell.Word) ([]update, error) {
	args := g.args
	var specs []string
	for i := 0; i < len(refspecs); i++ {
		if refspecs[i].Text == "tag" && i+1 < len(refspecs) {
			i++
			specs = append(specs, "refs/tags/"+refspecs[i].String())
		} else {
			specs = append(specs, refspecs[i].String())
		}
	}
	var failure error
	switch {
	case args.has("--all --branches --mirror"):
		specs = []string{"refs/heads/*"}
	case len(specs) == 0 && !args.has("--tags"):
		if g.checkout != nil {
			_, failure = g.checkout.Config()
		}
		specs = []string{g.defaultRefspec(remote, current)}
	}
	var updates []update
	for _, spec := range specs {
		more, err := g.expandRefspec(spec, current)
		updates, failure = append(updates, more...), errors.Join(failure, err)
	}
	return updates, failure
}

func (g *gitRun) defaultRefspec(remote, current string) string {
	if configured := g.gitSetting("remote." + remote + ".push"); configured != "" {
		return configured
	}
	if has("true yes on 1", g.gitSetting("remote."+remote+".mirror")) {
		return "+refs/heads/*"
	}
	switch upstream := g.gitSetting("branch." + current + ".merge"); g.gitSetting("push.default") {
	case "matching":
		return ":"
	case "upstream", "tracking":
		return "HEAD:" + cmp.Or(upstream, current)
	}
	return "HEAD"
}

func (g *gitRun) expandRefspec(spec, current string) ([]update, error) {
	spec, force := strings.CutPrefix(spec, "+")
	if spec == ":" {
		spec = "refs/heads/*"
	}
	source, destination, explicit := strings.Cut(spec, ":")
	if !explicit {
		destination = source
	}
	if has("HEAD @", destination) {
		destination = current
	}
	u := update{source: source, force: force, delete: source == "" || g.args.has("-d --delete")}
	u.branch = strings.TrimPrefix(strings.TrimPrefix(destination, "refs/"), "heads/")
	if strings.HasPrefix(u.branch, "tags/") {
		u.branch, u.tag = "", true
		return []update{u}, nil
	}
	// Only a name that may be a tag or a wildcard needs the list of refs.
	if destination == current || explicit && has("HEAD @", source) {
		return []update{u}, nil
	}
	refs, err := g.refNames()
	if strings.Contains(source, "*") {
		var updates []update
		for _, ref := range refs {
			if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch && glob.MatchAny([]string{source}, ref, branch) {
				updates = append(updates, update{source: ref, branch: branch, force: force})
			}
		}
		return updates, err
	}
	if name := cmp.Or(source, destination); slices.Contains(refs, "refs/tags/"+name) && !slices.Contains(refs, "refs/heads/"+name) &&
		!strings.HasPrefix(destination, "refs/heads/") {
		u.branch, u.tag = "", true
	}
	return []update{u}, err
}

// refNames lists the refs that exist by now.
func (g *gitRun) refNames() ([]string, error) {
	names := slices.Clone(g.state.created)
	if g.checkout == nil {
		return names, nil
	}
	refs, err := g.checkout.Refs()
	for _, ref := range refs {
		names = append(names, ref.Name)
	}
	g.runner.Spend(len(names))
	return names, err
}

// outgoingSecrets returns the search of what a push would send, what the call itself commits first included.
func (g *gitRun) outgoingSecrets(remote, source string) func() ([]string, error) {
	checkout, ws, state := g.checkout, g.Workspace, *g.state
	if source != "--tags" && !isRevision(source) {
		source = "HEAD"
	}
	revisions := []string{g.beforeCall(source)}
	for _, merged := range state.merged {
		if isRevision(merged) {
			revisions = append(revisions, merged)
		}
	}
	if !slices.Contains(checkout.Remotes(), remote) {
		remote = ""
	}
	written := map[string]string{}
	if state.commits {
		for _, spec := range state.staged {
			maps.Copy(written, g.writtenFiles(spec))
		}
	}
	return func() ([]string, error) {
		var undoneTo string
		if moved := revisions[0]; moved != source && len(state.tips) > 0 {
			if commit, _ := checkout.Commit(moved); commit == "" { // so the command that named it fails, unless a fetch brings it
				revisions[0] = "HEAD"
			} else if state.undone {
				undoneTo = moved
			}
		}
		leaks, err := checkout.OutgoingLeaks(revisions, remote)
		if state.commits && err == nil {
			var pending []workspace.Leak
			pending, err = checkout.UncommittedLeaks(undoneTo, func(change workspace.Change) bool {
				return slices.ContainsFunc(state.staged, func(spec pathspec) bool { return spec.stages(change) })
			})
			leaks = append(leaks, pending...)
			for _, file := range slices.Sorted(maps.Keys(written)) {
				if found := workspace.LeaksIn(file, written[file]); len(found) > 0 && !checkout.Ignores(file) {
					leaks = append(leaks, found...)
				}
			}
		}
		found := make([]string, len(leaks))
		for i, leak := range leaks {
			commit := "the new commit"
			if leak.Commit != "" {
				commit = "commit " + leak.Commit
			}
			found[i] = fmt.Sprintf("%s adds a secret (%s) at %s:%d", commit, leak.Kind, ws.Display(leak.Path), leak.Line)
		}
		return found, err
	}
}

// isRevision reports whether a word can be handed to git as a revision, and not taken for an option.
func isRevision(word string) bool {
	return word != "" && word[0] != '-' && word[0] != '^' && shell.Text(word).Known() && !strings.ContainsAny(word, "$\x00\n ")
}
