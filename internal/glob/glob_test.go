package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"gen/*", "gen/a/b.go", true},
		{"gen/*", "src/gen/a.go", false},
		{"**/package.json", "package.json", true},
		{"**/package.json", "web/app/package.json", true},
		{"**/package.json", "mypackage.json", false},
		{"a/**/b", "a/b", true},
		{"a/**/b", "a/x/y/b", true},
		{"*.{yml,yaml}", "ci.yaml", true},
		{"{a,b{c,d}}x", "bdx", true},
		{"{a,b{c,d}}x", "bx", false},
		{"f?o", "féo", true},
		{"[a-c]x", "bx", true},
		{"[!a-c]x", "bx", false},
		{"[]]", "]", true},
		{`\*`, "*", true},
		{`\*`, "a", false},
		{"*", "", true},
		{"", "a", false},
		{"*a*b", "aaaaaaaaac", false},
	} {
		if got := Match(c.pattern, c.text); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.text, got)
		}
	}
}

func TestCheck(t *testing.T) {
	for pattern, valid := range map[string]bool{
		"a/{b,c}/[x-z]*": true, `\[`: true, "[ab": false, "{a,b": false, `a\`: false,
		"{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}": false,
	} {
		if err := Check(pattern); (err == nil) != valid {
			t.Errorf("Check(%q) = %v", pattern, err)
		}
	}
}
