package templates

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"andon/internal/limit"
	"andon/internal/text"
)

// payloadLine returns the start of a payload as one line, with the spaces at which it can wrap.
func payloadLine(payload json.RawMessage) string {
	var spaced bytes.Buffer
	if err := json.Indent(&spaced, payload, "", ""); err != nil {
		return shortLine(string(payload))
	}
	// JSON has no line break inside a string, so these are all between its tokens.
	return shortLine(tightBrackets.Replace(decodeEscapes(text.Truncate(spaced.String(), 2000))))
}

var tightBrackets = strings.NewReplacer("{\n", "{", "[\n", "[", "\n}", "}", "\n]", "]")

// maxPreviewChars is how much of a payload any page but the event's own shows.
const maxPreviewChars = 4000

// formatPayload returns the start of a payload.
func formatPayload(payload json.RawMessage) string {
	return text.Truncate(wholePayload(payload), maxPreviewChars)
}

// wholePayload indents a payload, unless it is nested so deeply that it would then be mostly spaces.
func wholePayload(payload json.RawMessage) string {
	const maxIndented = 4 * int(limit.Body)
	var indented bytes.Buffer
	if err := json.Indent(&indented, payload, "", "  "); err != nil || indented.Len() > maxIndented {
		return text.Verbatim(decodeEscapes(string(payload)))
	}
	return text.Verbatim(decodeEscapes(indented.String()))
}

// escapes also matches an escaped backslash, so that the text after one is not taken for an escape.
var escapes = regexp.MustCompile(`\\\\|(\\u[[:xdigit:]]{4})+`)

// decodeEscapes writes "\u652f\u4ed8" as "支付", where that is the same JSON. Many programs escape all but ASCII.
func decodeEscapes(document string) string {
	mustStayEscaped := func(r rune) bool {
		return r == '"' || r == '\\' || r == utf8.RuneError || !unicode.IsGraphic(r)
	}
	return escapes.ReplaceAllStringFunc(document, func(escaped string) string {
		var decoded string
		if json.Unmarshal([]byte(`"`+escaped+`"`), &decoded) != nil || strings.ContainsFunc(decoded, mustStayEscaped) {
			return escaped
		}
		return decoded
	})
}
