// Package effect works out what a call would do: which programs it runs, and
// what they read, write, delete and send.
//
// Effects are listed eagerly and cheaply. Whatever needs git is a field that is
// worked out when a rule first asks for it.
package effect

import (
	"example.com/steer/internal/call"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// Analysis is what steer understood of one call.
type Analysis struct {
	Call      *call.Call
	Workspace *workspace.Workspace
	Segments  []*Segment
	Effects   []*Effect

	// Unparsed says why some shell text could only be judged word by word.
	Unparsed string

	runner   *shell.Runner
	moves    []move
	removals map[shell.Place]int // how often each rm in the text runs
}

// Segment is one program run. Wrappers such as env, sudo and bash -c are peeled
// off it. In its words, what can't be known keeps its source form ("$DIR/x").
type Segment struct {
	Head     string // base name of the program
	Program  string // the program as written, with any folder
	Args     []string
	Flags    []string // clusters split, abbreviations completed, values left out
	Options  []string // "flag=value" for each flag that has a value; git's global ones too
	Operands []string
	Wrappers []string // outermost first
	Env      []string // "NAME=value" for each variable that the call exports to it
	Traits   []string

	// Subcommand holds each level: "compose" and "compose down".
	Subcommand []string

	Depth         int
	PipelineStart bool
	Unknown       bool   // some word of it can't be known
	Dir           string // its working folder; empty if unknown

	Effects []*Effect

	analysis *Analysis
	words    []shell.Word // the program, then Args
	applet   *shell.Word  // the busybox before it
	parsed   arguments
	settled  bool // nothing that runs before it can have changed the disk or the PATH
}

// Effect is one thing that a call would do.
type Effect struct {
	Kind string
	How  string
	Via  string
	To   string
	Path string // absolute; empty if unknown or not a file

	Recursive, Wildcard bool

	Segment *Segment // nil for a file tool

	analysis   *Analysis
	target     target
	alsoHow    []string
	subject    string // what is acted on, if it is no file: a variable, a branch
	secret     bool   // known without looking at a file
	vacated    bool   // the same call has deleted what was there
	redirected bool
	lines      lineRange
	copyOf     string                      // the folder whose files it copies into an existing one
	moves      int                         // how many of the analysis's moves came before it
	spared     func(workspace.Change) bool // what the call has stashed or committed first
	change     *textChange
	git        *gitFacts

	// Facts, once asked for.
	resolved string
	spelt    []string
	placed   *[]string
	loss     *lossFact
	found    []string // what a search for secrets or flaws found
}

// Analyse works out what c would do, without running anything. The error is a
// *call.LimitError.
func Analyse(c *call.Call, ws *workspace.Workspace) (*Analysis, error) { return analyse(c, ws, false) }

// ErrNotBrief is how AnalyseBriefly gives up.
var ErrNotBrief = shell.ErrNotBrief

// AnalyseBriefly is Analyse for a call that is quick to analyse and to judge. Any other gets ErrNotBrief.
func AnalyseBriefly(c *call.Call, ws *workspace.Workspace) (*Analysis, error) {
	return analyse(c, ws, true)
}

func analyse(c *call.Call, ws *workspace.Workspace, brief bool) (*Analysis, error) {
	a := &analyser{Analysis: &Analysis{Call: c, Workspace: ws, removals: map[shell.Place]int{}}, setting: setting{via: viaShell}}
	a.runner = shell.NewRunner(a)
	a.runner.Brief = brief
	if c.Tool != call.Shell {
		a.tool()
		return a.Analysis, nil
	}
	err := a.runner.Run(c.Command, a.startDir())
	a.Unparsed = a.runner.Unparsed()
	return a.Analysis, err
}
