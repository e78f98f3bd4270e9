package trash

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// IDLength is the number of hex digits in the id of anything that can be undone.
const IDLength = 10

// NewID returns a random id.
func NewID() string { return fmt.Sprintf("%016x", rand.Uint64())[:IDLength] }

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(path, dir string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// Resolve follows the symlinks in as much of an absolute path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// LostFolder stands in for a working folder that has been deleted. As for rm,
// relative names are then missing and absolute ones still work.
func LostFolder() string { return filepath.Join(os.TempDir(), "steer-deleted-"+NewID()) }
