package effect

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/workspace"
)

// maxPath is the longest path that a system call takes.
const maxPath = 4096

// target is a path that a program is given.
type target struct {
	path string     // absolute and clean; empty if it can't be known
	name shell.Text // as much as is known: absolute if its folder is, with holes

	remote    bool
	wildcard  bool
	unmatched bool    // a wildcard that matches nothing, so path is the pattern
	slash     bool    // it ends in a slash, so a final link is followed
	emptied   string  // the folder all of whose entries the wildcard names
	printed   string  // its line in a listing, if that is known
	filter    *filter // only the files below path that this accepts
}

func (t target) onDisk() bool { return t.path != "" && !t.remote }

// key identifies the file within one call.
func (t target) key() string {
	if t.remote && t.name != "" {
		return "remote:" + string(t.name)
	}
	return t.path
}

func (t target) child(name string) target {
	t.name = shell.Text(path.Join(string(t.name), name))
	if t.path != "" {
		t.path = path.Join(t.path, name)
	}
	t.slash, t.emptied, t.filter = false, "", nil
	return t
}

func (t target) base() string { return path.Base(string(t.name)) }

// hasSecretName judges a target by its name alone; a wildcard, by its literal parts.
func (t target) hasSecretName(ws *workspace.Workspace) bool {
	if t.filter != nil {
		return slices.ContainsFunc(t.filter.names(), func(pattern string) bool {
			return isSecretPattern(pattern) || strings.HasPrefix(pattern, ".e") && glob.Match(pattern, ".env")
		})
	}
	if t.onDisk() && !t.unmatched {
		return ws.IsSecret(t.path)
	}
	name := t.name.Fill("*")
	if below, inside := strings.CutPrefix(name, ws.Root+"/"); inside && ws.Root != ws.Home {
		name = below
	} else if below, inHome := strings.CutPrefix(name, ws.Home+"/"); inHome && ws.Home != "" {
		name = "~/" + below
	}
	return isSecretPattern(name)
}

func isSecretPattern(pattern string) bool {
	return workspace.SecretName(strings.ReplaceAll(pattern, "*", "")) ||
		workspace.SecretName(strings.ReplaceAll(pattern, "*", "x"))
}

// targets returns the paths that a word names, from a folder.
func (a *analyser) targets(word shell.Word, dir string) []target {
	if !a.runner.Step(0) {
		return nil
	}
	if targets := a.expand(word, dir); a.runner.Step(len(targets) / 2) {
		return targets
	}
	return nil
}

func (a *analyser) expand(word shell.Word, dir string) []target {
	if items := a.listingIn(shell.Text(strings.TrimPrefix(word.String(), "./"))); items != nil && items.branches == nil {
		return items.paths()
	}
	if word.Text == "" || len(word.Text) > maxPath {
		return nil
	}
	one := a.targetAt(word.Text, dir)
	one.wildcard = word.Pattern != "" || word.Matched
	if word.Pattern == "" {
		return []target{one}
	}
	if last := path.Base(word.Pattern); one.path != "" && (strings.Trim(last, "*") == "" || last == "*.*" && path.Dir(one.path) == "/") {
		one.emptied = path.Dir(one.path)
	}
	matches := a.Glob(word, dir)
	if len(matches) == 0 {
		one.unmatched = true
		return []target{one}
	}
	targets := make([]target, len(matches))
	for i, match := range matches {
		targets[i] = a.targetAt(shell.Literal(match), dir)
		targets[i].wildcard, targets[i].emptied = true, one.emptied
	}
	return targets
}

func (a *analyser) targetAt(name shell.Text, dir string) target {
	text := string(name)
	t := target{name: name, remote: a.remote}
	t.slash = strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/.")
	if !path.IsAbs(text) && !filepath.IsAbs(text) {
		if dir == "" || !name.Known() && name.Prefix() == "" {
			return t
		}
		text = dir + "/" + text
	}
	if t.name = shell.Text(text); !t.name.Known() {
		return t
	}
	if parent := strings.LastIndex(text+"/", "/../"); parent >= 0 && !a.remote {
		// After a symlink, ".." is the parent of where the link leads.
		if physical := a.Workspace.Resolve(text[:parent+3]); physical != a.Workspace.Resolve(path.Clean(text[:parent+3])) {
			text = physical + text[parent+3:]
		}
	}
	a.runner.Spend(len(text) * strings.Count(text, "/")) // each folder above it is looked at
	t.path = a.disk.throughLinks(path.Clean(text), t.slash)
	t.name = shell.Text(t.path)
	return t
}

func (in *invocation) targetsOf(words ...shell.Word) []target {
	var targets []target
	for _, word := range words {
		targets = append(targets, in.targets(word, in.cmd.Dir)...)
	}
	return targets
}

// Glob implements shell.System. Matches keep the form of the pattern, relative or absolute.
func (a *analyser) Glob(word shell.Word, dir string) []string {
	pattern, relative := word.Pattern, !path.IsAbs(word.Pattern)
	if pattern == "" || a.remote || isUnknown(word) || relative && (dir == "" || !shell.Text(dir).Known()) || len(pattern) > maxPath {
		return nil
	}
	if relative {
		pattern = escapeWildcards(dir) + "/" + pattern
	}
	matches, err := a.Workspace.Glob(pattern, a.dotglob)
	if limit, over := errors.AsType[*call.LimitError](err); over {
		a.runner.Refuse(limit.Limit)
	}
	for i, match := range matches {
		if relative {
			matches[i], _ = filepath.Rel(dir, match)
		}
		if strings.HasPrefix(word.Pattern, "./") {
			matches[i] = "./" + matches[i]
		}
		if strings.HasSuffix(pattern, "/") {
			matches[i] += "/"
		}
	}
	return matches
}

func escapeWildcards(name string) string {
	var out strings.Builder
	for i := range len(name) {
		if strings.IndexByte(`*?[{\`, name[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(name[i])
	}
	return out.String()
}
