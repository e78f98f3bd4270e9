package effect

import (
	"regexp"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// maxRegex bounds the patterns that are evaluated; a longer one may match anything.
const maxRegex = 200

// listing is a set of paths, or of branches, that a program prints.
type listing struct {
	targets []target
	lookUp  func() []target // finds the targets, if that takes git

	branches  func(name string) truth // set if it lists branches
	conflicts bool                    // it lists only unmerged files
}

// lineTest says whether a line of output is let through.
type lineTest func(line string) truth

// list returns unknown text that holds some of a listing's items.
func (a *analyser) list(items listing) shell.Text {
	a.listings = append(a.listings, items)
	return a.runner.NewHole(shell.Hole{Listing: len(a.listings)})
}

// listingIn returns the listing whose items text holds, or nil.
func (a *analyser) listingIn(text shell.Text) *listing {
	if id := a.runner.Listing(text); id > 0 {
		return &a.listings[id-1]
	}
	return nil
}

// isEmpty reports whether it is known, without git, to hold no path.
func (l *listing) isEmpty() bool { return l.branches == nil && l.lookUp == nil && len(l.targets) == 0 }

func (l *listing) paths() []target {
	if l.lookUp != nil {
		l.targets, l.lookUp = l.lookUp(), nil
	}
	return l.targets
}

// narrowed returns what is left of a listing after a filter such as grep.
func (l *listing) narrowed(passes lineTest) listing {
	all := *l
	if all.branches != nil {
		return listing{branches: func(name string) truth { return min(all.branches(name), max(passes(name), passes("  "+name))) }}
	}
	if all.isEmpty() {
		return all
	}
	return listing{conflicts: all.conflicts, lookUp: func() (kept []target) {
		for _, t := range all.paths() {
			if t.filter != nil {
				narrower := *t.filter
				narrower.lines = append(slices.Clip(narrower.lines), passes)
				t.filter = &narrower
			} else if t.printed != "" && !t.unmatched && passes(t.printed) == no {
				continue
			}
			kept = append(kept, t)
		}
		return kept
	}}
}

// grepTest is the test that grep puts to each line.
func grepTest(program, patterns string, args *arguments) lineTest {
	if args.has("-f --file -w --word-regexp -S --smart-case") || has("ag ack", program) || patterns == "" {
		return func(string) truth { return maybe }
	}
	alternatives := strings.Split(patterns, "\n")
	for i, pattern := range alternatives {
		switch {
		case program == "fgrep" || args.has("-F --fixed-strings"):
			alternatives[i] = regexp.QuoteMeta(pattern)
		case !has("egrep rg", program) && !args.has("-E --extended-regexp -P --perl-regexp"):
			alternatives[i] = swapEscapes(pattern, "(){}|+?")
		}
	}
	pattern := strings.Join(alternatives, "|")
	if args.has("-x --line-regexp") {
		pattern = "^(?:" + pattern + ")$"
	}
	if args.has("-i --ignore-case") {
		pattern = "(?i)" + pattern
	}
	matches := regexTest(pattern)
	if args.has("-v --invert-match") {
		return func(line string) truth { return yes - matches(line) }
	}
	return matches
}

// swapEscapes turns a basic regular expression, in which operators are special only after a backslash, into an extended one.
func swapEscapes(pattern, operators string) string {
	var swaps []string
	for _, c := range operators {
		swaps = append(swaps, `\`+string(c), string(c), string(c), `\`+string(c))
	}
	return strings.NewReplacer(append(swaps, `\\`, `\\`)...).Replace(pattern)
}

// regexTest compiles at first use, since most listings are never acted on.
func regexTest(pattern string) lineTest {
	var compiled *regexp.Regexp
	usable := len(pattern) <= maxRegex && shell.Text(pattern).Known() && !strings.Contains(pattern, `\<`) && !strings.Contains(pattern, `\>`)
	return func(line string) truth {
		if usable && compiled == nil {
			compiled, _ = regexp.Compile(pattern)
			usable = compiled != nil
		}
		if !usable {
			return maybe
		}
		return truthOf(compiled.MatchString(line))
	}
}
