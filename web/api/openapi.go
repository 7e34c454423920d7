package api

import (
	"cmp"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

func humaConfig() huma.Config {
	c := huma.DefaultConfig("Andon", "1")
	c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", nil // no page from a CDN, and no $schema links
	c.RejectUnknownQueryParameters = true
	c.Servers = []*huma.Server{{URL: wire.Prefix}}
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	c.Security = []map[string][]string{{"token": {}}}

	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshal}
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}

	describeClearable[string](c)
	describeClearable[int](c)
	describeClearable[int64](c)
	describeClearable[[]string](c)
	describeClearable[map[string]string](c)
	describeClearable[stream.OnFailure](c)
	describeClearable[stream.Format](c)
	return c
}

func describeClearable[T any](c huma.Config) {
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wire.Clearable[T]](), reflect.TypeFor[*T]())
}

// refine adds to the description what huma cannot read from the types.
func refine(doc *huma.OpenAPI) {
	schemas := doc.Components.Schemas
	schemas.Map()["Task"].Properties["status"].Enum = enum(task.Statuses)
	schemas.Map()["Run"].Properties["outcome"].Enum = append(append(enum(task.Outcomes), enum(task.ImportedOutcomes)...), nil)

	// A body with a required field is required. Only a copy says so, which leaves the refusal to the rule: it names the field.
	for _, path := range doc.Paths {
		if path.Post == nil || path.Post.RequestBody == nil {
			continue
		}
		op, body := *path.Post, *path.Post.RequestBody
		for _, content := range body.Content {
			schema := cmp.Or(schemas.SchemaFromRef(content.Schema.Ref), content.Schema)
			body.Required = body.Required || len(schema.Required) > 0
		}
		path.Post, op.RequestBody = &op, &body
	}
}

func enum[T ~string](words []T) []any {
	return wire.List(words, func(word T) any { return string(word) })
}

// streamOf describes a response that is not JSON.
func streamOf(mediaType, description string) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {
		Description: description,
		Content:     map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString}}},
	}}
}
