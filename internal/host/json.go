package host

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"example.com/steer/internal/call"
	"example.com/steer/internal/text"
)

// maxDepth bounds the nesting of a payload. Going past it is a limit and not a
// bad payload, or an extra argument of nested lists would get a call through.
const maxDepth = 100

// object is a JSON object. Its accessors give the zero value for a key that is
// missing or of another type.
type object map[string]any

func (o object) text(keys ...string) string {
	for _, key := range keys {
		if s, ok := o[key].(string); ok && s != "" {
			return s
		}
	}
	return ""
}

func (o object) has(key string) bool {
	_, ok := o[key]
	return ok
}

func (o object) child(key string) object {
	value := o[key]
	if source, ok := value.(unread); ok {
		value, _ = parseJSON(string(source))
	}
	child, _ := value.(map[string]any)
	return child
}

func (o object) texts(key string) []string {
	list, _ := o[key].([]any)
	var texts []string
	for _, item := range list {
		if s, ok := item.(string); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// unread is the source of a tool's result, which is large and rarely needed.
type unread string

func isResult(key string) bool {
	return key == "tool_response" || key == "tool_result" || key == "toolResult" || key == "tool_output"
}

// marshal writes one line of JSON.
func marshal(value object) []byte {
	line, _ := text.JSON(value) // decoded JSON and TOML values always encode
	return []byte(line + "\n")
}

// toUTF8 undoes what Windows does to text: UTF-16, and byte-order marks, of
// which Cursor sometimes sends two.
func toUTF8(data []byte) string {
	source, isUTF16 := text.FromUTF16(data)
	if !isUTF16 {
		source = strings.ToValidUTF8(string(data), "\uFFFD")
	}
	return strings.TrimLeft(source, "\uFEFF")
}

// parseJSON gives what encoding/json gives for an `any` with UseNumber, but in
// one pass, with our own depth limit, and leaving a top-level result unread.
func parseJSON(source string) (any, error) {
	p := parser{source: source}
	value := p.value(0)
	if p.peek(); p.at < len(source) {
		p.fail()
	}
	return value, p.err
}

// maxValues bounds the time and memory of decoding: 32 MiB could hold millions.
const maxValues = 500_000

// parser jumps to the end of its source at the first error.
type parser struct {
	source string
	at     int
	values int
	err    error
}

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.source)
}

// fail quotes nothing, since the text could be a secret.
func (p *parser) fail() {
	if p.at >= len(p.source) {
		p.stop(errors.New("the JSON ends too early"))
	} else {
		p.stop(errors.New("invalid JSON at byte " + strconv.Itoa(p.at+1)))
	}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.source); p.at++ {
		if b := p.source[p.at]; b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return b
		}
	}
	return 0
}

func (p *parser) take(b byte) bool {
	found := p.peek() == b
	if found {
		p.at++
	}
	return found
}

func (p *parser) need(b byte) {
	if !p.take(b) {
		p.fail()
	}
}

func (p *parser) value(depth int) any {
	switch p.values++; {
	case p.values > maxValues:
		p.stop(&call.LimitError{Limit: "the payload has over 500,000 JSON values"})
		return nil
	case depth > maxDepth:
		p.stop(&call.LimitError{Limit: "the payload's nesting is over " + strconv.Itoa(maxDepth)})
		return nil
	case p.take('{'):
		return p.members(depth)
	case p.take('['):
		return p.items(depth)
	case p.peek() == '"':
		return p.text()
	}
	return p.word()
}

func (p *parser) members(depth int) map[string]any {
	members := map[string]any{}
	if p.take('}') {
		return members
	}
	for more := true; more; more = p.take(',') {
		key := p.text()
		p.need(':')
		if depth == 0 && isResult(key) {
			members[key] = p.skip()
		} else {
			members[key] = p.value(depth + 1)
		}
	}
	p.need('}')
	return members
}

func (p *parser) items(depth int) []any {
	items := []any{}
	if p.take(']') {
		return items
	}
	for more := true; more; more = p.take(',') {
		items = append(items, p.value(depth+1))
	}
	p.need(']')
	return items
}

func (p *parser) word() any {
	end := p.at
	for end < len(p.source) && strings.IndexByte(",]} \t\r\n", p.source[end]) < 0 {
		end++
	}
	var value any
	switch word := p.source[p.at:end]; {
	case word == "true", word == "false":
		value = word == "true"
	case word == "null":
	case json.Valid([]byte(word)):
		value = json.Number(word)
	default:
		p.fail()
		return nil
	}
	p.at = end
	return value
}

// quoted passes over a string and returns it with its quotes.
func (p *parser) quoted() string {
	p.need('"')
	for start := p.at - 1; p.err == nil; {
		length := strings.IndexByte(p.source[p.at:], '"')
		if length < 0 {
			p.at = len(p.source)
			p.fail()
			break
		}
		part := p.source[p.at : p.at+length]
		p.at += length + 1
		if backslashes := len(part) - len(strings.TrimRight(part, `\`)); backslashes%2 == 0 {
			return p.source[start:p.at]
		}
	}
	return `""`
}

func (p *parser) text() string {
	quoted := p.quoted()
	for i := range len(quoted) {
		if quoted[i] != '\\' && quoted[i] >= ' ' {
			continue
		}
		if unescaped, simple := unescapeSimply(quoted[1 : len(quoted)-1]); simple {
			return unescaped
		}
		var unescaped string
		if json.Unmarshal([]byte(quoted), &unescaped) != nil {
			p.at -= len(quoted)
			p.fail()
		}
		return unescaped
	}
	return quoted[1 : len(quoted)-1]
}

// unescapeSimply handles the one-letter escapes, which spares most commands encoding/json's start-up.
func unescapeSimply(s string) (unescaped string, simple bool) {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		b := s[i]
		if b == '\\' && i+1 < len(s) {
			i++
			letter := strings.IndexByte(`"\/bfnrt`, s[i])
			if letter < 0 {
				return "", false
			}
			b = "\"\\/\b\f\n\r\t"[letter]
		} else if b < ' ' || b == '\\' {
			return "", false
		}
		out = append(out, b)
	}
	return string(out), true
}

// skip passes over a value by its brackets alone.
func (p *parser) skip() unread {
	for start, open := p.at, 0; ; {
		switch b := p.peek(); {
		case b == 0:
			p.fail()
			return ""
		case b == '"':
			p.quoted()
		case open == 0 && (b == ',' || b == '}'):
			return unread(p.source[start:p.at])
		case b == '{' || b == '[':
			open++
			p.at++
		case b == '}' || b == ']':
			open--
			p.at++
		default:
			p.at++
		}
	}
}
