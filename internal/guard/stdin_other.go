//go:build !unix

package guard

import "io"

func timedReader(r io.Reader) timedRead { return backgroundReader(r) }
