package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/cardspec"
	"andon/internal/wire"
)

// taskPatchSchema describes the body that edits a card. A map has no fields from which huma could work it out.
func (s *server) taskPatchSchema() *huma.Schema {
	schema := objectSchema()
	schema.Properties[wire.IfVersion.Name] = ifVersionSchema()
	addSettings(schema)
	s.huma.OpenAPI().Components.Schemas.Map()["TaskPatch"] = schema
	return &huma.Schema{Ref: "#/components/schemas/TaskPatch"}
}

// newTaskSchema describes the body that creates a card: the fields of [wire.NewTask], and the card's settings.
func (s *server) newTaskSchema() *huma.Schema {
	schemas := s.huma.OpenAPI().Components.Schemas
	ref := schemas.Schema(reflect.TypeFor[wire.NewTask](), true, "")
	addSettings(schemas.SchemaFromRef(ref.Ref))
	return ref
}

// stepsSchema stands in for [wire.Steps]. It has no type, because steps are an object or a list. So huma only describes
// them, and wire checks them, with errors that name the step.
type stepsSchema struct{}

// Schema implements [huma.SchemaProvider].
func (stepsSchema) Schema(huma.Registry) *huma.Schema {
	step := objectSchema()
	step.Properties["name"] = &huma.Schema{Type: huma.TypeString, Description: "Only a step in a list needs it."}
	step.Properties["after"] = &huma.Schema{
		Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString},
		Description: "The names of the steps that must be done first.",
	}
	addSettings(step)
	return &huma.Schema{
		Description: "Up to 1,000 steps: an object that maps each name to its step, or a list of steps.",
		Items:       step, AdditionalProperties: step,
	}
}

// numberFormats tells a generator of clients how large a number may be.
var numberFormats = map[cardspec.JSONType]string{cardspec.JSONInteger: "int64", cardspec.JSONNumber: "double"}

func addSettings(schema *huma.Schema) {
	for _, p := range cardspec.Properties {
		schema.Properties[p.Name] = &huma.Schema{
			Type: string(p.Type), Format: numberFormats[p.Type], Nullable: true, Description: p.Doc,
		}
	}
	schema.PrecomputeMessages() // huma validates only the properties that it has listed here.
}

// ifVersionSchema has no type, because a shell script may as well send the number as a string.
func ifVersionSchema() *huma.Schema {
	return &huma.Schema{Description: wire.IfVersion.Help}
}

// objectSchema describes an object that refuses unknown keys.
func objectSchema() *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: false}
}

func jsonBody(schema *huma.Schema) *huma.RequestBody {
	return &huma.RequestBody{Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}}
}
