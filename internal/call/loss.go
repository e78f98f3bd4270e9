package call

// Loss is the unsaved work that something would destroy.
type Loss struct {
	Files []LostFile
	Refs  []LostRef
}

// LostFile is a file whose working or staged version exists nowhere else.
type LostFile struct {
	Path string // absolute
	Why  string // such as "has uncommitted changes"
}

// LostRef is a branch or stash that holds the only way to some commits.
type LostRef struct {
	Repo   string // root of the checkout
	Name   string // "refs/heads/wip", "HEAD" or "stash@{0}"
	Commit string
	Why    string
}

// Empty reports whether nothing would be lost.
func (l Loss) Empty() bool { return len(l.Files) == 0 && len(l.Refs) == 0 }

// Destruction is what a checkpoint must cover to make a call reversible.
type Destruction struct {
	Loss Loss

	// Paths are the absolute paths that the call deletes, moves or overwrites,
	// saved or not. A folder stands for all that it holds.
	Paths []string

	// Repos are the checkouts whose files, index or refs a git discard changes.
	Repos []string

	// Partial is set when the call also destroys something that can't be named
	// or lies on another machine, so that no checkpoint covers its whole loss.
	Partial bool
}
