// Package effect works out what a call would do: which programs it runs, and
// what they read, write, delete and send.
package effect

import (
	"example.com/steer/internal/call"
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
}

// Edit changes one segment of a command.
type Edit struct {
	Segment *Segment
	Head    []string // replaces the program, if not empty
	Drop    []string // arguments to remove
	Add     []string // arguments to put after the last one, before any "--"
}

// Analyse works out what c would do, without running anything. The error is a
// *call.LimitError.
func Analyse(c *call.Call, ws *workspace.Workspace) (*Analysis, error) {
	return analyse(c, ws)
}
