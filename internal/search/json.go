package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// JSON returns the keys and values of a JSON document as people read them, so that "caf\u00e9" is found as café.
func JSON(document []byte) string {
	if !bytes.ContainsRune(document, '\\') {
		return string(document)
	}
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		if token == nil {
			token = "null"
		}
		fmt.Fprint(&text, token, " ")
	}
}
