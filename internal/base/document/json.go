package document

import (
	"bytes"
	"encoding/json"
)

// JSON returns a value as indented JSON that people can read: "<" and ">" stay as they are.
func JSON[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
