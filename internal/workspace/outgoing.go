package workspace

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/secret"
)

const maxScannedFile = 16 << 20

// Leak is where a secret was found. It never holds the value.
type Leak struct {
	Commit string // empty if it is not committed yet
	Path   string // absolute
	Line   int
	Kind   string
}

var scanOptions = []string{"--patch", "--unified=0", "--text", "--no-prefix", "--find-renames", "--no-relative"}

// OutgoingLeaks finds the secrets added by the commits of revisions that a
// remote doesn't have; with no remote named, that none has.
func (c *Checkout) OutgoingLeaks(revisions []string, remote string) ([]Leak, error) {
	known := "--remotes"
	if remote != "" {
		known += "=" + remote
	}
	out, err := c.ifExists(slices.Concat([]string{"log", "--cc", "--root", "--format=%x00%h", "--ignore-missing"},
		scanOptions, revisions, []string{"--not", known, "--"})...)
	return c.scanPatch(out), err
}

// UncommittedLeaks finds the secrets that a commit would add: those that are
// staged, and those in the changed and untracked files that willStage accepts.
// parent is the revision that the commit goes on, if a reset comes first.
func (c *Checkout) UncommittedLeaks(parent string, willStage func(Change) bool) ([]Leak, error) {
	diff := slices.Concat([]string{"diff"}, scanOptions)
	if parent != "" {
		diff = append(diff, parent)
	}
	staged, err := c.git(slices.Concat(diff, []string{"--cached", "--"})...)
	if err != nil || c.repo == nil {
		return nil, err
	}
	leaks := c.scanPatch(staged)
	changes, err := c.Changes(c.Root)
	if err != nil {
		return nil, err
	}
	modified := map[string]bool{}
	for _, change := range changes {
		switch {
		case !willStage(change):
		case change.Untracked():
			data, _ := c.w.ReadFile(change.Path, maxScannedFile)
			leaks = append(leaks, LeaksIn(change.Path, string(data))...)
		default:
			modified[change.Path] = true
		}
	}
	if len(modified) == 0 {
		return leaks, nil
	}
	if parent != "" { // what was staged gives way to the mended file
		leaks = slices.DeleteFunc(leaks, func(l Leak) bool { return modified[l.Path] })
	}
	unstaged, err := c.git(append(diff, "--")...)
	return append(leaks, slices.DeleteFunc(c.scanPatch(unstaged), func(l Leak) bool { return !modified[l.Path] })...), err
}

// LeaksIn finds the secrets in a file's text.
func LeaksIn(path, text string) []Leak {
	var leaks []Leak
	for _, found := range secret.Find(text) {
		leaks = append(leaks, Leak{Path: path, Line: found.Line, Kind: found.Kind})
	}
	return leaks
}

// scanPatch searches the lines that a patch without context adds.
func (c *Checkout) scanPatch(patch string) []Leak {
	var leaks []Leak
	var added strings.Builder
	var commit, path, marker string
	firstLine := 0
	endHunk := func() {
		for _, leak := range LeaksIn(path, added.String()) {
			leak.Commit, leak.Line = commit, leak.Line+firstLine-1
			leaks = append(leaks, leak)
		}
		added.Reset()
	}
	for line := range strings.Lines(patch) {
		switch {
		case line[0] == 0:
			endHunk()
			commit, marker = strings.TrimSpace(line[1:]), ""
		case strings.HasPrefix(line, "diff --"):
			endHunk()
			marker = ""
		case strings.HasPrefix(line, "@@"):
			endHunk()
			parents := len(line) - len(strings.TrimLeft(line, "@")) - 1
			marker = strings.Repeat("+", parents) // new against every parent
			_, position, _ := strings.Cut(line, " +")
			firstLine, _ = strconv.Atoi(position[:len(position)-len(strings.TrimLeft(position, "0123456789"))])
		case marker == "" && strings.HasPrefix(line, "+++ "):
			path = filepath.Join(c.Root, unquote(strings.TrimRight(line[4:], "\t\n")))
		case marker != "" && strings.HasPrefix(line, marker):
			added.WriteString(line[len(marker):])
		}
	}
	endHunk()
	return leaks
}
