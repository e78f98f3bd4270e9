//go:build unix

package undo

import (
	"io/fs"
	"os"
	"syscall"
)

// foreignOwner returns a file's owner if that is not the user, as when root in
// a container works on a mounted checkout.
func foreignOwner(info fs.FileInfo) *owner {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) == os.Geteuid() {
		return nil
	}
	return &owner{User: int(stat.Uid), Group: int(stat.Gid)}
}
