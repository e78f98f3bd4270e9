//go:build unix

package guard

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// timedReader waits in poll(2), which spares every call the set-up of the
// runtime's poller and timers.
func timedReader(r io.Reader) timedRead {
	file, ok := r.(*os.File)
	if !ok {
		return backgroundReader(r)
	}
	watched := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}
	return func(buffer []byte) (int, error) {
		ready, err := unix.Poll(watched, int(lull.Milliseconds()))
		if err == nil && ready == 0 || errors.Is(err, unix.EINTR) {
			return 0, os.ErrDeadlineExceeded
		}
		return file.Read(buffer)
	}
}
