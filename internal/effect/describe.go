package effect

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/secret"
	"example.com/steer/internal/text"
)

const (
	maxNamed      = 5 // files or refs in one description
	minCredential = 8
)

// lineRange is the lines that a read shows. Last is 0 for the end of the file.
type lineRange struct{ first, last int }

// String is the segment as one line of shell text, and its wrappers. It may hold secrets.
func (s *Segment) String() string {
	words := []string{s.Head}
	for i, arg := range s.Args {
		if word := s.words[i+1]; word.Pattern == "" && word.Text.Known() {
			arg = text.ShellQuote(arg)
		}
		words = append(words, arg)
	}
	line := strings.Join(words, " ")
	for _, variable := range s.Env { // expansion parts a value from the name by which redaction knows it
		if name, value, _ := strings.Cut(variable, "="); len(value) >= minCredential && secret.IsCredentialName(name) {
			line = strings.ReplaceAll(line, value, secret.Mark)
		}
	}
	if len(s.Wrappers) > 0 {
		line += " (via " + strings.Join(s.Wrappers, ", ") + ")"
	}
	return line
}

// String says what the effect does, with whatever facts rules have asked of it:
// "deletes src: src/app.go has uncommitted changes". It fetches no new fact.
func (e *Effect) String() string {
	details := e.found
	if e.loss != nil && e.destroys() {
		details = append(e.describeLoss(e.loss.Loss), details...)
	}
	if len(details) > maxNamed {
		details = append(details[:maxNamed:maxNamed], "and "+strconv.Itoa(len(details)-maxNamed)+" more")
	}
	if len(details) == 0 {
		return e.action()
	}
	return e.action() + ": " + strings.Join(details, ", ")
}

func (e *Effect) describeLoss(loss call.Loss) []string {
	var details []string
	for _, ref := range loss.Refs {
		details = append(details, strings.TrimPrefix(ref.Name, "refs/heads/")+" "+ref.Why)
	}
	for _, file := range loss.Files {
		details = append(details, e.analysis.Workspace.Display(file.Path)+" "+file.Why)
	}
	return details
}

func (e *Effect) action() string {
	object := e.object()
	switch e.Kind {
	case kindRead:
		switch {
		case e.How == howSearch && e.To != toFile:
			return "searches " + object
		case e.To == toTranscript:
			return "shows " + object
		case e.To == toFile:
			return "copies " + object + " to an ordinary file"
		}
		return "reads " + object
	case kindWrite:
		return writeVerb(e.How) + " " + object
	case kindDelete:
		if e.How == howMove {
			return "moves " + object
		}
		return "deletes " + object
	case kindSend:
		if e.How == howRequest {
			return "contacts " + e.To
		}
		return "sends " + object + " to " + e.To
	}
	return e.subject
}

func writeVerb(how string) string {
	switch how {
	case howAppend:
		return "appends to"
	case howEdit:
		return "edits"
	case howCreate:
		return "creates"
	case howMode:
		return "changes the permissions of"
	}
	return "writes"
}

func (e *Effect) object() string {
	name := e.subject
	switch t := e.target; {
	case t.name == "":
	case t.remote:
		name = e.partialName() + " on another machine"
	case t.path == "":
		name = e.partialName() + ", which can't be worked out"
	case t.filter != nil:
		name = "what it finds in " + e.analysis.Workspace.Display(t.path)
	case t.emptied != "" && e.Kind == kindDelete:
		name = "everything in " + e.analysis.Workspace.Display(t.emptied)
	default:
		name = e.analysis.Workspace.Display(t.path)
	}
	return name
}

// ReadCall words the call of a read tool that shows the same lines as the effect.
func (e *Effect) ReadCall(tool string) string {
	file := e.Path
	if file == "" {
		file = e.partialName()
	}
	switch lines := e.lines; {
	case lines.first == 0:
		return fmt.Sprintf("%s %q", tool, file)
	case lines.last == 0:
		return fmt.Sprintf("%s %q with offset %d", tool, file, lines.first)
	}
	return fmt.Sprintf("%s %q with offset %d and limit %d", tool, file, e.lines.first, e.lines.last-e.lines.first+1)
}
