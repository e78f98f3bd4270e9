package hugepage

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const (
	pageSize = 2 << 20
	loaded   = 4 * pageSize // beyond this, a build that isn't stripped has little but debug data
)

// collapse fails before Linux 6.1, and where the file system or the free memory has no such pages.
func collapse(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// The kernel takes only whole pages and, in older versions, only executable mappings.
	size := min(info.Size(), loaded) / pageSize * pageSize
	mapping, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE)
	if err != nil {
		return err
	}
	return errors.Join(unix.Madvise(mapping, unix.MADV_COLLAPSE), unix.Munmap(mapping))
}
