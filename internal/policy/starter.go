package policy

import (
	_ "embed" // for starter
	"errors"
	"os"
	"path/filepath"

	"example.com/steer/internal/git"
	"example.com/steer/internal/state"
)

//go:embed starter.toml
var starter string

// ProjectConfig returns where a project's config belongs: at the top of the
// checkout that holds dir or, outside git, in dir.
func ProjectConfig(dir string) string {
	if repo := git.Find(dir); repo != nil {
		dir = repo.Root
	}
	return filepath.Join(dir, state.ProjectConfigName)
}

// WriteStarter creates a commented config that changes nothing. If anything is
// at path, even a dangling link, the error is fs.ErrExist.
func WriteStarter(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(starter)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
