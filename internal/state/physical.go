package state

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// WorkingFolder returns the working folder as the kernel names it, and so
// without symlinks, or "". It makes one system call where os.Getwd makes three.
func WorkingFolder() string {
	dir, err := syscall.Getwd()
	if err != nil {
		return ""
	}
	return dir
}

// LeadsTo reports whether path is dir or a folder above it. Above the
// WorkingFolder, that shows it to be free of symlinks without a look at each name.
func LeadsTo(path, dir string) bool {
	rest, ok := strings.CutPrefix(dir, path)
	return ok && path != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(path[len(path)-1]))
}

// RealPath returns path with its symlinks followed, or as it is if it doesn't exist.
func RealPath(path string) string {
	if LeadsTo(path, WorkingFolder()) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
