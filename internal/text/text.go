// Package text keeps other people's text harmless wherever steer writes it,
// and words steer's own.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes whatever could move the cursor, end the line or reorder
// text on a terminal: control characters, format characters and invalid UTF-8.
func Printable(s string) string { return escape(s, false) }

// PrintableLines is Printable, but keeps line feeds and tabs.
func PrintableLines(s string) string { return escape(s, true) }

func escape(s string, keepLayout bool) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		plain := ' ' <= r && r < 0x7f || keepLayout && (r == '\n' || r == '\t') ||
			size > 1 && unicode.IsGraphic(r)
		if !plain {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			out.WriteString(s[copied:i])
			out.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// Shorten cuts s to about limit bytes, on a character boundary, and marks the
// cut. Redact secrets first: half a token is no longer recognised.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// ShellQuote returns s as one word of a POSIX shell, quoted only if it must be.
func ShellQuote(s string) string {
	needsQuotes := s == "" || s[0] == '=' || strings.ContainsFunc(s, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune("_-./:=@%+,", r)
	})
	if !needsQuotes {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Count words a number of things: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// DidYouMean returns `; did you mean "x"?` for the known word nearest to a
// mistyped one, or "" if none is near.
func DidYouMean(word string, known []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, candidate := range known {
		if gap := len(candidate) - len(word); gap > bestDistance || -gap > bestDistance {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + strconv.Quote(best) + "?"
}

// distance counts the insertions, deletions and substitutions between a and b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
