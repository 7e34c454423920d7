package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/limit"
	"andon/internal/text"
)

// decoder reads one YAML node into a variable. Its key is the node's full name, such as kanban.failure_limit.
// The file is decoded node by node, and not with yaml.Unmarshal, so that every error can name its line and its key.
type decoder func(key string, node *yaml.Node) error

// fields maps each key that a section allows to the decoder of its value.
type fields map[string]decoder

// errorAt returns an error that starts with the node's line number.
func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}

func isEmpty(node *yaml.Node) bool {
	return node.IsZero() || node.Tag == "!!null"
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// section decodes a mapping that has a fixed set of case-insensitive keys. A key with no value keeps its default.
func section(known fields) decoder {
	return func(key string, node *yaml.Node) error {
		return forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			name := strings.ToLower(keyNode.Value)
			fullKey := strings.TrimPrefix(key+"."+name, ".")
			decode, ok := known[name]
			if !ok {
				knownKeys := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
				return errorAt(keyNode, "unknown key %s: the keys here are %s", text.Quote(fullKey), knownKeys)
			}
			if isEmpty(value) {
				return nil
			}
			return decode(fullKey, value)
		})
	}
}

// entryDecoder decodes one named entry, such as a profile. It resolves relative paths against home.
type entryDecoder[T any] func(key string, node *yaml.Node, home Home) (T, error)

// mapByName decodes a mapping whose keys are names that the user chooses.
func mapByName[T any](into *map[string]T, home Home, decodeEntry entryDecoder[T]) decoder {
	return func(key string, node *yaml.Node) error {
		*into = map[string]T{}
		return forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			name, err := limit.CleanName(key+":", keyNode.Value)
			if err != nil {
				return errorAt(keyNode, "%v", err)
			}
			entry, err := decodeEntry(key+"."+name, value, home)
			if err != nil {
				return err
			}
			(*into)[name] = entry
			return nil
		})
	}
}

// forEachPair calls visit for each key of a mapping, and then for the keys of the mappings that it merges in with <<.
// Keys are compared after normalize is applied. A merged key is skipped if it has been seen already, whereas a key
// that the mapping itself repeats is an error.
func forEachPair(
	key string, node *yaml.Node, normalize func(string) string, visit func(keyNode, value *yaml.Node) error,
) error {
	top := resolveAlias(node)
	seenKeys := map[string]bool{}
	// An alias can point to a mapping that contains it, so each mapping is read only once.
	seenMappings := map[*yaml.Node]bool{}
	queue := []*yaml.Node{top}
	for len(queue) > 0 {
		mapping := resolveAlias(queue[0])
		queue = queue[1:]
		if isEmpty(mapping) || seenMappings[mapping] {
			continue
		}
		seenMappings[mapping] = true
		if mapping.Kind != yaml.MappingNode {
			return errorAt(mapping, "%s must be a mapping, with lines such as `key: value`", cmp.Or(key, "the file"))
		}

		for pair := range slices.Chunk(mapping.Content, 2) {
			keyNode := pair[0]
			value := resolveAlias(pair[1])
			if keyNode.Tag == "!!merge" {
				queue = append(queue, mergedMappings(value)...)
				continue
			}
			name := normalize(keyNode.Value)
			if seenKeys[name] && mapping == top {
				return errorAt(keyNode, "%s is set twice", text.Quote(keyNode.Value))
			}
			if seenKeys[name] {
				continue
			}
			seenKeys[name] = true
			if err := visit(keyNode, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepCase is the normalize of [forEachPair] for keys that are case-sensitive.
func keepCase(key string) string {
	return key
}

// mergedMappings returns the mappings in the value of a << key, which is either one mapping or a list of them.
func mergedMappings(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// nodeAt follows a path of lower-case keys from a mapping that has been decoded, so that an error can name a line.
// If a key is missing, it returns the last node that it reached.
func nodeAt(node *yaml.Node, path ...string) *yaml.Node {
	for _, key := range path {
		// Decoding has already reported any error in the mapping.
		_ = forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			if strings.EqualFold(keyNode.Value, key) {
				node = value
			}
			return nil
		})
	}
	return node
}

// findKey returns the node of a lower-case key of a mapping that has been decoded, even if that key has no value.
func findKey(node *yaml.Node, key string) (found *yaml.Node, ok bool) {
	// Decoding has already reported any error in the mapping.
	_ = forEachPair(key, node, strings.ToLower, func(keyNode, _ *yaml.Node) error {
		if strings.EqualFold(keyNode.Value, key) {
			found = keyNode
		}
		return nil
	})
	return found, found != nil
}
