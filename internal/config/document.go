package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parseDocument parses a file that holds one YAML document, and returns the document's root node.
func parseDocument(data []byte) (*yaml.Node, error) {
	documents := yaml.NewDecoder(bytes.NewReader(data))
	var first yaml.Node
	err := documents.Decode(&first)
	if errors.Is(err, io.EOF) {
		return &yaml.Node{}, nil
	}
	if err != nil {
		return nil, explainSyntaxError(data, err)
	}

	// A second document would be ignored, so it is an error unless it is empty, as after a final ---.
	var second yaml.Node
	err = documents.Decode(&second)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, explainSyntaxError(data, err)
	}
	if err == nil && !isEmpty(second.Content[0]) {
		return nil, errorAt(&second, "a second document starts here: remove the ---")
	}
	return first.Content[0], nil
}

// unquotedCron matches a cron line that starts with * or @ and has no quotes. YAML reserves both characters.
var unquotedCron = regexp.MustCompile(`(?im)^[^#\n]*\bcron: +(@|\*[ /])`)

// explainSyntaxError rewords an error from the YAML parser, and adds advice for the most common mistakes.
func explainSyntaxError(data []byte, err error) error {
	if match := unquotedCron.FindIndex(data); match != nil {
		line := bytes.Count(data[:match[0]], []byte("\n")) + 1
		return fmt.Errorf(`line %d: a cron line that starts with * or @ needs quotes, as in cron: "*/5 * * * *"`, line)
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case bytes.Contains(data, []byte(":\u00a0")), bytes.Contains(data, []byte("\n\u00a0")):
		message += "; it has no-break spaces, as text from a web page does: replace them with plain ones"
	case bytes.HasPrefix(data, []byte("```")):
		message += "; remove the lines of ``` around it"
	case strings.Contains(message, "cannot start any token"):
		message += "; indent with spaces, not tabs"
	}
	return fmt.Errorf("not valid YAML: %s", message)
}
