package text

import (
	"bytes"
	"encoding/json"
	"io"
)

// WriteJSON writes a value as gild writes all its JSON: indented, with a line end, and with <, > and & as they are.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// JSON is WriteJSON for a value that is made of strings, whole numbers and flags, and so cannot fail.
func JSON(value any) []byte {
	var data bytes.Buffer
	if err := WriteJSON(&data, value); err != nil {
		panic(err)
	}
	return data.Bytes()
}
