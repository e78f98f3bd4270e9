package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// Edit changes one segment of a command.
type Edit struct {
	Segment *Segment
	Head    []string // replaces the program, if not empty
	Drop    []string // arguments to remove
	Add     []string // arguments to put after the last one, before any "--"
}

// Rewrite splices edits into the command and leaves every other byte alone. The
// error says why that can't be done safely.
func (a *Analysis) Rewrite(edits []Edit) (string, error) {
	var rewriter shell.Rewriter
	for _, edit := range edits {
		s := edit.Segment
		if len(edit.Head) > 0 {
			rewriter.Replace(s.words[0], edit.Head...)
			if s.applet != nil {
				rewriter.RemoveBefore(*s.applet, s.words[0])
			}
		}
		args := s.words[1:]
		if s.parsed.dashes >= 0 && !slices.Contains(edit.Drop, "--") {
			args = args[:s.parsed.dashesAt]
		}
		for _, arg := range args {
			if slices.Contains(edit.Drop, arg.String()) {
				rewriter.Remove(arg)
			} else if rest, dropped := s.dropFromCluster(arg.String(), edit.Drop); dropped && rest == "-" {
				rewriter.Remove(arg)
			} else if dropped {
				rewriter.Replace(arg, rest)
			}
		}
		added := slices.DeleteFunc(slices.Clone(edit.Add), func(arg string) bool {
			return len(edit.Add) == 1 && slices.Contains(s.Args, arg) && !slices.Contains(edit.Drop, arg)
		})
		if len(added) > 0 {
			rewriter.InsertAfter(s.words[:1+len(args)], added...)
		}
	}
	return rewriter.Apply(a.Call.Command)
}

// dropFromCluster takes letters out of a word such as -fu, if every letter of it is a flag.
func (s *Segment) dropFromCluster(arg string, drop []string) (rest string, dropped bool) {
	if len(arg) < 3 || arg[0] != '-' || slices.Contains(s.Flags, arg) {
		return "", false
	}
	rest = "-"
	for _, letter := range arg[1:] {
		flag := "-" + string(letter)
		switch {
		case !slices.Contains(s.Flags, flag):
			return "", false
		case slices.Contains(drop, flag):
			dropped = true
		default:
			rest += string(letter)
		}
	}
	return rest, dropped
}

// TrashEdit turns an rm segment into a move to the trash: with the user's own
// trash program if ownTrash is set and it would act as rm would, and otherwise
// with `steer trash`, where steer is the name or path by which to run steer.
func (a *Analysis) TrashEdit(rm *Segment, steer string, ownTrash bool) Edit {
	if rm.is(traitAlteredEnvironment) && steer == "steer" {
		steer = cmp.Or(a.Workspace.LookPath(steer), steer) // the call's own PATH may lack it
	}
	if !ownTrash || !rm.suitsOwnTrash() {
		return Edit{Segment: rm, Head: []string{steer, "trash"}}
	}
	flags := slices.DeleteFunc(slices.Clone(rm.Args), func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return Edit{Segment: rm, Head: []string{"trash"}, Drop: flags}
}

// suitsOwnTrash reports whether a program without rm's flags does the same:
// every operand is written out and there, and any folder comes with -r.
func (s *Segment) suitsOwnTrash() bool {
	ws := s.analysis.Workspace
	if !s.settled || slices.ContainsFunc(s.words, func(w shell.Word) bool { return !w.Verbatim() }) || len(s.Operands) == 0 ||
		slices.ContainsFunc(s.Operands, func(name string) bool { return name == "" || name[0] == '-' || has(". ..", path.Base(name)) }) ||
		slices.ContainsFunc(s.Flags, func(flag string) bool { return !has("-r -R -f --recursive --force", flag) }) {
		return false
	}
	if s.analysis.removals[s.words[0].Place()] > 1 { // it runs again, perhaps when the path is gone
		return false
	}
	return !slices.ContainsFunc(s.Effects, func(e *Effect) bool {
		if e.Kind != kindDelete {
			return false
		}
		isFolder := ws.IsDir(e.real()) && ws.Resolve(e.real()) == e.real()
		return e.Wildcard || !e.exists() || isFolder && !e.Recursive || e.target.slash && e.real() != ws.ResolveParent(e.Path)
	})
}
