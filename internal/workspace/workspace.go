// Package workspace answers a rule's questions about the disk and git. Each
// fact is fetched only when asked for, and once.
package workspace

import (
	"path/filepath"

	"example.com/steer/internal/git"
	"example.com/steer/internal/state"
)

// Settings are the lists that a policy adds to steer's defaults.
type Settings struct {
	ProtectedBranches []string
	ProtectedFiles    []string
	Secret            []string
	Writable          []string
	NetworkAllow      []string
}

// Workspace is the checkout in which a host was started or, outside git, that
// folder. It is not safe for concurrent use.
type Workspace struct {
	Root string
	Home string    // empty if there is none
	Repo *git.Repo // nil outside git

	settings   Settings
	stateReads int
}

// Open finds the workspace of a start folder. It starts no process.
func Open(start string, settings Settings) *Workspace {
	w := &Workspace{Root: filepath.Clean(start), Home: state.Home(), settings: settings}
	if w.Repo = git.Find(w.Root); w.Repo != nil {
		w.Root = w.Repo.Root
	}
	return w
}

// Imaginary returns the workspace in which rules' examples run. It never
// touches the disk: its root is /home/user/project, its branch is "feature",
// every path exists, and all but well-known build output is unsaved.
func Imaginary(settings Settings) *Workspace {
	return &Workspace{Root: "/home/user/project", Home: "/home/user", settings: settings}
}

// StateReads counts the answers so far that rest on what the disk or git held.
func (w *Workspace) StateReads() int { return w.stateReads }

// IsProtectedBranch reports whether a branch of the workspace is protected.
func (w *Workspace) IsProtectedBranch(name string) bool { return name == "main" || name == "master" }

// IsSecret reports whether an absolute path is a secret file.
func (w *Workspace) IsSecret(path string) bool { return filepath.Base(path) == ".env" }
