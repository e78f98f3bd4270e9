package shell

import (
	"slices"
	"strconv"
	"strings"
)

// Text is a string in which holes stand for the parts that can't be known. A
// hole is written in-band, so it survives joining, quoting and a nested shell.
type Text string

// Unicode sets these two aside for a program's own use.
const (
	holeOpen  = "\ufdd0"
	holeClose = "\ufdd1"
)

// Label is the System's own number for where some data came from.
type Label int

// Hole is a piece of text that can't be known.
type Hole struct {
	Source string  // how it was written, for display
	Labels []Label // the data that it may hold

	// Listing, if not zero, is the System's number for a set of paths; the
	// hole holds some of them and nothing else.
	Listing int
}

// Literal returns outside text as Text, so that it can't pose as a hole.
func Literal(s string) Text {
	return Text(strings.ReplaceAll(s, holeOpen, "\ufffd")) // the same length, so offsets hold
}

// Known reports whether t has no hole.
func (t Text) Known() bool { return !strings.Contains(string(t), holeOpen) }

// Prefix returns what comes before the first hole.
func (t Text) Prefix() string {
	prefix, _, _ := strings.Cut(string(t), holeOpen)
	return prefix
}

// Fill returns t with filler in place of each hole.
func (t Text) Fill(filler string) string {
	return t.replaceHoles(func(int) string { return filler })
}

func (t Text) replaceHoles(replacement func(index int) string) string {
	if t.Known() {
		return string(t)
	}
	var out strings.Builder
	for rest := string(t); ; {
		before, after, found := strings.Cut(rest, holeOpen)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		rest = strings.TrimLeft(after, "0123456789")
		index, err := strconv.Atoi(after[:len(after)-len(rest)])
		if err != nil {
			index = -1
		}
		rest = strings.TrimPrefix(rest, holeClose)
		out.WriteString(replacement(index))
	}
}

// NewHole returns the text of a new hole.
func (r *Runner) NewHole(hole Hole) Text {
	r.holes = append(r.holes, hole)
	return Text(holeOpen + strconv.Itoa(len(r.holes)-1) + holeClose)
}

// Derive returns a hole for something computed from texts: it keeps their labels.
func (r *Runner) Derive(source string, texts ...Text) Text {
	return r.NewHole(Hole{Source: source, Labels: r.Labels(texts...)})
}

// Subset returns a hole for some of the lines or words of t.
func (r *Runner) Subset(source string, t Text) Text {
	return r.NewHole(Hole{Source: source, Labels: r.Labels(t), Listing: r.Listing(t)})
}

func (r *Runner) hole(index int) Hole {
	if index < 0 || index >= len(r.holes) {
		return Hole{}
	}
	return r.holes[index]
}

// Show returns t with each hole as it was written.
func (r *Runner) Show(t Text) string {
	return t.replaceHoles(func(index int) string {
		if source := r.hole(index).Source; source != "" {
			return Text(source).Fill("…")
		}
		return "…"
	})
}

// Labels returns the labels of every hole in texts.
func (r *Runner) Labels(texts ...Text) []Label {
	var labels []Label
	for _, t := range texts {
		t.replaceHoles(func(index int) string {
			if own := r.hole(index).Labels; r.Spend(8 * len(own)) {
				labels = append(labels, own...)
			}
			return ""
		})
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Listing returns the listing of t, if t is one hole and nothing more.
func (r *Runner) Listing(t Text) int {
	listing, holes := 0, 0
	rest := t.replaceHoles(func(index int) string {
		listing, holes = r.hole(index).Listing, holes+1
		return ""
	})
	if holes != 1 || strings.TrimSpace(rest) != "" {
		return 0
	}
	return listing
}
