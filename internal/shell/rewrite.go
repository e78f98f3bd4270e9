package shell

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/steer/internal/text"
)

// Why a change can't be made.
var (
	errComputed   = errors.New("the word to change comes from a variable or a substitution")
	errElsewhere  = errors.New("the command to change is not written out in this call")
	errConflict   = errors.New("two rewrites change the same words")
	errBackquotes = errors.New("the new words can't be quoted inside backquotes")
)

// Rewriter collects changes to words, however deep they are nested, and makes
// them in the call's own text. The zero value is ready for use.
type Rewriter struct {
	splices []splice
	err     error
}

// splice replaces a range of a source.
type splice struct {
	start, end int
	text       string
}

// Replace puts words in place of one.
func (w *Rewriter) Replace(old Word, words ...string) {
	if w.check(old.Verbatim(), errComputed) {
		w.lift(old.origin.source, splice{old.origin.start, old.origin.end, quoteAll(words)})
	}
}

// Remove takes out a word, with the blanks before it.
func (w *Rewriter) Remove(old Word) {
	if w.check(old.Verbatim(), errComputed) {
		own := old.origin
		before := own.source.text[:min(own.start, len(own.source.text))]
		start := len(strings.TrimRight(before, " \t"))
		if start == 0 || before[start-1] == '\n' || before[start-1] == '\\' {
			start = own.start
		}
		w.lift(own.source, splice{start, own.end, ""})
	}
}

// RemoveBefore takes out a word that stands right before next, with the blanks between.
func (w *Rewriter) RemoveBefore(old, next Word) {
	if w.check(old.Verbatim() && next.follows(old.origin), errComputed) {
		w.lift(old.origin.source, splice{old.origin.start, next.origin.start, ""})
	}
}

// InsertAfter adds words after the last of anchors that is written in the text.
func (w *Rewriter) InsertAfter(anchors []Word, words ...string) {
	for _, anchor := range slices.Backward(anchors) {
		if own := anchor.origin; own != nil {
			at := max(own.end, own.vanished)
			w.lift(own.source, splice{at, at, " " + quoteAll(words)})
			return
		}
	}
	w.check(false, errElsewhere)
}

// Apply returns the command with every change made.
func (w *Rewriter) Apply(command string) (string, error) {
	slices.SortStableFunc(w.splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out strings.Builder
	made, copied := map[splice]bool{}, 0
	for _, s := range w.splices {
		if made[s] { // a loop reports its body again
			continue
		}
		made[s] = true
		w.check(!strings.ContainsAny(s.text, "`\\") || !strings.Contains(command[:min(s.start, len(command))], "`"), errBackquotes)
		if !w.check(s.start >= copied && s.start <= s.end && s.end <= len(command), errConflict) {
			break
		}
		out.WriteString(command[copied:s.start])
		out.WriteString(s.text)
		copied = s.end
	}
	if w.err != nil {
		return "", w.err
	}
	return out.String() + command[copied:], nil
}

func (w *Rewriter) check(ok bool, err error) bool {
	if !ok && w.err == nil {
		w.err = err
	}
	return ok
}

// lift carries a change outwards, from a nested script to the word that holds it.
func (w *Rewriter) lift(src *source, s splice) {
	if src.top {
		w.splices = append(w.splices, s)
		return
	}
	if !w.check(src.parent != nil, errElsewhere) {
		return
	}
	covered, placed := 0, false
	for _, p := range src.parent.pieces {
		from, to := max(s.start, p.at), min(s.end, p.at+p.size)
		// An insertion belongs to the piece that ends or holds it.
		if from > to || from == to && (s.start != s.end || placed || from == p.at) {
			continue
		}
		outer := splice{start: p.start + from - p.at, end: p.end - (p.at + p.size - to)}
		if from == to {
			outer.start = outer.end
		}
		if !placed {
			var quotable bool
			outer.text, quotable = requote(s.text, p.quoting)
			placed = w.check(quotable, errElsewhere)
		}
		covered += to - from
		w.lift(src.parent.source, outer)
	}
	w.check(placed && covered == s.end-s.start, errComputed)
}

// requote spells text so that it comes through one level of quoting unchanged.
func requote(s string, style quoting) (quoted string, ok bool) {
	if s == "" {
		return "", true
	}
	switch style {
	case singleQuoted:
		return strings.ReplaceAll(s, "'", `'\''`), true
	case doubleQuoted:
		return backslash(s, "$`\\\""), true
	case dollarQuoted:
		return backslash(s, `\'`), true
	case plainHeredoc:
		return backslash(s, "$`\\"), !strings.Contains(s, "\n")
	case quotedHeredoc:
		return s, !strings.Contains(s, "\n")
	}
	return text.ShellQuote(s), true
}

func backslash(s, special string) string {
	var out strings.Builder
	for i := range len(s) {
		if strings.IndexByte(special, s[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}
