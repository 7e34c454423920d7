package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/text"
)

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

const noBreakAdvice = "it has no-break spaces, as text from a web page does: replace them with plain ones"

// checkMapping also allows a node with no value.
func checkMapping(key string, node *yaml.Node) error {
	if node.Kind == yaml.MappingNode || isEmpty(node) {
		return nil
	}
	advice := "with lines such as `key: value`"
	if strings.Contains(node.Value, ":\u00a0") {
		advice = "but " + noBreakAdvice
	}
	return errorAt(node, "%s must be a mapping, %s", cmp.Or(key, "the file"), advice)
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
		if err := checkMapping(key, mapping); err != nil {
			return err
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
