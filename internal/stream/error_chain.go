package stream

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// receiverError is one error in the JSON body of a reply.
type receiverError struct {
	name    string
	message string
}

// errorChain is an error followed by its nested causes, outermost first.
type errorChain []receiverError

// parseErrorChain parses a body such as {"name": "...", "message": "...", "cause": {...}}, which may also be
// nested under the key "error". It reads token by token, so that a truncated body still yields the part that arrived.
func parseErrorChain(body []byte) errorChain {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.UseNumber() // Otherwise a number that overflows a float64 would be an error.
	first, err := decoder.Token()
	if err != nil || first != json.Delim('{') {
		return nil
	}

	chain := errorChain{{}}
	stack := []int{0} // The stack holds the index in chain of each object that is still open.
	for len(stack) > 0 {
		key, err := decoder.Token()
		if err != nil {
			return chain
		}
		if key == json.Delim('}') {
			stack = stack[:len(stack)-1]
			continue
		}
		value, err := decoder.Token()
		if err != nil {
			return chain
		}

		current := stack[len(stack)-1]
		s, isString := value.(string)
		switch {
		case key == "name" && isString:
			chain[current].name = s
		case (key == "message" || key == "error") && isString:
			chain[current].message = s
		case (key == "cause" || key == "error") && value == json.Delim('{'):
			stack = append(stack, len(chain))
			chain = append(chain, receiverError{})
		default:
			if err := skipValue(decoder, value); err != nil {
				return chain
			}
		}
	}
	return chain
}

// skipValue reads the rest of the JSON value whose first token has already been read.
func skipValue(decoder *json.Decoder, token json.Token) error {
	depth := 0
	for {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			return nil
		}
		next, err := decoder.Token()
		if err != nil {
			return err
		}
		token = next
	}
}

// find returns the outermost error that has one of the names, or nil.
// It ignores messages, because a message may quote anything, including the event.
func (chain errorChain) find(names []string) *receiverError {
	for i, e := range chain {
		if slices.Contains(names, e.name) {
			return &chain[i]
		}
	}
	return nil
}

// describe formats the most relevant error: the one that decided the reply's class, or else the outermost one
// that is not empty. It returns "" if there is no such error.
func (chain errorChain) describe(unavailableErrors []string) string {
	if e := chain.find(unavailableErrors); e != nil {
		return e.String()
	}
	for _, e := range chain {
		if e != (receiverError{}) {
			return e.String()
		}
	}
	return ""
}

func (e receiverError) String() string {
	return strings.Trim(e.name+": "+e.message, ": ")
}
