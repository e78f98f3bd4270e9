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
	// One page at a time, so that the call's peak memory grows by no more.
	for offset := int64(0); offset+pageSize <= min(info.Size(), loaded); offset += pageSize {
		err = errors.Join(err, collapsePage(file, offset))
	}
	return err
}

func collapsePage(file *os.File, offset int64) error {
	// Older kernels collapse only executable mappings.
	page, err := unix.Mmap(int(file.Fd()), offset, pageSize, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE)
	if err != nil {
		return err
	}
	return errors.Join(unix.Madvise(page, unix.MADV_COLLAPSE), unix.Munmap(page))
}
