package server

import (
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"
)

// admitNulls marks each optional field of a request's body as nullable, because the framework
// accepts null there, as if the field were left out.
func admitNulls(doc *huma.OpenAPI) {
	schemas := doc.Components.Schemas
	// A push holds memories, whose schema is shared with the answers, in which nothing is null.
	copies := schemas.Map()["SyncPushRequest"].Properties["copies"]
	copies.Items = inlined(schemas, copies.Items)

	for _, path := range doc.Paths {
		if path.Post != nil && path.Post.RequestBody != nil {
			for _, content := range path.Post.RequestBody.Content {
				admitNullsIn(schemas, content.Schema)
			}
		}
	}
}

func admitNullsIn(schemas huma.Registry, s *huma.Schema) {
	if s == nil {
		return
	}
	if s.Ref != "" {
		s = schemas.SchemaFromRef(s.Ref)
	}
	admitNullsIn(schemas, s.Items)
	for name, field := range s.Properties {
		optional := !slices.Contains(s.Required, name)
		switch {
		case optional && (field.Ref != "" || field.Properties != nil):
			field = inlined(schemas, field) // a reference cannot be nullable
			// With Nullable, the framework would also accept null for the object's required fields.
			field.Extensions = map[string]any{"type": []string{field.Type, "null"}}
			s.Properties[name] = field
		case optional && field.Type != "":
			field.Nullable = true
		}
		admitNullsIn(schemas, field)
	}
}

// inlined returns a copy of s in which each reference is replaced by a copy of what it refers to.
func inlined(schemas huma.Registry, s *huma.Schema) *huma.Schema {
	if s == nil {
		return nil
	}
	own := *s
	if s.Ref != "" {
		own = *schemas.SchemaFromRef(s.Ref)
		own.Description = s.Description
	}
	own.Items = inlined(schemas, own.Items)
	own.Properties = maps.Clone(own.Properties)
	for name, field := range own.Properties {
		own.Properties[name] = inlined(schemas, field)
	}
	return &own
}
