package config

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v4"
)

// decodeDocument parses a file and decodes it, and returns its root node.
func decodeDocument(data []byte, file decoder) (*yaml.Node, error) {
	root, err := parseDocument(data)
	if err == nil {
		return root, file.decode("", root)
	}
	// A key that has lost its indentation is valid YAML, and the parser stops at a later line that has kept its own.
	if found, ok := errors.AsType[mistake](err); ok && found.misfit > 0 {
		if earlier, earlierErr := parseDocument(linesOf(data).before(found.line).bytes()); earlierErr == nil {
			if unknown, ok := errors.AsType[unknownKeyError](file.decode("", earlier)); ok {
				return nil, unknown
			}
		}
	}
	return nil, err
}

// parseDocument parses a file that holds one YAML document, and returns the document's root node.
func parseDocument(data []byte) (*yaml.Node, error) {
	documents, err := loadDocuments(data)
	if err != nil {
		return nil, explainSyntaxError(data, err)
	}
	if len(documents) == 0 {
		return &yaml.Node{}, nil
	}
	// A later document would be ignored, so it is an error unless it is empty, as after a final ---.
	for _, later := range documents[1:] {
		if !isEmpty(later.Content[0]) {
			return nil, errorAt(later, "a second document starts here: remove the ---")
		}
	}
	return documents[0].Content[0], nil
}

// loadDocuments returns the errors of version 4 of the YAML library, which have positions.
func loadDocuments(data []byte) ([]*yaml.Node, error) {
	if documents, err := loadLeniently(data); err == nil {
		return documents, nil
	}
	return readAll[yaml.Node](yaml.NewDecoder(bytes.NewReader(data)).Decode)
}

// readAll calls decode for each document of a file.
func readAll[Node any](decode func(into any) error) ([]*Node, error) {
	var documents []*Node
	for {
		var document Node
		err := decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, &document)
	}
}
