package text

import (
	"encoding/json"
	"strings"
)

// JSON writes a value on one line, with shell operators such as && left readable.
func JSON[T any](value T) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}
