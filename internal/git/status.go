package git

import (
	"context"
	"strings"
)

// Status is what `git status --porcelain=v2 -z --branch` says of changed and untracked files.
func (r *Repo) Status(ctx context.Context) (string, error) {
	if r.status != "" {
		return r.status, nil
	}
	out, err := r.Output(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
	return string(out), err
}

// KeepStatus is Status, and makes every later one give the same answer. Judging
// a call and saving its checkpoint then look through a large checkout only once.
func (r *Repo) KeepStatus(ctx context.Context) (string, error) {
	status, err := r.Status(ctx)
	if err == nil {
		r.status = status
	}
	return status, err
}

// StatusLetters reads one entry of a version 2 status. The letters are for the
// index and the working tree, with '.' for no change; both are '?' for an
// untracked file and '!' for an ignored one. For a header, path is empty.
func StatusLetters(entry string) (path string, index, tree byte) {
	kind, rest, _ := strings.Cut(entry, " ")
	columns := 8
	switch kind {
	case "?", "!":
		return rest, kind[0], kind[0]
	case "u":
		columns = 10
	}
	if fields := strings.SplitN(rest, " ", columns); kind != "#" && len(fields) == columns && len(fields[0]) == 2 {
		return fields[columns-1], rest[0], rest[1]
	}
	return "", 0, 0
}
