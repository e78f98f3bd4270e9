package effect

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// analyser is the world outside the shell, while one call is followed.
type analyser struct {
	*Analysis
	setting

	sources  []source      // by shell.Label
	opened   []*openedFile // by shell.File, from 1
	listings []listing     // by shell.Hole.Listing, from 1

	disk        overlay
	repos       map[string]*repoState
	tested      []existenceTest
	opaque      bool            // a program has run whose effects aren't listed
	unpacked    bool            // and it may have made any folder
	mentioned   map[string]bool // the names that such programs were given
	tracing     bool            // set -x
	dotglob     bool
	scripts     []activeScript
	temps       int
	gitSettings []shell.Word // "key=value", set earlier in the call
	kubeContext string       // chosen earlier in the call
	applet      applet
	variables   map[string]shell.Text
	grammars    map[string]*grammar
}

// setting is where the current command runs.
type setting struct {
	remote   bool // on another machine or in a container
	scripted bool // in a script file
	via      string

	emptyEnvironment bool // under env -i
}

// invocation is one program being worked out.
type invocation struct {
	*analyser
	*Segment
	cmd  *shell.Command
	args *arguments

	gitGlobals arguments
	gitScript  string // the shell text of an alias
}

// remoteHome stands for the home folder on another machine.
const remoteHome = "/home/~"

func (a *analyser) startDir() string {
	if filepath.IsAbs(a.Call.Dir) {
		return filepath.ToSlash(filepath.Clean(a.Call.Dir))
	}
	base := a.Call.Start
	if base == "" {
		base = a.Workspace.Root
	}
	return filepath.ToSlash(filepath.Join(base, a.Call.Dir))
}

// within runs f in another setting.
func (a *analyser) within(change func(*setting), f func()) {
	outer := a.setting
	change(&a.setting)
	f()
	a.setting = outer
}

// Run implements shell.System.
func (a *analyser) Run(cmd *shell.Command) shell.Status {
	status := shell.MayFail
	a.runner.Nest(func() {
		if cmd.Words[0].Pattern != "" {
			if matches := a.Glob(cmd.Words[0], cmd.Dir); len(matches) > 0 {
				cmd = withWords(cmd, append([]shell.Word{shell.Plain(matches[0])}, cmd.Words[1:]...))
			}
		}
		if a.runner.Step(1) && !a.unwrap(cmd) {
			status = a.record(cmd).run()
		}
	})
	return status
}

// withWords returns a command like cmd but for its words.
func withWords(cmd *shell.Command, words []shell.Word) *shell.Command {
	changed := *cmd
	changed.Words = words
	return &changed
}

// under returns a copy of cmd with one more wrapper, as the setting of what that wrapper runs.
func under(cmd *shell.Command, wrapper string) *shell.Command {
	inner := *cmd
	inner.Wrappers = append(slices.Clip(cmd.Wrappers), wrapper)
	return &inner
}

// headOf returns the name by which a program is known.
func (a *analyser) headOf(word shell.Word) string {
	name := word.String()
	if path.IsAbs(name) && a.Workspace.IsSteer(name) { // whatever its file is called
		return "steer"
	}
	name = path.Base(name)
	if !shell.Text(name).Known() {
		return a.runner.Show(word.Text)
	}
	if lower := strings.ToLower(name); lower != name && a.Workspace.FoldsCase() {
		name = lower
	}
	return strings.TrimSuffix(name, ".exe")
}

// family returns the name under which a program is in the tables: python for python3.12.
func family(head string) string {
	if base := strings.TrimRight(head, "0123456789."); base != head && has("python pypy perl ruby php node", base) {
		head = base
	}
	switch head {
	case "pypy", "ipython":
		return "python"
	case "nodejs":
		return "node"
	case "grm", "gcp", "gmv", "gfind", "gcat", "ghead", "gtail":
		return head[1:]
	}
	return head
}

// record adds the segment of a command.
func (a *analyser) record(cmd *shell.Command) *invocation {
	if n := len(a.tested); n > 0 && a.runner.Branches() <= a.tested[n-1].branches {
		a.tested[n-1].ifPresent = false // later branches depend on this command instead
	}
	head, words := a.headOf(cmd.Words[0]), cmd.Words
	s := &Segment{
		Head: head, Program: a.runner.Show(words[0].Text), Wrappers: cmd.Wrappers, Depth: cmd.Depth,
		PipelineStart: cmd.PipelineStart, analysis: a.Analysis, applet: a.takeApplet(cmd),
	}
	if !a.remote && shell.Text(cmd.Dir).Known() {
		s.Dir = cmd.Dir
	}
	in := &invocation{analyser: a, Segment: s, cmd: cmd, args: &s.parsed}
	if head == "git" || strings.HasPrefix(head, "git-") && has(gitCommands, head[4:]) {
		in.readGit()
	} else {
		s.words, s.parsed = words, a.parse(family(head), words[1:])
	}
	in.publish()
	s.settled = !a.opaque && !cmd.PathChanged
	if a.tracing {
		a.Write(shell.Terminal, shell.Join(cmd.Words).Text)
	}
	for _, file := range cmd.Files {
		for _, e := range a.opened[file-1].effects {
			if e.Segment == nil {
				e.Segment, s.Effects = s, append(s.Effects, e)
			}
		}
	}
	a.Segments = append(a.Segments, s)
	return in
}

// publish fills the fields that rules see.
func (in *invocation) publish() {
	s, show := in.Segment, in.runner.Show
	s.Args, s.Subcommand = in.showAll(s.words[1:]), in.args.subcommand
	s.Operands = in.showAll(in.args.operands)
	for _, o := range in.args.options {
		s.Flags = append(s.Flags, show(shell.Text(o.name)))
		if o.hasValue {
			s.Options = append(s.Options, o.name+"="+show(o.value.Text))
		}
	}
	for _, variable := range in.cmd.Env {
		s.Env = append(s.Env, variable.Name+"="+show(variable.Value))
	}
	s.Unknown = slices.ContainsFunc(in.cmd.Words, isUnknown)
	in.mark(traitRemote, in.remote)
	in.mark(traitScript, in.scripted)
	in.mark(traitInline, in.via != viaShell)
	in.mark(traitAlteredEnvironment, in.cmd.PathChanged)
	in.mark(traitForkBomb, in.cmd.ForkBomb)
	in.mark(traitHelp, in.asksForHelp())
	in.mark(traitDryRun, in.isDryRun())
	if program := in.cmd.Words[0].Text; !shell.Text(path.Base(string(program))).Known() {
		in.mark(traitUnknownProgram, true)
		in.mark(traitRunsDownload, in.carries(program, fromNetwork, fromDecoder))
		in.mark(traitWaitsForInput, in.carries(program, fromKeyboard))
	}
}

func (a *analyser) showAll(words []shell.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = a.runner.Show(word.Text)
	}
	return texts
}

func isUnknown(word shell.Word) bool { return !word.Text.Known() }

func (s *Segment) mark(trait string, holds bool) {
	if holds && !s.is(trait) {
		s.Traits = append(s.Traits, trait)
	}
}

func (s *Segment) is(trait string) bool { return slices.Contains(s.Traits, trait) }

func (in *invocation) asksForHelp() bool {
	if in.args.has("--help -help") || len(in.Subcommand) > 0 && in.Subcommand[0] == "help" {
		return true
	}
	// For many programs -h is a host or "human-readable", but never as the last word after a subcommand.
	return len(in.Subcommand) > 0 && in.Args[len(in.Args)-1] == "-h"
}

func (in *invocation) isDryRun() bool {
	dry := false
	for _, o := range in.args.options {
		if has("--dry-run --dryrun -dry-run --what-if --preview-only", o.name) {
			dry = !o.hasValue || o.value.Text.Known() && !has("false none 0 no", o.value.String())
		} else if o.name == "--no-dry-run" {
			dry = false
		}
	}
	return dry
}

// env returns a variable that the call exports to the program.
func (in *invocation) env(name string) (value shell.Text, set bool) {
	for _, variable := range in.cmd.Env {
		if variable.Name == name {
			return variable.Value, true
		}
	}
	return "", false
}

// run works out what the program does. Each family reports whether it knew the program.
func (in *invocation) run() shell.Status {
	name := family(in.Head)
	if in.args.has("--help") && in.grammarOf(name) != nil && !has("echo printf test [ find", name) || len(in.Args) == 1 && in.Args[0] == "--version" {
		in.printUnknown()
		return shell.MayFail
	}
	if in.runsScript() {
		return shell.MayFail
	}
	if status, known := in.inertProgram(name); known {
		return status
	}
	known := in.textProgram(name) || in.fileProgram(name) || in.interpreter(name) || in.credentialProgram(name)
	if !known {
		if name == "git" {
			in.git()
		} else if in.runsUnseen(); !in.networkProgram(name) {
			in.otherProgram(name)
		}
	}
	if has("mkdir mktemp touch rm", name) {
		return shell.Succeeds // all but always, and later commands are written as if they do
	}
	return shell.MayFail
}
