package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/text"
)

// decoder reads the value of one key. The file is walked by hand, not unmarshalled,
// so that every error has its line and the key's full name.
type decoder func(key string, n *yaml.Node) error

// fields holds the keys that a section knows.
type fields map[string]decoder

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

func isEmpty(n *yaml.Node) bool {
	return n.IsZero() || n.Tag == "!!null"
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// section reads a mapping of known keys, in any letter case. A key with no value keeps its default.
func section(known fields) decoder {
	return func(key string, n *yaml.Node) error {
		return eachPair(key, n, strings.ToLower, func(k, value *yaml.Node) error {
			name := strings.ToLower(k.Value)
			full := strings.TrimPrefix(key+"."+name, ".")
			decode, ok := known[name]
			if !ok {
				return at(k, "unknown key %s: the keys here are %s", text.Quote(full), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
			}
			if isEmpty(value) {
				return nil
			}
			return decode(full, value)
		})
	}
}

// eachPair visits a mapping, and what it merges in with <<. Keys that fold to the same one are a mistake.
func eachPair(key string, n *yaml.Node, fold func(string) string, visit func(k, value *yaml.Node) error) error {
	seen := map[string]bool{}
	visited := map[*yaml.Node]bool{}
	for queue := []*yaml.Node{n}; len(queue) > 0; queue = queue[1:] {
		mapping := resolve(queue[0])
		if isEmpty(mapping) || visited[mapping] {
			continue
		}
		visited[mapping] = true
		if mapping.Kind != yaml.MappingNode {
			return at(mapping, "%s must be a mapping, with lines such as `key: value`", cmp.Or(key, "the file"))
		}
		for pair := range slices.Chunk(mapping.Content, 2) {
			k, value := pair[0], resolve(pair[1])
			switch name := fold(k.Value); {
			case k.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
				queue = append(queue, value.Content...)
			case k.Tag == "!!merge":
				queue = append(queue, value)
			case seen[name] && mapping == resolve(n):
				return at(k, "%s is set twice", text.Quote(k.Value))
			case !seen[name]:
				seen[name] = true
				if err := visit(k, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
