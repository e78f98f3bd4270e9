package workspace

import (
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/text"
)

// maxSearched is how many commits of the default branch are searched for a squash merge.
const maxSearched = "2000"

// Stashes lists the stashes, the newest first, each as it would be lost.
func (c *Checkout) Stashes() ([]call.LostRef, error) {
	out, err := "imaginary\n", error(nil)
	if c.repo != nil {
		out, err = c.ifExists("rev-list", "--walk-reflogs", "refs/stash", "--")
	}
	var stashes []call.LostRef
	for i, commit := range strings.Fields(out) {
		stashes = append(stashes, call.LostRef{
			Repo: c.Root, Name: "stash@{" + strconv.Itoa(i) + "}", Commit: commit, Why: "holds stashed changes",
		})
	}
	return stashes, err
}

// Orphaned returns the loss, if any, when ref stops reaching its commits. The
// refs in gone go with it, and the revisions in kept stay reachable.
func (c *Checkout) Orphaned(ref string, gone, kept []string) ([]call.LostRef, error) {
	lost := call.LostRef{Repo: c.Root, Name: ref}
	if c.repo == nil {
		lost.Why = "has commits that no other ref reaches"
		return []call.LostRef{lost}, nil
	}
	args := []string{"rev-list", "--topo-order", "--ignore-missing", ref, "--not", "--exclude=" + ref, "--exclude=refs/stash"}
	for _, other := range gone {
		args = append(args, "--exclude="+other)
	}
	out, err := c.ifExists(slices.Concat(args, []string{"--glob=refs/*"}, kept, []string{"--"})...)
	commits := strings.Fields(out)
	if len(commits) == 0 {
		return nil, err
	}
	if merged, err := c.alreadyOnDefault(commits, append(slices.Clip(gone), ref)); merged || err != nil {
		return nil, err
	}
	lost.Commit, lost.Why = commits[0], "has "+text.Count(len(commits), "commit")+" that no other ref reaches"
	return []call.LostRef{lost}, nil
}

// alreadyOnDefault reports whether a default branch has the changes of commits
// (the tip first), squashed or one by one. It compares patches, because a trial
// merge would write objects and run the repository's merge drivers.
func (c *Checkout) alreadyOnDefault(commits, gone []string) (bool, error) {
	refs, err := c.Refs()
	if err != nil {
		return false, err
	}
	var tried []string
	for _, ref := range refs {
		if !c.isDefault(ref.Name) || slices.Contains(gone, ref.Name) || slices.Contains(tried, ref.Commit) {
			continue
		}
		tried = append(tried, ref.Commit)
		if merged, err := c.mergedInto(ref.Commit, commits); merged || err != nil {
			return merged, err
		}
	}
	return false, nil
}

func (c *Checkout) isDefault(ref string) bool {
	name, local := strings.CutPrefix(ref, "refs/heads/")
	if tracking, remote := strings.CutPrefix(ref, "refs/remotes/"); remote {
		_, name, _ = strings.Cut(tracking, "/")
	} else if !local {
		return false
	}
	return slices.Contains(c.defaultBranches(), name)
}

func (c *Checkout) mergedInto(target string, commits []string) (bool, error) {
	tip := commits[0]
	patchOptions := []string{"--patch", "--unified=0", "--no-renames", "--full-index", "--format=%x00"}
	theirs, err := c.ifExists(slices.Concat([]string{"log", "--no-merges", "--max-count=" + maxSearched}, patchOptions, []string{tip + ".." + target, "--"})...)
	if theirs == "" || err != nil {
		return false, err
	}
	known := map[string]bool{}
	for _, change := range fileChanges(theirs) {
		known[change.lines], known[change.result] = true, true
	}
	allKnown := func(patch string) bool {
		changes := fileChanges(patch)
		return len(changes) > 0 && !slices.ContainsFunc(changes, func(f fileChange) bool { return !known[f.lines] && !known[f.result] })
	}
	whole, err := c.ifExists(slices.Concat([]string{"diff"}, patchOptions, []string{target + "..." + tip, "--"})...)
	if err != nil || allKnown(whole) || len(commits) > 1000 {
		return err == nil && allKnown(whole), err
	}
	each, err := c.ifExists(slices.Concat([]string{"log", "--no-walk"}, patchOptions, commits, []string{"--"})...)
	return allKnown(each), err
}

// fileChange identifies one file's part of a patch in two ways: by its changed
// lines, wherever they stand, and by the content that results.
type fileChange struct{ lines, result string }

func fileChanges(patch string) []fileChange {
	var changes []fileChange
	for _, part := range strings.Split("\n"+patch, "\ndiff --git ")[1:] {
		names, body, _ := strings.Cut(part, "\n")
		var lines strings.Builder
		result := part
		for line := range strings.Lines(body + "\n") {
			if ids, isIndex := strings.CutPrefix(line, "index "); isIndex {
				_, result, _ = strings.Cut(ids, "..")
			} else if line[0] == '+' || line[0] == '-' {
				lines.WriteString(line)
			}
		}
		if lines.Len() == 0 { // binary, or a change of mode
			lines.WriteString(result)
		}
		changes = append(changes, fileChange{names + "\n" + lines.String(), names + "\x00" + result})
	}
	return changes
}

// Committed returns a file as HEAD has it, or "".
func (c *Checkout) Committed(file string) string {
	below, _ := relative(file, c.Root)
	out, _ := c.git("cat-file", "blob", "HEAD:"+below)
	return out
}
