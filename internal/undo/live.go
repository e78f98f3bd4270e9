package undo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/git"
)

// liveRepo is a checkout as it is at the time of an undo.
type liveRepo struct {
	repoState
	git   *git.Repo
	dirty map[raw]dirtyPath
	index map[raw]staging
}

// live reads a checkout once. It returns nil if root is no longer one.
func (h *History) live(root raw) (*liveRepo, error) {
	if known, ok := h.repos[root]; ok {
		return known, nil
	}
	repo := git.At(string(root))
	if repo == nil {
		return nil, nil
	}
	now, err := readRepo(context.Background(), repo)
	if err != nil {
		return nil, err
	}
	staged, err := repo.Output(context.Background(), "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	r := &liveRepo{repoState: now, git: repo, dirty: map[raw]dirtyPath{}, index: map[raw]staging{}}
	for line := range strings.SplitSeq(string(staged), "\x00") {
		header, path, _ := strings.Cut(line, "\t")
		if f := strings.Fields(header); len(f) == 3 {
			stage, _ := strconv.Atoi(f[2])
			r.index[raw(path)] = staging{Entries: append(r.index[raw(path)].Entries, indexEntry{f[0], f[1], stage})}
		}
	}
	for _, dirty := range now.Dirty {
		r.dirty[dirty.Path], r.index[dirty.Path] = dirty, dirty.Index
	}
	h.repos[root] = r
	return r, nil
}

// branch returns the branch of that name, with no Commit if there is none.
func (r *repoState) branch(name raw) branch {
	if i := slices.IndexFunc(r.Branches, func(b branch) bool { return b.Name == name }); i >= 0 {
		return r.Branches[i]
	}
	return branch{Name: name}
}

func (r *liveRepo) succeeds(args ...string) bool {
	_, err := r.git.Output(context.Background(), args...)
	return err == nil
}

func (r *liveRepo) hasCommit(commit string) bool {
	return r.succeeds("rev-parse", "--quiet", "--verify", commit+"^{commit}")
}

func (r *liveRepo) reaches(tip, commit string) bool {
	return r.succeeds("merge-base", "--is-ancestor", commit, tip)
}

// history returns a ref's reflog, or nothing if it has none.
func (r *liveRepo) history(ref string) []reflogEntry {
	log, _ := reflog(context.Background(), r.git, ref)
	return log
}

func (r *liveRepo) checkedOutElsewhere(name raw) bool {
	return slices.ContainsFunc(append(r.git.Worktrees(), filepath.Dir(r.git.CommonDir)), func(root string) bool {
		other := git.At(root)
		return other != nil && root != r.git.Root && other.SymbolicRef("HEAD") == "refs/heads/"+string(name)
	})
}

// withFilters lets git run the user's own filters, without which a file kept by
// git-lfs would come back as its pointer. Only a restore may use it.
const withFilters = "GIT_CONFIG_COUNT=0"

// runGit runs a git command that needs input or further variables.
func runGit(repo *git.Repo, input io.Reader, env []string, args ...string) error {
	cmd, err := repo.Command(context.Background(), args...)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.Env = input, &stderr, append(cmd.Env, env...)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return nil
}
