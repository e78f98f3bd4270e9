package secret

// charset is a set of ASCII characters, one bit each.
type charset [2]uint64

// 128-bit masks, from which the sets are worked out at compile time.
const (
	digitBits  = (1<<10 - 1) << '0'
	upperBits  = (1<<26 - 1) << 'A'
	lowerBits  = (1<<26 - 1) << 'a'
	hexBits    = digitBits | (1<<6-1)<<'A' | (1<<6-1)<<'a'
	alnumBits  = digitBits | upperBits | lowerBits
	wordBits   = alnumBits | 1<<'_' | 1<<'-'
	dottedBits = wordBits | 1<<'.'
	base64Bits = alnumBits | 1<<'+' | 1<<'/' | 1<<'='
	tokenBits  = dottedBits | base64Bits
	blankBits  = 1<<' ' | 1<<'\t'
	quoteBits  = 1<<'"' | 1<<'\'' | 1<<'`'
	shownBits  = (1<<94 - 1) << '!'
	bareBits   = shownBits &^ (quoteBits | 1<<';' | 1<<'&' | 1<<'|' | 1<<'<' | 1<<'>' | 1<<'(' | 1<<')' | 1<<'\\')
	userBits   = shownBits &^ (quoteBits | 1<<'/' | 1<<'\\')
	low        = 1<<64 - 1
)

var (
	digits     = charset{digitBits & low, 0}
	uppers     = charset{0, upperBits >> 64}
	lowers     = charset{0, lowerBits >> 64}
	hexDigits  = charset{hexBits & low, hexBits >> 64}
	upperAlnum = charset{digitBits & low, upperBits >> 64}
	alnum      = charset{alnumBits & low, alnumBits >> 64}
	wordChars  = charset{wordBits & low, wordBits >> 64}
	dotted     = charset{dottedBits & low, dottedBits >> 64}
	base64     = charset{base64Bits & low, base64Bits >> 64}
	tokenChars = charset{tokenBits & low, tokenBits >> 64}
	blanks     = charset{blankBits & low, 0}
	quotes     = charset{quoteBits & low, quoteBits >> 64}
	shown      = charset{shownBits & low, shownBits >> 64} // printable, and no space
	bareChars  = charset{bareBits & low, bareBits >> 64}   // what an unquoted value may hold
	authority  = charset{userBits & low, userBits >> 64}   // a URL between "://" and its path
)

func (c *charset) has(b byte) bool { return b < 128 && c[b>>6&1]>>(b&63)&1 != 0 }

// at reports whether s has a member of the set at i, which may be out of range.
func (c *charset) at(s string, i int) bool { return uint(i) < uint(len(s)) && c.has(s[i]) }

// skip returns the end of the run of members that starts at i.
func (c *charset) skip(s string, i int) int {
	for i < len(s) && c.has(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends before i.
func (c *charset) skipBack(s string, i int) int {
	for i > 0 && c.has(s[i-1]) {
		i--
	}
	return i
}

func (c *charset) all(s string) bool { return c.skip(s, 0) == len(s) }

func (c *charset) count(s string) (n int) {
	for i := range len(s) {
		if c.has(s[i]) {
			n++
		}
	}
	return n
}
