// Package shell follows shell text as bash would run it, without running
// anything. It knows the shell's own language and built-ins, and hands every
// program, file and inherited variable to a System.
//
// Both sides of every branch are followed. Where they disagree, a variable
// keeps each of its possible values and later commands are reported once for each.
package shell

import (
	"errors"
	"slices"

	"example.com/steer/internal/call"
)

// The limits on what is followed. Passing one is a *call.LimitError.
const (
	MaxCommand = 1 << 20
	MaxNesting = 100

	baseSteps = 100_000  // commands and words beyond those written out in the text
	maxBytes  = 64 << 20 // text made by expansion

	briefSteps = 2000
	briefBytes = 1 << 20
)

// ErrNotBrief ends a Brief run that turns out to be long.
var ErrNotBrief = errors.New("the command takes long to follow")

// System is everything outside the shell.
type System interface {
	// Run reports a command, built-ins included. It may use the Runner to
	// read input, print output and run further shell text.
	Run(cmd *Command) Status

	// Open reports a redirection to or from a file. For reading it also returns the content.
	Open(path Word, dir string, mode OpenMode) (File, Text)

	// Write reports text that reaches an opened file, or the Terminal.
	Write(to File, text Text)

	// Inherited returns a variable that the text has not set; set is false if
	// it is known to be unset.
	Inherited(name string) (value Text, set bool)

	// Assigned may add labels to a variable's unknown value as it is used.
	Assigned(name string, value Text) Text

	// IsOwn reports whether a value shows a variable to be the text's own, so that it is unset where it wasn't assigned.
	IsOwn(name string, value Text) bool

	// NamesIn returns what stands before the "=" on each line of a text.
	NamesIn(text Text) Text

	// CanEnter reports whether an absolute path is taken to be a folder by now.
	CanEnter(path string) bool

	// Glob returns what a wildcard word matches; nil if nothing, or if it can't tell.
	Glob(word Word, dir string) []string
}

// Status says whether a command can fail.
type Status bool

// The statuses. A command that is sure to fail is simply one that may.
const (
	Succeeds Status = true
	MayFail  Status = false
)

// File is the System's own number for a file that it opened.
type File int

// Terminal is where output goes unless it is redirected: the agent's transcript.
const Terminal File = -1

// OpenMode is how a redirection opens its file.
type OpenMode uint8

// The modes.
const (
	ReadFile OpenMode = iota
	ReplaceFile
	AppendFile
)

// Command is one simple command, after expansion.
type Command struct {
	Words    []Word // never empty
	Env      []Variable
	Dir      string // absolute; empty if unknown
	Wrappers []string
	Files    []File // opened by its own redirections

	Depth         int // substitutions and nested shells around it
	PipelineStart bool
	ForkBomb      bool // a function that starts copies of itself side by side
	PathChanged   bool // the text has set a variable that changes which programs run
}

// Variable is one that the text exports to a command.
type Variable struct {
	Name  string
	Value Text
}

// Runner follows one call's shell text. It is used once.
type Runner struct {
	// Brief gives up with ErrNotBrief after a few milliseconds' work, for a
	// caller that would rather not start a timer for an ordinary command.
	Brief bool

	system System
	holes  []Hole
	vars   variables
	frame
	choices     *choices
	pipes       map[string]*buffer // process substitutions, by their path
	afterStmt   []func()
	pathChanged bool

	nesting, steps, bytes int // the last two count down
	stepsTaken            int
	unparsed              string
	err                   error
}

// frame is what a nested construct changes for its own duration.
type frame struct {
	source    *source
	streams   streams
	wrappers  []string
	depth     int
	piped     bool   // after the first command of a pipeline
	parallel  int    // pipelines and background jobs around this point
	uncertain int    // branches around this point that may not be taken
	onSuccess uint64 // a bit for each of those that is taken when its condition succeeds
	negated   bool   // after a "!"
	errexit   bool
	process   int // numbers the shells started
	machine   int // the first process on this machine
	exports   *export
	traps     *[]func()
	function  *activation
	escapes   *escapes
}

// NewRunner returns a Runner that reports to system.
func NewRunner(system System) *Runner {
	r := &Runner{system: system, steps: baseSteps, bytes: maxBytes}
	r.streams[1].file, r.streams[2].file = Terminal, Terminal
	return r
}

// Run follows text, starting in dir (empty if unknown).
func (r *Runner) Run(text, dir string) error {
	if len(text) > MaxCommand {
		return &call.LimitError{Limit: "the command is over 1 MiB"}
	}
	r.steps += 2 * len(text)
	r.setDir(dir)
	r.withTraps(func() { r.settle(r.script(&source{text: string(Literal(text)), top: true})) })
	return r.err
}

// Unparsed says why some text could only be followed word by word, or is empty.
func (r *Runner) Unparsed() string { return r.unparsed }

// Script is shell text that a command runs.
type Script struct {
	Text     Word
	Args     []Word // $0 and on
	Remote   bool   // on another machine, with none of this one's variables
	Sourced  bool   // in the calling shell, as by source
	Optional bool   // it may run any number of times, or not at all
}

// RunScript follows text that cmd hands to a shell.
func (r *Runner) RunScript(cmd *Command, script Script) {
	r.Spend(len(script.Text.Text))
	outer := r.frame
	r.wrappers, r.depth, r.piped = slices.Clip(cmd.Wrappers), cmd.Depth+1, !cmd.PipelineStart
	if script.Optional {
		r.uncertain++
	}
	if script.Sourced {
		r.sourceScript(script)
		r.wrappers, r.depth, r.piped, r.uncertain = outer.wrappers, outer.depth, outer.piped, outer.uncertain
		return
	}
	r.subshell(func() {
		r.process, r.errexit, r.function = r.process+1, false, nil
		if script.Remote {
			r.machine, r.exports = r.process, nil
		}
		r.setDir(cmd.Dir)
		for _, variable := range cmd.Env {
			r.assign(variable.Name, []Word{{Text: variable.Value}}, true)
		}
		r.setArguments(script.Args)
		r.settle(r.script(nestedSource(script.Text)))
	})
	r.frame = outer
}

func (r *Runner) sourceScript(script Script) {
	if len(script.Args) > 1 {
		defer r.vars.reveal(r.vars.shadow(argumentsKey))
		r.setPositional(script.Args[1:])
	}
	r.catchEscapes(func() { r.settle(r.script(nestedSource(script.Text))) })
}

// Branches counts the branches around the current command that may not be taken.
func (r *Runner) Branches() int { return r.uncertain }

// Presumes reports whether the current command runs only if one that had n branches around it succeeded.
func (r *Runner) Presumes(n int) bool { return r.onSuccess>>n&1 == 1 }

// Negated reports whether the current command's status is turned round by "!".
func (r *Runner) Negated() bool { return r.negated }

// Nest runs f one level deeper, unless a limit has been passed.
func (r *Runner) Nest(f func()) {
	if r.nesting++; r.nesting > MaxNesting {
		r.Refuse("the command is nested over 100 deep, or calls itself without end")
	}
	if r.err == nil {
		f()
	}
	r.nesting--
}

// Refuse ends the run with a limit error.
func (r *Runner) Refuse(limit string) {
	if r.err == nil {
		r.err = &call.LimitError{Limit: limit}
	}
}

// Step counts n commands or words against the limit, and reports whether to go on.
func (r *Runner) Step(n int) bool {
	if r.steps -= n; r.steps < 0 {
		r.Refuse("the command expands to over 100,000 words and commands")
	}
	r.stepsTaken += n
	return r.goesOn()
}

// Spend counts n bytes of text against the limit, and reports whether to go on.
func (r *Runner) Spend(n int) bool { return r.charge(n, "the command expands to over 64 MiB of text") }

// Revisit is Spend for going through earlier commands again, at about the cost of n bytes.
func (r *Runner) Revisit(n int) bool {
	return r.charge(n, "too many of its commands build on earlier ones")
}

func (r *Runner) charge(n int, limit string) bool {
	if r.bytes -= n; r.bytes < 0 {
		r.Refuse(limit)
	}
	return r.goesOn()
}

func (r *Runner) goesOn() bool {
	if r.Brief && r.err == nil && (r.stepsTaken > briefSteps || maxBytes-r.bytes > briefBytes) {
		r.err = ErrNotBrief
	}
	return r.err == nil
}
