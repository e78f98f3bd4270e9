// Package secret finds and redacts credentials in text, in linear time.
//
// A finding blocks a push, so Find leaves out whatever is probably harmless. A
// needless redaction costs little, so Redact takes whatever might be secret.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Mark stands in for a redacted value.
const Mark = "[redacted]"

// Finding locates a credential without holding it.
type Finding struct {
	Kind       string // such as "GitHub token"
	Line       int    // from 1
	Start, End int    // byte offsets of the value

	// Certain is set for what its shape gives away: a provider's token, a private
	// key or a JWT. A password in a URL or a random-looking value is a guess.
	Certain bool
}

// Find returns the credentials in text, in order. It skips placeholders,
// documented example keys, and lines marked steer:allow or gitleaks:allow.
func Find(text string) []Finding {
	var kept []Finding
	line, lineEnd, allowed := 0, -1, false
	for _, f := range scan(text, false) {
		if f.Start > lineEnd {
			before := text[lineEnd+1 : f.Start]
			lineStart := lineEnd + 1 + strings.LastIndexByte(before, '\n') + 1
			line += 1 + strings.Count(before, "\n")
			lineEnd = f.Start + indexOrEnd(text[f.Start:], "\n")
			whole := text[lineStart:lineEnd]
			allowed = strings.Contains(whole, "steer:allow") || strings.Contains(whole, "gitleaks:allow")
		}
		if !allowed {
			f.Line = line
			kept = append(kept, f)
		}
	}
	return kept
}

// Redact replaces each credential in text by Mark. Beyond what Find reports, it
// takes any value given to a credential's name, flag or header, and it ignores
// allow comments. Variable references and quotes stay, so a command still reads.
func Redact(text string) string {
	found := scan(text, true)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, f := range found {
		out.WriteString(text[copied:f.Start])
		out.WriteString(Mark)
		copied = f.End
	}
	out.WriteString(text[copied:])
	return out.String()
}

// scanner makes one quick pass over a text for each family of credentials.
type scanner struct {
	text  string
	broad bool // for Redact: no benefit of the doubt
	found []Finding
}

func scan(text string, broad bool) []Finding {
	s := scanner{text: text, broad: broad}
	s.tokens()
	s.privateKeys()
	s.urls()
	s.assignments()
	if broad {
		s.arguments()
	}
	return merge(s.found)
}

func (s *scanner) add(kind string, start, end int, certain bool) {
	s.found = append(s.found, Finding{Kind: kind, Start: start, End: end, Certain: certain})
}

// merge sorts findings and joins those that overlap, under the surest kind.
func merge(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	merged := found[:0]
	for _, f := range found {
		if len(merged) == 0 || f.Start >= merged[len(merged)-1].End {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, f.End)
		if f.Certain && !last.Certain {
			last.Kind, last.Certain = f.Kind, true
		}
	}
	return merged
}

func indexOrEnd(s, sub string) int {
	if i := strings.Index(s, sub); i >= 0 {
		return i
	}
	return len(s)
}
