package config

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"andon/internal/task"
)

//go:generate go run write_schema.go

// SchemaName is the name of the file that holds [Schema], in the data folder and in docs/.
const SchemaName = "config.schema.json"

// Schema returns the JSON Schema of config.yaml. It is for editors, and says less than [Parse] checks.
func Schema() ([]byte, error) {
	schema := orEmpty(fileSection(&Config{Policy: task.DefaultPolicy()}, "").schema)
	// This is the draft that editors support best.
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	schema.Title = "Andon's config.yaml"
	data, err := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n'), err
}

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
