package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// A line ends in ,"sum":"…"}, the start of the hash of all that comes before.
// The chain alone could tell neither an edited line from a removed one, nor
// that the last line was edited.
const (
	sumKey    = `,"sum":"`
	sumDigits = 16
	sumSize   = len(sumKey) + sumDigits + len(`"}`)
)

// digest is a SHA-256 in hexadecimal.
type digest [2 * sha256.Size]byte

// hashLine hashes a line without its line feed.
func hashLine(line []byte) (d digest) {
	sum := sha256.Sum256(line)
	hex.Encode(d[:], sum[:])
	return d
}

func (d digest) String() string { return string(d[:]) }

// appendSum closes a line.
func appendSum(buf []byte) []byte {
	sum := hashLine(buf)
	buf = append(buf, sumKey...)
	buf = append(buf, sum[:sumDigits]...)
	return append(buf, `"}`...)
}

// cutSum splits a line that ends in a sum.
func cutSum(line []byte) (body, sum []byte, found bool) {
	at := len(line) - sumSize
	if at < 0 || !bytes.HasPrefix(line[at:], []byte(sumKey)) || !bytes.HasSuffix(line, []byte(`"}`)) {
		return nil, nil, false
	}
	return line[:at], line[at+len(sumKey):][:sumDigits], true
}

// lineHasher gets a line's sum and its hash from one pass, which is most of verify's time.
type lineHasher struct {
	state hash.Hash
	raw   [sha256.Size]byte
}

func (h *lineHasher) check(line []byte) (whole digest, summed, intact bool) {
	body, sum, summed := cutSum(line)
	h.state.Reset()
	start := h.add(body)
	return h.add(line[len(body):]), summed, summed && bytes.Equal(start[:sumDigits], sum)
}

func (h *lineHasher) add(text []byte) (d digest) {
	h.state.Write(text)
	hex.Encode(d[:], h.state.Sum(h.raw[:0]))
	return d
}
