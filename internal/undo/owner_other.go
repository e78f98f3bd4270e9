//go:build !unix

package undo

import "io/fs"

func foreignOwner(fs.FileInfo) *owner { return nil }
