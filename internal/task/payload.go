package task

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"andon/internal/text"
)

// PayloadPath leads to values in an event's payload. It is keys and indexes with dots between them, as in issue.title.
type PayloadPath string

var payloadPathPattern = regexp.MustCompile(`^[^.{}[\]\s]+(\.[^.{}[\]\s]+)*$`)

// Check returns an error about a field if the path is malformed.
func (p PayloadPath) Check(field string) error {
	if !payloadPathPattern.MatchString(string(p)) {
		return fmt.Errorf("%s: %s is not a path in an event's payload: write keys with dots between them, "+
			"as in issue.title or issue.labels.0.name", field, text.Quote(string(p)))
	}
	return nil
}

// payload is an event's decoded JSON, in which a number keeps its digits.
type payload struct{ root any }

func decodePayload(data json.RawMessage) payload {
	var p payload
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&p.root) // Each payload was validated when it was appended.
	return p
}

// valuesAt returns the text of each value at a path. A list stands for all its items, unless the path has an index.
// Null and a missing key have no value.
func (p payload) valuesAt(path PayloadPath) []string {
	return appendValues(nil, p.root, strings.Split(string(path), "."))
}

func appendValues(values []string, node any, keys []string) []string {
	switch node := node.(type) {
	case nil:
		return values
	case []any:
		return appendItems(values, node, keys)
	case map[string]any:
		if len(keys) > 0 {
			return appendValues(values, node[keys[0]], keys[1:])
		}
		encoded, _ := json.Marshal(node) // What has been decoded can be encoded.
		return append(values, string(encoded))
	default:
		if len(keys) > 0 {
			return values
		}
		return append(values, fmt.Sprint(node))
	}
}

func appendItems(values []string, items []any, keys []string) []string {
	if len(keys) > 0 {
		if i, err := strconv.Atoi(keys[0]); err == nil && i >= 0 && i < len(items) {
			return appendValues(values, items[i], keys[1:])
		}
	}
	for _, item := range items {
		values = appendValues(values, item, keys)
	}
	return values
}
