package glob

import (
	"math/rand/v2"
	"testing"
)

func expandAndMatch(pattern, text string) bool {
	before, choices, after, ok := firstBraces(pattern)
	for _, choice := range choices {
		if expandAndMatch(before+choice+after, text) {
			return true
		}
	}
	return !ok && matchFlat(pattern, text)
}

func TestHoldsLiteralsRulesOutNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, parts ...string) (s string) {
		for range random.IntN(most) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 200_000 {
		pattern := draw(9, "a", "b", "/", "*", "**/", "?", "{", ",", "}", "{a,b}", "[ab]", `\`)
		text := draw(5, "a", "b", "/", "a", "b", ",", "{", "}")
		if expandAndMatch(pattern, text) && !holdsLiterals(pattern, text) {
			t.Fatalf("%q matches %q", pattern, text)
		}
	}
}
