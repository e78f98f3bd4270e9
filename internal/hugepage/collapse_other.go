//go:build !linux

package hugepage

import "errors"

func collapse(string) error { return errors.ErrUnsupported }
