package config

import (
	"bytes"

	yamlv3 "go.yaml.in/yaml/v3"
	"go.yaml.in/yaml/v4"
)

// loadLeniently parses a file with version 3 of the YAML library, which released versions of Andon used. Version 4
// says where an error is, but it also refuses or changes what people rely on, such as [python3, -] and [scp, a, host:].
func loadLeniently(data []byte) ([]*yaml.Node, error) {
	old, err := readAll[yamlv3.Node](yamlv3.NewDecoder(bytes.NewReader(data)).Decode)
	if err != nil {
		return nil, err
	}
	return nodeCopies{}.ofAll(old), nil
}

// nodeCopies has one copy of each node, however many aliases refer to it.
type nodeCopies map[*yamlv3.Node]*yaml.Node

func (c nodeCopies) of(old *yamlv3.Node) *yaml.Node {
	if node, copied := c[old]; copied || old == nil {
		return node
	}
	// Both versions give kinds and styles the same numbers.
	node := &yaml.Node{
		Kind: yaml.Kind(old.Kind), Style: yaml.Style(old.Style), Tag: old.Tag, Value: old.Value,
		Line: old.Line, Column: old.Column,
	}
	c[old] = node
	node.Alias, node.Content = c.of(old.Alias), c.ofAll(old.Content)
	return node
}

func (c nodeCopies) ofAll(old []*yamlv3.Node) []*yaml.Node {
	var nodes []*yaml.Node
	for _, node := range old {
		nodes = append(nodes, c.of(node))
	}
	return nodes
}
