package stream

import (
	"bytes"
	"encoding/json"
	"slices"
)

// ReplyLimit is how much of a reply is read. It also bounds the depth of a chain of causes.
const ReplyLimit = 64 << 10

// link is one error in a chain of causes.
type link struct {
	name, message string
}

// errorChain reads {"name", "message", "cause": {...}}, bare or under "error", outermost first.
// It reads token by token, so that a body which was cut short still gives the part that came.
func errorChain(body []byte) (chain []link) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.UseNumber()
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	chain = []link{{}}
	for open := []int{0}; len(open) > 0; {
		current := open[len(open)-1]
		key, err := decoder.Token()
		if key == json.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		var value json.Token
		if err == nil {
			value, err = decoder.Token()
		}
		words, isText := value.(string)
		switch {
		case err != nil:
			return chain
		case key == "name" && isText:
			chain[current].name = words
		case (key == "message" || key == "error") && isText:
			chain[current].message = words
		case (key == "cause" || key == "error") && value == json.Delim('{'):
			open, chain = append(open, len(chain)), append(chain, link{})
		case !skipRest(decoder, value):
			return chain
		}
	}
	return chain
}

// skipRest reads to the end of the value that starts with a token.
func skipRest(decoder *json.Decoder, token json.Token) bool {
	for depth := 0; ; {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			return true
		}
		var err error
		if token, err = decoder.Token(); err != nil {
			return false
		}
	}
}

// findNamed looks only at names: a message may quote anything.
func findNamed(chain []link, names []string) *link {
	if i := slices.IndexFunc(chain, func(l link) bool { return slices.Contains(names, l.name) }); i >= 0 {
		return &chain[i]
	}
	return nil
}
