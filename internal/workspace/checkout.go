package workspace

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/steer/internal/git"
	"example.com/steer/internal/glob"
)

// Checkout answers questions about one git checkout, in the workspace or not.
type Checkout struct {
	Root string // resolved

	w        *Workspace
	repo     *git.Repo // nil if imaginary
	answers  map[string]answer
	statuses map[string]*changeList
	tracked  *changeList
	linked   *[]string

	firstScope string // the first path whose status was asked for
}

type answer struct {
	out string
	err error
}

// Checkout returns the checkout that holds a folder, or nil. It starts no process.
func (w *Workspace) Checkout(dir string) *Checkout {
	if found, cached := w.checkouts[dir]; cached {
		return found
	}
	if w.checkouts == nil {
		w.checkouts = map[string]*Checkout{}
	}
	var found *Checkout
	if w.imaginary {
		found = &Checkout{Root: w.Root, w: w}
	} else if repo := git.Find(w.Resolve(dir)); repo != nil {
		if found = w.checkouts[repo.Root]; found == nil {
			found = &Checkout{Root: repo.Root, w: w, repo: repo, answers: map[string]answer{}, statuses: map[string]*changeList{}}
			w.checkouts[repo.Root] = found
		}
	}
	w.checkouts[dir] = found
	return found
}

// Repos returns the repositories that have been asked about, with what they remember.
func (w *Workspace) Repos() []*git.Repo {
	var repos []*git.Repo
	for dir, checkout := range w.checkouts {
		if checkout != nil && checkout.repo != nil && dir == checkout.Root {
			repos = append(repos, checkout.repo)
		}
	}
	return repos
}

// git runs a command once, in the root.
func (c *Checkout) git(args ...string) (string, error) { return c.gitIn(c.Root, args...) }

func (c *Checkout) gitIn(dir string, args ...string) (string, error) {
	if c.repo == nil {
		return "", nil
	}
	c.w.stateReads++
	key := dir + "\x00" + strings.Join(args, "\x00")
	known, cached := c.answers[key]
	if !cached {
		ctx, cancel := c.w.context()
		defer cancel()
		out, err := c.repo.OutputIn(ctx, dir, args...)
		known = answer{string(out), err}
		c.answers[key] = known
	}
	return known.out, known.err
}

// ifExists is git for a question about a ref, whose absence is the empty answer.
func (c *Checkout) ifExists(args ...string) (string, error) {
	out, err := c.git(args...)
	if failed, ok := errors.AsType[*git.Error](err); ok && (failed.Code == 1 || namesNoRevision(failed.Stderr)) {
		return "", nil
	}
	return out, err
}

func namesNoRevision(stderr string) bool {
	return slices.ContainsFunc([]string{"bad revision", "unknown revision", "bad object", "valid object", "no merge base", "not a tree"},
		func(phrase string) bool { return strings.Contains(stderr, phrase) })
}

func (c *Checkout) pathspec(path string) string {
	below, _ := relative(path, c.Root)
	return ":(literal)" + cmp.Or(below, ".")
}

// Config returns git's effective configuration.
func (c *Checkout) Config() (git.Config, error) {
	if c.repo == nil {
		return nil, nil
	}
	c.w.stateReads++
	ctx, cancel := c.w.context()
	defer cancel()
	return c.repo.Config(ctx)
}

// Worktrees returns the resolved roots of the linked worktrees.
func (c *Checkout) Worktrees() []string {
	if c.linked == nil {
		c.linked = new([]string)
		if c.repo != nil {
			for _, root := range c.repo.Worktrees() {
				*c.linked = append(*c.linked, c.w.Resolve(root))
			}
		}
	}
	return *c.linked
}

// Branch returns the current branch, or "" if HEAD is detached.
func (c *Checkout) Branch() (string, error) {
	if c.repo == nil {
		return "feature", nil
	}
	c.w.stateReads++
	ref, err := c.symbolicRef("HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

func (c *Checkout) symbolicRef(name string) (string, error) {
	if !c.w.lstat(filepath.Join(c.repo.CommonDir, "reftable")).exists {
		return c.repo.SymbolicRef(name), nil
	}
	out, err := c.ifExists("symbolic-ref", "--quiet", name)
	return strings.TrimSpace(out), err
}

// Rebasing reports whether a rebase or bisection is under way, during which a detached HEAD is normal.
func (c *Checkout) Rebasing() bool {
	return c.repo != nil && slices.ContainsFunc([]string{"rebase-merge", "rebase-apply", "BISECT_LOG"},
		func(name string) bool { return c.w.lstat(filepath.Join(c.repo.GitDir, name)).exists })
}

// Remotes returns the names of the remotes that have been fetched from, and origin.
func (c *Checkout) Remotes() []string {
	names := []string{"origin", "upstream"}
	if c != nil && c.repo != nil {
		for _, e := range c.w.disk.list(filepath.Join(c.repo.CommonDir, "refs", "remotes")) {
			names = append(names, e.Name())
		}
	}
	return names
}

// defaultBranches returns main, master and each remote's default branch.
func (c *Checkout) defaultBranches() []string {
	names := []string{"main", "master"}
	if c != nil && c.repo != nil {
		for _, remote := range c.Remotes() {
			prefix := "refs/remotes/" + remote + "/"
			if ref, _ := c.symbolicRef(prefix + "HEAD"); ref != "" {
				names = append(names, strings.TrimPrefix(ref, prefix))
			}
		}
	}
	return names
}

// IsProtectedBranch reports whether a branch of the workspace is protected.
func (w *Workspace) IsProtectedBranch(name string) bool { return w.Protects(w.Checkout(w.Root), name) }

// Protects reports whether a branch is protected in a checkout, which may be nil.
func (w *Workspace) Protects(c *Checkout, branch string) bool {
	return glob.MatchAny(w.settings.ProtectedBranches, branch) || slices.Contains(c.defaultBranches(), branch)
}

// Ref is a branch, tag or remote-tracking branch.
type Ref struct{ Name, Commit string }

// Refs lists the refs by their full names.
func (c *Checkout) Refs() ([]Ref, error) {
	if c.repo == nil {
		return []Ref{{Name: "refs/heads/feature"}, {Name: "refs/heads/main"}, {Name: "refs/tags/v1.0.0"}}, nil
	}
	out, err := c.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
	var refs []Ref
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{name, commit})
	}
	return refs, err
}

// Commit returns the commit that a revision names, or "".
func (c *Checkout) Commit(revision string) (string, error) {
	if c.repo == nil {
		if strings.Contains(revision, ".") {
			return "", nil
		}
		return revision, nil
	}
	out, err := c.ifExists("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(out), err
}

// Tree maps the absolute path of each file in a revision to true, and of each folder to false.
func (c *Checkout) Tree(revision string) (map[string]bool, error) {
	out, err := c.ifExists("ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision)
	files := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			files[filepath.Join(c.Root, name)] = true
			for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
				files[filepath.Join(c.Root, dir)] = false
			}
		}
	}
	return files, err
}

// GitDirs returns the checkout's own git folder, and the one that it shares with its worktrees.
func (c *Checkout) GitDirs() (own, common string) {
	if c.repo == nil {
		return c.Root + "/.git", c.Root + "/.git"
	}
	return c.repo.GitDir, c.repo.CommonDir
}
