package text

import (
	"net/url"
	"testing"
)

func TestPathsAgreeWithNetURL(t *testing.T) {
	for b := range 256 {
		path := "/a " + string([]byte{byte(b)}) + "41/é"
		if got, err := url.PathUnescape(EncodePath(path)); got != path || err != nil {
			t.Errorf("net/url reads %q as %q, %v", EncodePath(path), got, err)
		}
		if got, ok := DecodePath((&url.URL{Path: path}).EscapedPath()); got != path || !ok {
			t.Errorf("net/url's spelling of %q is read as %q, %t", path, got, ok)
		}
	}
}

func TestDecodePathKeepsAStrayPercent(t *testing.T) {
	for encoded, want := range map[string]string{"100%": "100%", "%4": "%4", "%zz%20": "%zz ", "%%41": "%A"} {
		if got, ok := DecodePath(encoded); got != want || ok {
			t.Errorf("DecodePath(%q) = %q, %t; want %q, false", encoded, got, ok, want)
		}
	}
}
