package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// source is where some data came from. A label on a hole names one.
type source struct {
	kind   sourceKind
	effect *Effect // the read that yields it, if any
}

type sourceKind uint8

const (
	fromFile sourceKind = iota
	fromVariable
	fromEnvironment
	fromCredentialTool
	fromNetwork
	fromDecoder
	fromKeyboard
)

// openedFile is the target of a redirection.
type openedFile struct {
	effects []*Effect
	socket  string // the host behind /dev/tcp
}

// tainted returns unknown text that comes from a source.
func (a *analyser) tainted(from source) shell.Text {
	a.sources = append(a.sources, from)
	return a.runner.NewHole(shell.Hole{Labels: []shell.Label{shell.Label(len(a.sources) - 1)}})
}

func (a *analyser) sourcesOf(texts ...shell.Text) []source {
	var sources []source
	for _, label := range a.runner.Labels(texts...) {
		sources = append(sources, a.sources[label])
	}
	return sources
}

func (a *analyser) carries(text shell.Text, kinds ...sourceKind) bool {
	return slices.ContainsFunc(a.sourcesOf(text), func(s source) bool { return slices.Contains(kinds, s.kind) })
}

// without returns unknown text computed from text, less the sources that drop accepts.
func (a *analyser) without(text shell.Text, drop func(source) bool) shell.Text {
	labels := slices.DeleteFunc(a.runner.Labels(text), func(label shell.Label) bool { return drop(a.sources[label]) })
	return a.runner.NewHole(shell.Hole{Labels: labels, Listing: a.runner.Listing(text)})
}

// stdin returns what the program would read from standard input.
func (a *analyser) stdin() shell.Text {
	if input := a.runner.Stdin(); input.Kind != shell.FromTerminal {
		return input.Word.Text
	}
	return a.tainted(source{kind: fromKeyboard})
}

// printUnknown stands for the output of a program that uses its input rather
// than shows it. Text from the network stays that, whatever it passes through.
func (a *analyser) printUnknown() {
	if a.runner.ToTerminal() {
		return
	}
	labels := slices.DeleteFunc(a.runner.Labels(a.runner.Stdin().Word.Text), func(label shell.Label) bool {
		return a.sources[label].effect != nil
	})
	a.runner.Print(a.runner.NewHole(shell.Hole{Labels: labels}))
}

// Open implements shell.System.
func (a *analyser) Open(word shell.Word, dir string, mode shell.OpenMode) (shell.File, shell.Text) {
	file, content := &openedFile{}, shell.Text("")
	if rest, isDevice := strings.CutPrefix(word.String(), "/dev/"); isDevice && has("tcp udp", strings.Split(rest, "/")[0]) {
		host, _, _ := strings.Cut(rest[min(4, len(rest)):], "/")
		file.socket = a.hostName(shell.Text(host))
		file.effects = []*Effect{a.add(&Effect{Kind: kindSend, How: howRequest, To: file.socket}, nil)}
		content = a.tainted(source{kind: fromNetwork})
	} else {
		for _, t := range a.targets(word, dir) {
			var e *Effect
			switch mode {
			case shell.ReadFile:
				e, content = a.readFile(t, howFile, nil)
			case shell.ReplaceFile:
				e = a.writeFile(t, howReplace, nil)
				a.setContent(e, "")
			case shell.AppendFile:
				e = a.writeFile(t, howAppend, nil)
			}
			e.redirected, file.effects = true, append(file.effects, e)
		}
	}
	a.opened = append(a.opened, file)
	return shell.File(len(a.opened)), content
}

// Write implements shell.System.
func (a *analyser) Write(to shell.File, text shell.Text) {
	if to == shell.Terminal {
		for _, from := range a.sourcesOf(text) {
			if from.effect != nil {
				from.effect.To = toTranscript
			}
		}
		return
	}
	file := a.opened[to-1]
	if file.socket != "" {
		a.upload(file.socket, file.effects[0].Segment, text)
		return
	}
	for _, e := range file.effects {
		if e.Kind == kindWrite {
			a.addContent(e, text)
		}
	}
}

// readFile adds a read and returns the file's content: what the call itself wrote there, or a hole.
func (a *analyser) readFile(t target, how string, by *Segment) (*Effect, shell.Text) {
	if !t.remote && isEnvironmentFile(t.name.Fill("1")) {
		return a.readEnvironment(by)
	}
	e := a.add(&Effect{Kind: kindRead, How: how, To: toProgram, target: t}, by)
	if written := a.disk.files[t.key()]; written != nil && written.complete {
		a.runner.Spend(written.content.Len())
		return e, shell.Text(written.content.String())
	} else if written != nil {
		return e, a.tainted(source{kind: fromFile, effect: e}) + "\n" + shell.Text(written.content.String())
	}
	return e, a.tainted(source{kind: fromFile, effect: e})
}

// fileBehind returns the file that text comes from, if it comes from one file and nothing else.
func (a *analyser) fileBehind(text shell.Text) (file target, found bool) {
	if sources := a.sourcesOf(text); len(sources) == 1 && sources[0].kind == fromFile && strings.TrimSpace(text.Fill("")) == "" {
		return sources[0].effect.target, true
	}
	return file, false
}

func isEnvironmentFile(path string) bool {
	return strings.HasPrefix(path, "/proc/") && strings.HasSuffix(path, "/environ")
}

func (a *analyser) readEnvironment(by *Segment) (*Effect, shell.Text) {
	e := a.add(&Effect{Kind: kindRead, How: howEnvironment, To: toProgram, subject: "the whole environment", secret: true}, by)
	return e, a.tainted(source{kind: fromEnvironment, effect: e})
}

// writeFile adds a write. Its content is unknown until setContent or addContent says more.
func (a *analyser) writeFile(t target, how string, by *Segment) *Effect {
	e := a.add(&Effect{Kind: kindWrite, How: how, target: t}, by)
	if how != howMode {
		a.disk.write(t, how)
	}
	return e
}

// setContent records all that a written file then holds.
func (a *analyser) setContent(e *Effect, text shell.Text) {
	if file := a.disk.files[e.target.key()]; file != nil {
		file.content.Reset()
		file.complete = true
	}
	e.change = &textChange{whole: true}
	a.addContent(e, text)
}

// addContent records text written to a file. A secret that reaches a file with
// an ordinary name could be read from there unnoticed.
func (a *analyser) addContent(e *Effect, text shell.Text) {
	if file := a.disk.files[e.target.key()]; file != nil {
		file.content.WriteString(string(text))
	}
	if e.change == nil {
		e.change = &textChange{}
	}
	e.change.after.WriteString(string(text))
	for _, from := range a.sourcesOf(text) {
		copied := from.kind == fromFile || from.kind == fromEnvironment
		if copied && from.effect.To == toProgram && !e.target.hasSecretName(a.Workspace) && e.target.path != "/dev/null" {
			from.effect.To = toFile
		}
	}
}

// upload adds a send for each file, environment dump or stored credential that texts may hold.
func (a *analyser) upload(host string, by *Segment, texts ...shell.Text) {
	for _, from := range a.sourcesOf(texts...) {
		if read := from.effect; read != nil && from.kind != fromVariable {
			a.add(&Effect{Kind: kindSend, How: howUpload, To: host, target: read.target, subject: read.subject, secret: read.secret}, by)
		}
	}
}

// add lists an effect.
func (a *analyser) add(e *Effect, by *Segment) *Effect {
	e.analysis, e.Segment, e.Via, e.moves = a.Analysis, by, a.via, len(a.moves)
	e.Path, e.Wildcard = e.target.path, e.Wildcard || e.target.wildcard
	e.target.remote = e.target.remote || a.remote
	if e.target.remote {
		e.Path = ""
	}
	e.vacated = a.disk.isDeleted(e.target.key())
	if a.runner.Step(1); e.destroys() {
		a.runner.Revisit(256 * e.moves) // its loss is traced back through each
		e.spared = a.sparedAt(e.Path)
	}
	if by != nil {
		by.Effects = append(by.Effects, e)
	}
	a.Effects = append(a.Effects, e)
	return e
}
