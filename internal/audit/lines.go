package audit

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Progress is told now and then how many bytes have been read. It may be nil.
type Progress func(done, total int64)

// Position names a line of the log.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// line is one line of the log, valid until the next is read.
type line struct {
	Position
	text  []byte // without its line feed; of an overlong line, only the end
	ended bool   // by a line feed
}

// lineReader splits a file into lines in bounded memory. An unended last line
// is held back, so that it can be completed if the file grows.
type lineReader struct {
	in      *bufio.Reader
	at      Position
	partial []byte
}

func newLineReader(file *os.File) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(file, 256<<10), at: Position{File: file.Name()}}
}

// drain visits the whole lines that the file holds by now.
func (r *lineReader) drain(visit func(line) error) error {
	for {
		text, err := r.in.ReadSlice('\n')
		if err != nil || len(r.partial) > 0 {
			if len(r.partial) > 2*longestLine {
				r.partial = append(r.partial[:0], r.partial[len(r.partial)-longestLine:]...)
			}
			r.partial = append(r.partial, text...)
			text = r.partial
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if err := visit(r.take(text[:len(text)-1], true)); err != nil {
			return err
		}
	}
}

// finish visits all the lines that are left, an unended one too.
func (r *lineReader) finish(visit func(line) error) error {
	if err := r.drain(visit); err != nil || len(r.partial) == 0 {
		return err
	}
	return visit(r.take(r.partial, false))
}

func (r *lineReader) take(text []byte, ended bool) line {
	r.at.Line++
	r.partial = r.partial[:0]
	return line{r.at, text[max(0, len(text)-longestLine):], ended}
}

// snapshot is the log's files at one moment. The live one is held open, so a
// rotation meanwhile neither hides nor repeats a line.
type snapshot struct {
	rotated  []rotatedFile
	live     *os.File // nil if there is none
	liveInfo fs.FileInfo
}

func takeSnapshot() (*snapshot, error) {
	path, err := Path()
	if err != nil {
		return nil, err
	}
	for {
		s := &snapshot{}
		if s.live, s.liveInfo, err = openToRead(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if s.rotated, err = rotatedFiles(filepath.Dir(path)); err != nil {
			s.close()
			return nil, err
		}
		if s.live == nil || isAt(path, s.liveInfo) {
			return s, nil
		}
		s.close()
	}
}

func (s *snapshot) close() {
	if s.live != nil {
		_ = s.live.Close()
	}
}

// skipBefore drops the files that were closed before a time.
func (s *snapshot) skipBefore(since time.Time) {
	for len(s.rotated) > 0 && s.rotated[0].closed.Add(time.Second).Before(since) {
		s.rotated = s.rotated[1:]
	}
}

// walk visits every line, oldest first.
func (s *snapshot) walk(progress Progress, visit func(line) error) error {
	if progress != nil {
		visit = reporting(progress, s.size(), visit)
	}
	for _, f := range s.rotated {
		if err := walkFile(f.path, visit); err != nil {
			return err
		}
	}
	if s.live == nil {
		return nil
	}
	return newLineReader(s.live).finish(visit)
}

func (s *snapshot) size() (total int64) {
	for _, f := range s.rotated {
		if info, err := os.Stat(f.path); err == nil {
			total += info.Size()
		}
	}
	if s.live != nil {
		total += s.liveInfo.Size()
	}
	return total
}

func reporting(progress Progress, total int64, visit func(line) error) func(line) error {
	var done, told int64
	return func(l line) error {
		if done += int64(len(l.text)) + 1; done-told >= 64<<10 {
			told = done
			progress(min(done, total), total)
		}
		return visit(l)
	}
}

func walkFile(path string, visit func(line) error) error {
	file, _, err := openToRead(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return newLineReader(file).finish(visit)
}
