package undo

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/steer/internal/trash"
)

// checkoutPlan works out which of a checkout's files and index entries a call took.
type checkoutPlan struct {
	*Plan
	saved *repoState
	now   *liveRepo
	index map[raw]staging // the entries to set

	headGoesBack bool // the call moved HEAD, and the undo returns it
	headMovedOn  bool // HEAD will not be on the saved commit
}

func (p *Plan) wantRepo(saved repoState, m *manifest) error {
	c := repoChange{Root: saved.Root, Pack: saved.Pack}
	now, err := p.history.live(saved.Root)
	if now == nil { // a removed worktree comes back as files, its index among them
		p.repos = append(p.repos, c)
		return err
	}
	command := wordsOf(m.Command)
	p.wantBranches(&c, &saved, now, command)
	p.wantHead(&c, &saved, now, command)
	c.wantStashes(now.Stashes, now.Stashes, saved.Stashes, func(s stash) bool { return s.Lost })

	target := c.headAfter(now)
	k := checkoutPlan{Plan: p, saved: &saved, now: now, index: map[raw]staging{}, headMovedOn: target != saved.Head.Commit}
	k.headGoesBack = target != now.Head.Commit || c.Head != nil
	if target != now.Head.Commit && now.Head.Commit != "" {
		if err := k.wantCommit(target); err != nil {
			return err
		}
	}
	k.wantUnstaged(command)
	tookFiles := k.wantDirty()
	for _, path := range slices.Sorted(maps.Keys(k.index)) {
		c.wantIndex(now, path, k.index[path])
	}
	if tookFiles && (k.headMovedOn || c.Head == nil && !saved.Head.same(now.Head)) {
		p.note("HEAD has moved on since (it was on %s at %s) and stays; the files come back on top of it", saved.Head, short(saved.Head.Commit))
	} else if len(c.Index) > 0 {
		k.wantMergeState()
	}
	p.repos = append(p.repos, c)
	return nil
}

// wantDirty asks for the dirty paths that the call took, and reports whether there are any.
func (k *checkoutPlan) wantDirty() (found bool) {
	for _, was := range k.saved.Dirty {
		if !k.took(was) {
			if _, reset := k.index[was.Path]; reset && was.Staged {
				k.index[was.Path] = was.Index
			}
			continue
		}
		found = true
		if was.Staged || !k.headMovedOn {
			k.index[was.Path] = was.Index
		}
		if was.Work != nil && (was.Work.Kind != absent || !k.headMovedOn) {
			k.want(*was.Work)
		}
	}
	return found
}

// took reports whether the call destroyed a dirty path's state. Beyond the loss
// that it was known to cause, that is only what now looks discarded, and either
// held no content of its own or lay in the way of a moving HEAD.
func (k *checkoutPlan) took(was dirtyPath) bool {
	if was.Lost {
		return true
	}
	is := k.now.dirty[was.Path]
	discarded := !is.modified && (!is.Staged || is.Index.equal(was.Index))
	return discarded && was.Work != nil && !k.headMovedOn && (k.headGoesBack || was.Work.Kind == absent)
}

// wantUnstaged covers paths that were clean before the call and are staged now,
// as after git rm or git checkout REF -- PATH.
func (k *checkoutPlan) wantUnstaged(command commandWords) {
	if k.headMovedOn || k.headGoesBack || !command.runs("rm", "checkout", "restore") {
		return
	}
	wasDirty := map[raw]bool{}
	for _, was := range k.saved.Dirty {
		wasDirty[was.Path] = true
	}
	for _, is := range k.now.Dirty {
		if _, taken := k.wanted[raw(k.now.abs(is.Path))]; taken && is.Staged && !wasDirty[is.Path] {
			k.index[is.Path] = is.committed
		}
	}
}

func (k *checkoutPlan) wantMergeState() {
	for _, f := range k.saved.Merge {
		if now, _ := describe(string(f.Path)); now.Kind == absent {
			k.want(f)
		}
	}
}

// wantCommit asks for the files that differ between HEAD and the commit that it
// returns to, but for those that have been edited since.
func (k *checkoutPlan) wantCommit(commit string) error {
	out, err := k.now.git.Output(context.Background(), "diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", k.now.Head.Commit, commit)
	if err != nil {
		return err
	}
	var fetch []raw
	var edited []string
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		header, path := strings.Fields(fields[i]), raw(fields[i+1]) // :mode mode object object status
		entry := stagingOf(indexEntry{Mode: header[1], Object: header[3]})
		k.index[path] = entry
		_, isDirty := k.now.dirty[path]
		switch {
		case header[0] == ":"+submoduleMode || header[1] == submoduleMode:
		case isDirty:
			edited = append(edited, string(path))
		case len(entry.Entries) == 0:
			k.wantGone(path)
		default:
			fetch = append(fetch, path)
		}
	}
	if len(edited) > 0 {
		k.note("changed since the call, and not reset to %s: %s", short(commit), Abridge(edited))
	}
	return k.wantCheckedOut(fetch)
}

// wantGone removes a file and, as git would, the folders that it leaves empty.
func (k *checkoutPlan) wantGone(path raw) {
	for name := string(path); name != "."; name = filepath.Dir(name) {
		full := raw(k.now.abs(raw(name)))
		if _, wanted := k.wanted[full]; !wanted {
			k.want(file{Path: full, Kind: absent})
		}
	}
}

// wantCheckedOut has git write the planned index entries of paths to a scratch
// folder, converted as they would be in the checkout.
func (k *checkoutPlan) wantCheckedOut(paths []raw) (err error) {
	if len(paths) == 0 {
		return nil
	}
	if k.scratch == "" {
		if k.scratch, err = os.MkdirTemp("", "steer-undo-"); err != nil {
			return err
		}
	}
	dir := filepath.Join(trash.Resolve(k.scratch), trash.NewID())
	var entries strings.Builder
	for _, path := range paths {
		writeIndexInfo(&entries, path, k.index[path])
	}
	ownIndex := "GIT_INDEX_FILE=" + dir + ".index"
	if err := runGit(k.now.git, strings.NewReader(entries.String()), []string{ownIndex}, "update-index", "--no-split-index", "-z", "--index-info"); err != nil {
		return err
	}
	if err := runGit(k.now.git, nil, []string{ownIndex, withFilters}, "checkout-index", "--all", "--prefix="+dir+"/"); err != nil {
		return err
	}
	for _, path := range paths {
		source := filepath.Join(dir, string(path))
		f, err := describe(source)
		if f.Kind == regular {
			f.Hash, err = hashFile(source)
		}
		if err != nil {
			return err
		}
		f.Path = raw(k.now.abs(path))
		if w, saved := k.wanted[f.Path]; !saved || w.Kind == absent {
			k.wanted[f.Path] = wish{file: f, source: source}
		}
	}
	return nil
}
