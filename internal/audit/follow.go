package audit

import (
	"context"
	"io"
	"os"
	"time"
)

const pollInterval = 100 * time.Millisecond

// Follow visits the entries that f selects and then each new one, across
// rotations, until ctx ends. It calls idle whenever it has caught up.
func Follow(ctx context.Context, f Filter, visit Visitor, idle func() error) error {
	t := tail{selection: selection{filter: f, visit: visit.decoded}}
	defer t.close()
	for {
		if err := t.catchUp(); err != nil {
			return err
		}
		if err := idle(); err != nil {
			return err
		}
		if t.newer != nil {
			return t.newer
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollInterval):
		}
	}
}

// tail is a reader's place in a growing log.
type tail struct {
	selection
	files  *snapshot
	reader *lineReader     // of files.live
	done   map[string]bool // rotated files
}

func (t *tail) catchUp() error {
	if t.reader != nil && isAt(t.files.live.Name(), t.files.liveInfo) {
		return t.readLive()
	}
	next, err := takeSnapshot()
	if err != nil {
		return err
	}
	next.skipBefore(t.filter.Since)
	err = t.readRotated(next.rotated)
	t.close()
	if t.files, t.reader = next, nil; err != nil || next.live == nil {
		return err
	}
	t.reader = newLineReader(next.live)
	return t.readLive()
}

// readRotated finishes the file that was live, then reads those that have come and gone since.
func (t *tail) readRotated(files []rotatedFile) error {
	if t.reader != nil {
		if err := t.reader.finish(t.offer); err != nil {
			return err
		}
	}
	done := map[string]bool{}
	for _, f := range files {
		if !t.done[f.path] && (t.reader == nil || !isAt(f.path, t.files.liveInfo)) {
			if err := walkFile(f.path, t.offer); err != nil && !os.IsNotExist(err) {
				return err
			}
		}
		done[f.path] = true
	}
	t.done = done
	return nil
}

func (t *tail) readLive() error {
	file := t.files.live
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() < offset { // someone emptied it
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		t.reader = newLineReader(file)
	}
	return t.reader.drain(t.offer)
}

func (t *tail) close() {
	if t.files != nil {
		t.files.close()
	}
}
