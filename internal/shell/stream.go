package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Input is a command's standard input.
type Input struct {
	Kind InputKind
	Word Word // its content
}

// InputKind is where standard input comes from.
type InputKind uint8

// The kinds. FromText is a here-document or here-string.
const (
	FromTerminal InputKind = iota
	FromPipe
	FromFile
	FromText
)

// streams are the file descriptors that redirections can name with one digit.
type streams [10]stream

// stream is open for input, collects into a buffer, or writes to a file. The zero stream is closed.
type stream struct {
	input  *Input
	buffer *buffer
	file   File
}

// buffer collects output for a pipe or a substitution.
type buffer struct {
	text      strings.Builder
	uncertain int  // the branches around the place where it was made
	inexact   bool // some of the text may not be printed, or may be printed often
}

func (s stream) blur() {
	if s.buffer != nil {
		s.buffer.inexact = true
	}
}

// ignored is the stream for a branch that is known not to be taken.
func (s stream) ignored() stream {
	if s.buffer != nil {
		return stream{}
	}
	return s
}

// capture sends standard output to a new buffer.
func (r *Runner) capture() *buffer {
	r.streams[1] = stream{buffer: &buffer{uncertain: r.uncertain}}
	return r.streams[1].buffer
}

// drain returns what a pipe may carry.
func (r *Runner) drain(b *buffer) Text {
	text := Text(b.text.String())
	if b.inexact && text.Known() {
		return text + r.NewHole(Hole{})
	}
	return text
}

// Stdin returns the current command's standard input.
func (r *Runner) Stdin() Input {
	if input := r.streams[0].input; input != nil {
		return *input
	}
	return Input{}
}

// WithStdin runs f with other standard input.
func (r *Runner) WithStdin(input Input, f func()) {
	outer := r.streams[0]
	r.streams[0] = stream{input: &input}
	f()
	r.streams[0] = outer
}

// Print writes to the current command's standard output.
func (r *Runner) Print(text Text) { r.write(r.streams[1], text) }

// ToTerminal reports whether standard output goes straight to the transcript.
func (r *Runner) ToTerminal() bool { return r.streams[1].file == Terminal }

func (r *Runner) write(to stream, text Text) {
	switch {
	case text == "" || !r.Spend(len(text)):
	case to.buffer != nil:
		to.buffer.text.WriteString(string(text))
		to.buffer.inexact = to.buffer.inexact || r.uncertain > to.buffer.uncertain
	case to.file != 0:
		r.system.Write(to.file, text)
	}
}

// special returns the stream that a path such as /dev/stderr or a process substitution stands for.
func (r *Runner) special(path Text) (stream, bool) {
	if pipe := r.pipes[string(path)]; pipe != nil {
		return stream{buffer: pipe, input: &Input{Kind: FromPipe, Word: Word{Text: r.drain(pipe)}}}, true
	}
	switch path {
	case "/dev/null":
		return stream{input: &Input{Kind: FromFile}}, true
	case "/dev/tty":
		return stream{file: Terminal}, true
	case "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
		return r.streams[0], true
	case "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1":
		return r.streams[1], true
	case "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2":
		return r.streams[2], true
	}
	return stream{}, false
}

// ReadStream returns the content of a path that names a stream rather than a file.
func (r *Runner) ReadStream(path Text) (content Word, isStream bool) {
	s, isStream := r.special(path)
	if s.input != nil {
		content = s.input.Word
	}
	return content, isStream
}

// WriteStream writes to a path if it names a stream rather than a file.
func (r *Runner) WriteStream(path, text Text) (isStream bool) {
	s, isStream := r.special(path)
	r.write(s, text)
	return isStream
}

// processSubstitution follows <(…) now, and >(…) once its input has been written.
func (r *Runner) processSubstitution(sub *syntax.ProcSubst) Text {
	if r.pipes == nil {
		r.pipes = map[string]*buffer{}
	}
	path := "/dev/fd/" + strconv.Itoa(63+len(r.pipes))
	pipe, at := &buffer{uncertain: r.uncertain}, r.frame
	r.pipes[path] = pipe
	if sub.Op != syntax.CmdOut {
		r.substitute(sub.Stmts, func() { r.streams[1] = stream{buffer: pipe} })
		return Text(path)
	}
	r.afterStmt = append(r.afterStmt, func() {
		r.substitute(sub.Stmts, func() {
			r.streams, r.piped = at.streams, true
			r.streams[0], _ = r.special(Text(path))
		})
	})
	return Text(path)
}

func (r *Runner) finishPipes(from int) {
	for len(r.afterStmt) > from {
		last := r.afterStmt[len(r.afterStmt)-1]
		r.afterStmt = r.afterStmt[:len(r.afterStmt)-1]
		last()
	}
}

// redirect applies redirections to the streams and returns the files that they open.
func (r *Runner) redirect(redirects []*syntax.Redirect) (opened []File) {
	for _, redirect := range redirects {
		var target stream
		fd, both := 1, false
		open := func(path Word, mode OpenMode) {
			var isStream bool
			if target, isStream = r.special(path.Text); !isStream {
				file, content := r.system.Open(path, r.dir(), mode)
				target, opened = stream{file: file, input: &Input{Kind: FromFile, Word: Word{Text: content}}}, append(opened, file)
			}
		}
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			fd, target.input = 0, &Input{Kind: FromText, Word: r.heredoc(redirect)}
		case syntax.WordHdoc:
			word := r.single(redirect.Word)
			word.Text += "\n"
			fd, target.input = 0, &Input{Kind: FromText, Word: word}
		case syntax.DplIn, syntax.DplOut:
			if redirect.Op == syntax.DplIn {
				fd = 0
			}
			word := r.target(redirect.Word)
			if n, isNumber := descriptor(strings.TrimSuffix(word.String(), "-")); isNumber {
				target = r.streams[n]
			} else if word.Text != "-" && fd == 1 && word.Text.Known() {
				both = redirect.N == nil
				open(word, ReplaceFile)
			}
		case syntax.RdrIn:
			fd = 0
			open(r.target(redirect.Word), ReadFile)
		case syntax.RdrInOut:
			fd = 0
			open(r.target(redirect.Word), AppendFile)
		default:
			mode, operator := ReplaceFile, redirect.Op.String()
			if strings.Contains(operator, ">>") {
				mode = AppendFile
			}
			both = operator[0] == '&'
			open(r.target(redirect.Word), mode)
		}
		if redirect.N != nil {
			var isNumber bool
			if fd, isNumber = descriptor(redirect.N.Value); !isNumber {
				continue
			}
		}
		if r.streams[fd] = target; both {
			r.streams[2] = target
		}
	}
	return opened
}

func descriptor(s string) (fd int, ok bool) {
	if len(s) != 1 || s[0] < '0' || s[0] > '9' {
		return 0, false
	}
	return int(s[0] - '0'), true
}

func (r *Runner) target(word *syntax.Word) Word {
	if fields := r.words([]*syntax.Word{word}); len(fields) > 0 {
		return fields[0]
	}
	return Word{}
}
