package shell

import "strings"

// Word is one argument. Wildcards are left for the System to expand.
type Word struct {
	Text Text

	// Pattern is set if the word has unquoted wildcards. It is Text with
	// every other special character escaped by a backslash.
	Pattern string

	Matched bool // it came from a wildcard that was already expanded

	origin *origin
}

// origin is where a word was written.
type origin struct {
	source     *source
	start, end int
	vanished   int     // the end of the words right after it that expanded to nothing
	verbatim   bool    // it is the only word made there, and holds no expansion
	pieces     []piece // the parts of its text that were written out
}

// piece maps a run of a word's text to the bytes that spell it.
type piece struct {
	at, size   int
	start, end int
	quoting    quoting
}

type quoting uint8

const (
	unquoted quoting = iota
	singleQuoted
	doubleQuoted
	dollarQuoted
	plainHeredoc
	quotedHeredoc
)

// source is one text that is parsed: the call's command, or a script within it.
type source struct {
	text   string
	top    bool
	parent *origin // the word that holds it; nil if it isn't written in the command
}

func nestedSource(script Word) *source {
	return &source{text: string(script.Text), parent: script.origin}
}

// Plain returns a word that is written nowhere.
func Plain(s string) Word { return Word{Text: Text(s)} }

// String is the word's text, with holes in their in-band form.
func (w Word) String() string { return string(w.Text) }

// Verbatim reports whether the word is written out in full, so that it is the
// same each time its command runs.
func (w Word) Verbatim() bool { return w.origin != nil && w.origin.verbatim }

// Slice returns the word from a byte offset on, as for the value in --flag=value.
func (w Word) Slice(from int) Word {
	rest := Word{Text: w.Text[from:], Matched: w.Matched}
	if w.origin != nil {
		rest.origin = &origin{source: w.origin.source, start: w.origin.start, end: w.origin.end}
		for _, p := range w.origin.pieces {
			if p, overlaps := p.clip(from, len(w.Text)); overlaps {
				p.at -= from
				rest.origin.pieces = append(rest.origin.pieces, p)
			}
		}
	}
	return rest
}

// Join makes one word of several, with spaces between, as eval and ssh do.
func Join(words []Word) Word {
	if len(words) == 1 {
		return words[0]
	}
	var text strings.Builder
	joined := &origin{}
	for i, word := range words {
		if i > 0 {
			if before := words[i-1].origin; word.follows(before) && before.source == joined.source {
				joined.pieces = append(joined.pieces, piece{at: text.Len(), size: 1, start: before.end, end: word.origin.start})
			}
			text.WriteByte(' ')
		}
		if own := word.origin; own != nil && (joined.source == nil || joined.source == own.source) {
			joined.source = own.source
			for _, p := range own.pieces {
				p.at += text.Len()
				joined.pieces = append(joined.pieces, p)
			}
		}
		text.WriteString(string(word.Text))
	}
	if joined.source == nil {
		joined = nil
	}
	return Word{Text: Text(text.String()), origin: joined}
}

// follows reports whether only blanks lie between before and w.
func (w Word) follows(before *origin) bool {
	own := w.origin
	return own != nil && before != nil && own.source == before.source && before.end < own.start &&
		own.start <= len(own.source.text) && strings.Trim(own.source.text[before.end:own.start], " \t") == ""
}

// Texts returns the text of each word.
func Texts(words []Word) []Text {
	texts := make([]Text, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Place is equal for words that were made from the same written word.
type Place struct {
	source *source
	start  int
}

// Place returns where the word was written; the zero Place if nowhere.
func (w Word) Place() Place {
	if w.origin == nil {
		return Place{}
	}
	return Place{w.origin.source, w.origin.start}
}

// ReplaceAll returns the word with another in place of each placeholder, as xargs -I does.
func (w Word) ReplaceAll(placeholder string, with Word) Word {
	changed := Word{Text: Text(strings.ReplaceAll(w.String(), placeholder, with.String())), Matched: with.Matched}
	if w.origin == nil || w.Text == Text(placeholder) {
		return changed
	}
	changed.origin = &origin{source: w.origin.source, start: w.origin.start, end: w.origin.end}
	from, shift := 0, 0
	for _, kept := range strings.SplitN(w.String(), placeholder, MaxNesting) {
		for _, p := range w.origin.pieces {
			if p, overlaps := p.clip(from, from+len(kept)); overlaps && !strings.Contains(kept, placeholder) {
				p.at += shift
				changed.origin.pieces = append(changed.origin.pieces, p)
			}
		}
		from, shift = from+len(kept)+len(placeholder), shift+len(with.Text)-len(placeholder)
	}
	return changed
}

// clip returns the part of a piece within a range of its word's text.
func (p piece) clip(from, to int) (part piece, overlaps bool) {
	from, to = max(from, p.at), min(to, p.at+p.size)
	return piece{from, to - from, p.start + from - p.at, p.end - (p.at + p.size - to), p.quoting}, from < to
}

// withoutIndents takes the tabs off the start of each line, as <<- does.
func (w Word) withoutIndents() Word {
	var text strings.Builder
	kept, pieces, end := &origin{source: w.origin.source}, w.origin.pieces, 0
	for line := range strings.Lines(w.String()) {
		rest := strings.TrimLeft(line, "\t")
		end += len(line)
		start := end - len(rest)
		for len(pieces) > 0 && pieces[0].at < end {
			if p, overlaps := pieces[0].clip(start, end); overlaps {
				p.at += text.Len() - start
				kept.pieces = append(kept.pieces, p)
			}
			if pieces[0].at+pieces[0].size > end {
				break
			}
			pieces = pieces[1:]
		}
		text.WriteString(rest)
	}
	return Word{Text: Text(text.String()), origin: kept}
}
