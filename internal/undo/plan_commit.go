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

// wantCommitted asks for the files that were clean before the call, and so are
// not in the checkpoint but in the commit that HEAD will be on.
func (k *checkoutPlan) wantCommitted(commit string) (err error) {
	for _, was := range k.saved.Dirty {
		k.wasDirty[was.Path] = true
	}
	switch {
	case k.now.Head.Commit == "":
	case commit != k.now.Head.Commit:
		err = k.wantReset(commit)
	case !k.headMovedOn:
		k.wantRemoved()
		err = k.wantReplaced()
	}
	if err != nil {
		return err
	}
	files, err := k.checkOut(k.fetch)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		if w, saved := k.wanted[f.Path]; !saved || w.Kind == absent {
			k.wanted[f.Path] = f
		}
		if f.Kind == absent {
			k.wantFoldersAsBefore(path)
		}
	}
	return err
}

// wantReset follows HEAD back to commit, but for the files edited since.
func (k *checkoutPlan) wantReset(commit string) error {
	moves, err := k.now.diff(k.now.Head.Commit, commit)
	var edited []string
	for _, m := range moves {
		k.index[m.Path] = m.To
		if _, isDirty := k.now.dirty[m.Path]; isDirty {
			edited = append(edited, string(m.Path))
		} else {
			k.fetch[m.Path] = m.To
		}
	}
	if len(edited) > 0 {
		k.note("changed since the call, and not reset to %s: %s", short(commit), Abridge(edited))
	}
	return err
}

// wantRemoved covers git rm.
func (k *checkoutPlan) wantRemoved() {
	for _, is := range k.now.Dirty {
		if !is.removed() || k.wasDirty[is.Path] || !k.command.runs("rm") {
			continue
		}
		_, saved := k.wanted[raw(k.now.abs(is.Path))]
		if saved || k.command.has("rm") && k.command.namesPath(string(is.Path)) {
			k.index[is.Path], k.fetch[is.Path] = is.committed, is.committed
		}
	}
}

// wantReplaced covers git checkout REF -- PATH and git restore --source: it
// takes back what now equals its version in a commit that the command names.
func (k *checkoutPlan) wantReplaced() error {
	for _, source := range k.command.sources() {
		moves, err := k.now.diff(k.now.Head.Commit, source)
		if err != nil {
			continue // the word is a path
		}
		for _, was := range k.saved.Dirty {
			is, differs := k.now.dirty[was.Path], func(m indexMove) bool { return m.Path == was.Path }
			if is.modified && was.Work != nil && was.Work.Kind == absent && !slices.ContainsFunc(moves, differs) {
				moves = append(moves, indexMove{was.Path, move[staging]{is.committed, is.committed}})
			}
		}
		theirs := map[raw]staging{}
		for _, m := range moves {
			if _, isDirty := k.now.dirty[m.Path]; isDirty || k.wasDirty[m.Path] {
				theirs[m.Path] = m.To
			}
		}
		files, err := k.checkOut(theirs)
		if err != nil {
			return err
		}
		for _, m := range moves {
			f, isCandidate := files[m.Path]
			if now, _ := describeReal(string(f.Path), string(k.now.Root)); !isCandidate || !f.isMetBy(now) {
				continue
			}
			if k.wasDirty[m.Path] {
				k.replaced[m.Path] = true
			} else {
				k.index[m.Path], k.fetch[m.Path] = m.From, m.From
			}
		}
	}
	return nil
}

// diff returns the entries that differ between two commits.
func (r *liveRepo) diff(from, to string) ([]indexMove, error) {
	out, err := r.git.Output(context.Background(), "diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", from, to, "--")
	if err != nil {
		return nil, err
	}
	var moves []indexMove
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		if f := strings.Fields(strings.TrimPrefix(fields[i], ":")); len(f) == 5 { // mode mode object object status
			before, after := stagingOf(indexEntry{Mode: f[0], Object: f[2]}), stagingOf(indexEntry{Mode: f[1], Object: f[3]})
			moves = append(moves, indexMove{raw(fields[i+1]), move[staging]{before, after}})
		}
	}
	return moves, nil
}

// checkOut has git write entries to a scratch folder, converted as they would be
// in the checkout. It leaves submodules out.
func (k *checkoutPlan) checkOut(entries map[raw]staging) (files map[raw]wish, err error) {
	files = map[raw]wish{}
	var list strings.Builder
	for path, entry := range entries {
		if len(entry.blobs()) == len(entry.Entries) {
			writeIndexInfo(&list, path, entry)
			files[path] = wish{file: file{Path: raw(k.now.abs(path)), Kind: absent}}
		}
	}
	if list.Len() == 0 {
		return files, nil
	}
	dir, err := k.writeScratch(list.String())
	if err != nil {
		return nil, err
	}
	for path, w := range files {
		if len(entries[path].Entries) == 0 {
			continue
		}
		source := filepath.Join(dir, string(path))
		f, err := describe(source)
		if f.Kind == regular {
			f.Hash, err = hashFile(source)
		}
		if err != nil {
			return nil, err
		}
		f.Path = w.Path
		files[path] = wish{file: f, source: source}
	}
	return files, nil
}

func (k *checkoutPlan) writeScratch(indexInfo string) (dir string, err error) {
	if k.scratch == "" {
		if k.scratch, err = os.MkdirTemp("", "steer-undo-"); err != nil {
			return "", err
		}
	}
	dir = filepath.Join(trash.Resolve(k.scratch), trash.NewID())
	ownIndex := "GIT_INDEX_FILE=" + dir + ".index"
	if err := runGit(k.now.git, strings.NewReader(indexInfo), []string{ownIndex}, "update-index", "--no-split-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return dir, runGit(k.now.git, nil, []string{ownIndex, withFilters}, "checkout-index", "--all", "--prefix="+dir+"/")
}
