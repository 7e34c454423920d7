package api

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

func humaConfig() huma.Config {
	c := huma.DefaultConfig("Andon", "1")
	c.DocsPath = "" // huma's documentation page would load scripts from a CDN.
	c.SchemasPath = ""
	c.CreateHooks = nil // The default hook would add a $schema link to every response.
	c.RejectUnknownQueryParameters = true
	c.Servers = []*huma.Server{{URL: wire.Prefix}}
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	c.Security = []map[string][]string{{"token": {}}}

	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalJSON}
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}

	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wire.Steps](), reflect.TypeFor[stepsSchema]())
	describeClearable[string](c)
	describeClearable[int](c)
	describeClearable[int64](c)
	describeClearable[[]string](c)
	describeClearable[map[string]string](c)
	describeClearable[stream.OnFailure](c)
	describeClearable[stream.Format](c)
	return c
}

// describeClearable gives a [wire.Clearable] the schema of a nullable T.
func describeClearable[T any](c huma.Config) {
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wire.Clearable[T]](), reflect.TypeFor[*T]())
}

// addEnums lists the values of the fields that have too many for a struct tag.
func addEnums(doc *huma.OpenAPI) {
	schemas := doc.Components.Schemas.Map()
	schemas["Task"].Properties["status"].Enum = enum(task.Statuses)

	outcomes := enum(slices.Concat(task.Outcomes, task.ImportedOutcomes))
	outcomes = append(outcomes, nil) // The outcome of an open run is null.
	schemas["Run"].Properties["outcome"].Enum = outcomes
}

// markRequiredBodies documents a POST body as required if it has a required field.
//
// It changes a copy of each operation, because huma validates requests against the original. huma therefore still
// lets a request with no body reach its handler, whose error names the field that is missing.
func markRequiredBodies(doc *huma.OpenAPI) {
	for _, path := range doc.Paths {
		if path.Post == nil || path.Post.RequestBody == nil {
			continue
		}
		body := *path.Post.RequestBody
		for _, content := range body.Content {
			schema := cmp.Or(doc.Components.Schemas.SchemaFromRef(content.Schema.Ref), content.Schema)
			if len(schema.Required) > 0 {
				body.Required = true
			}
		}
		op := *path.Post
		op.RequestBody = &body
		path.Post = &op
	}
}

func enum[T ~string](words []T) []any {
	return wire.ConvertAll(words, func(word T) any { return string(word) })
}

// streamedResponse describes a successful response that is not JSON.
func streamedResponse(mediaType, description string) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {
		Description: description,
		Content:     map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString}}},
	}}
}
