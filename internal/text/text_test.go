package text

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("é\x1b[2J\n\u202e\xff"), `é\x1b[2J\n\u202e\xff`},
		{PrintableLines("a\n\tb\r"), "a\n\tb\\r"},
		{Shorten("aéb", 2), "a…"},
		{ShellQuote("a/b.c"), "a/b.c"},
		{ShellQuote("it's $x"), `'it'\''s $x'`},
		{ShellQuote(""), "''"},
		{Count(1, "file") + ", " + Count(0, "file"), "1 file, 0 files"},
		{DidYouMean("anyof", []string{"none_of", "any_of"}), `; did you mean "any_of"?`},
		{DidYouMean("zebra", []string{"none_of", "any_of"}), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
