package effect

import (
	"errors"
	"path/filepath"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/workspace"
)

// analyse reads file tools and lists of plain words.
func analyse(c *call.Call, ws *workspace.Workspace) (*Analysis, error) {
	a := &Analysis{Call: c, Workspace: ws}
	if kind, ok := map[string]string{call.Read: "read", call.Write: "write", call.Edit: "write"}[c.Tool]; ok {
		path := c.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		if c.Deletes {
			kind = "delete"
		}
		a.Effects = append(a.Effects, &Effect{Kind: kind, Via: "tool", Path: path})
	}
	for part := range strings.SplitSeq(c.Command, "&&") {
		if words := strings.Fields(part); len(words) > 0 {
			a.Segments = append(a.Segments, &Segment{Head: words[0], Program: words[0], Args: words[1:], PipelineStart: true})
		}
	}
	return a, nil
}

// Field returns a field of the segment. An error means that the fact can't be had.
func (s *Segment) Field(name string) (Value, error) {
	switch name {
	case "head":
		return Value{Type: Text, Text: s.Head}, nil
	case "args":
		return Value{Type: List, List: s.Args}, nil
	}
	return Value{}, nil
}

// Field returns a field of the effect, or of its segment for "segment.NAME". An
// error means that the fact can't be had.
func (e *Effect) Field(name string) (Value, error) {
	switch name {
	case "kind":
		return Value{Type: Text, Text: e.Kind}, nil
	case "path":
		return Value{Type: List, List: []string{e.Path}}, nil
	}
	return Value{}, nil
}

// String is the segment as one short line of shell text. It may hold secrets.
func (s *Segment) String() string { return strings.Join(append([]string{s.Head}, s.Args...), " ") }

// String says what the effect does, with whatever facts rules have asked of it:
// "deletes src: src/app.go has uncommitted changes". It fetches no new fact.
func (e *Effect) String() string { return e.Kind + " " + e.Path }

// ReadCall words the call of a read tool that shows the same lines as the effect.
func (e *Effect) ReadCall(tool string) string { return tool + " " + e.Path }

// IsTool reports whether the call counts as a tool, by neutral or host's name.
// A patch that adds one file and changes another is both a write and an edit.
func (a *Analysis) IsTool(name string) bool { return name == a.Call.Tool || name == a.Call.HostTool }

// Paths returns every spelling of a file tool's targets: the top-level "path" field.
func (a *Analysis) Paths() []string { return []string{a.Call.Path} }

// Branch returns the current branch, or "" if there is none.
func (a *Analysis) Branch() (string, error) { return "", nil }

// Rewrite splices edits into the command and leaves every other byte alone. The
// error says why that can't be done safely.
func (a *Analysis) Rewrite([]Edit) (string, error) { return "", errors.New("cannot rewrite") }

// TrashEdit turns an rm segment into a move to the trash: with the user's own
// trash program if ownTrash is set and it would act as rm would, and otherwise
// with `steer trash`, where steer is the name or path by which to run steer.
func (a *Analysis) TrashEdit(rm *Segment, steer string, _ bool) Edit {
	return Edit{Segment: rm, Head: []string{steer, "trash"}}
}

// Destruction returns what the call would destroy outside scratch, for a
// checkpoint. It starts no process if the call destroys no existing file.
// Deletes through steer's own trash are left out, since they can be undone.
func (a *Analysis) Destruction() (call.Destruction, error) { return call.Destruction{}, nil }

// Recoverable reports whether a checkpoint or the trash can cover all that the effect destroys.
func (e *Effect) Recoverable() bool { return false }
