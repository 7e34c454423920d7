package config

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"andon/internal/limit"
	"andon/internal/text"
)

// decoder reads one YAML node into a variable, and describes that node to editors. The file and its schema come from
// one tree of decoders, so neither can have a key that the other lacks.
// The file is decoded node by node, and not with yaml.Unmarshal, so that every error can name its line and its key.
type decoder struct {
	decode nodeFunc
	schema jsonschema.Schema
}

// nodeFunc reads or checks a node. Its key is the node's full name, such as kanban.failure_limit.
type nodeFunc func(key string, node *yaml.Node) error

// doc sets the description that an editor shows. Every key needs one.
func (d decoder) doc(description string) decoder {
	d.schema.Description = description
	return d
}

// then adds a step that runs once the node has been decoded, such as a check that involves several keys.
func (d decoder) then(step nodeFunc) decoder {
	decode := d.decode
	d.decode = func(key string, node *yaml.Node) error {
		if err := decode(key, node); err != nil {
			return err
		}
		return step(key, node)
	}
	return d
}

// typed tells editors which of JSON Schema's types the value may have.
func (d decoder) typed(types ...string) decoder {
	d.schema.Types = types
	return d
}

// requires tells editors which keys a section cannot do without. The section's own check explains a missing one.
func (d decoder) requires(keys ...string) decoder {
	d.schema.Required = keys
	return d
}

// showDefault tells editors which value applies when the key is left out.
func showDefault[T ~string | int | float64 | bool](d decoder, value T) decoder {
	d.schema.Default, _ = json.Marshal(value) // Strings, booleans and finite numbers always encode.
	return d
}

// fields maps each key that a section allows to the decoder of its value.
type fields map[string]decoder

// unknownKeyError is an error that holds whatever the rest of the file says.
type unknownKeyError struct{ error }

// section decodes a mapping that has a fixed set of case-insensitive keys. A key with no value keeps its default.
func section(known fields) decoder {
	decode := func(key string, node *yaml.Node) error {
		fullKey := func(name string) string { return strings.TrimPrefix(key+"."+name, ".") }
		// The keys are checked first. One that is indented too little is unknown here and missing in the section
		// above it, and only the first of those errors has the line to fix.
		err := forEachPair(key, node, strings.ToLower, func(keyNode, _ *yaml.Node) error {
			name := strings.ToLower(keyNode.Value)
			if _, ok := known[name]; !ok {
				knownKeys := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
				return unknownKeyError{
					errorAt(keyNode, "unknown key %s: the keys here are %s", text.Quote(fullKey(name)), knownKeys),
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			if isEmpty(value) {
				return nil
			}
			name := strings.ToLower(keyNode.Value)
			return known[name].decode(fullKey(name), value)
		})
	}
	properties := map[string]*jsonschema.Schema{}
	for name, field := range known {
		properties[name] = orEmpty(field.schema)
	}
	schema := mappingOf(noValue())
	schema.Properties = properties
	return decoder{decode, schema}
}

// mapByName decodes a mapping whose keys are names that the user chooses. The function entry returns the decoder of
// one entry, such as a profile, which resolves relative paths against home.
func mapByName[T any](into *map[string]T, home Home, entry func(into *T, home Home) decoder) decoder {
	decode := func(key string, node *yaml.Node) error {
		// As in a section, a key that is indented too little is reported before the entry that lacks it.
		err := forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			return checkMapping(key+"."+text.SingleLine(keyNode.Value), value)
		})
		if err != nil {
			return err
		}
		*into = map[string]T{}
		return forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			name, err := limit.CleanName(key+":", keyNode.Value)
			if err != nil {
				return errorAt(keyNode, "%v", err)
			}
			var decoded T
			if err := entry(&decoded, home).decode(key+"."+name, value); err != nil {
				return err
			}
			(*into)[name] = decoded
			return nil
		})
	}
	return decoder{decode, mappingOf(entry(new(T), home).schema)}
}
