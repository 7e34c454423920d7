package config

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// anyScalar describes a value that is read as the text that was written, whatever type YAML would give it.
func anyScalar() jsonschema.Schema {
	return jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
}

// noValue describes a key that is refused.
func noValue() jsonschema.Schema {
	return jsonschema.Schema{Not: &jsonschema.Schema{}}
}

func listOf(item jsonschema.Schema) jsonschema.Schema {
	return jsonschema.Schema{Types: []string{"array"}, Items: &item}
}

func mappingOf(value jsonschema.Schema) jsonschema.Schema {
	return jsonschema.Schema{Types: []string{"object"}, AdditionalProperties: &value}
}

// orEmpty also allows a key with no value. It leaves a choice alone, or editors would offer null among the choices.
func orEmpty(schema jsonschema.Schema) *jsonschema.Schema {
	if schema.Types != nil && schema.Enum == nil {
		schema.Types = slices.Concat(schema.Types, []string{"null"})
	}
	return &schema
}
