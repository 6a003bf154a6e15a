package compat_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/internal/testkit/compat"
	"github.com/loam-memory/loam/session"
)

const route = `{"paths": {"/v1/a": {"post": {
	"operationId": "a", "parameters": [{"in": "query", "name": "n", "schema": {"type": "integer"}}],
	"requestBody": {"content": {"json": {"schema": {"$ref": "#/schemas/In"}}}},
	"responses": {"200": {"content": {"json": {"schema": {"required": ["id"], "properties": {"id": {"type": "string"}}}}}}}}}},
	"schemas": {"In": {"required": ["text"], "properties": {"text": {"type": "string"}, "kind": {"enum": ["fact", "episode"]}}}}}`

func TestOnlyWhatFailsAnOlderProgramIsABreak(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"kind":`, `"tags": {"required": ["name"]}, "kind":`, ""},
		{`"required": ["text"],`, ``, ""},
		{`"episode"`, `"episode", "summary"`, ""},
		{`{"id":`, `{"at": {"type": "string"}, "id":`, ""},
		{`"required": ["text"]`, `"required": ["text", "kind"]`, "new: POST /v1/a json: needs kind"},
		{`, "episode"`, ``, "gone: POST /v1/a json.kind: may be episode"},
		{`"integer"`, `"integer", "maximum": 5`, "new: POST /v1/a query n: needs maximum 5"},
		{`"name": "n"`, `"name": "n", "required": true`, "new: POST /v1/a: needs the query n"},
		{`"text": {"type": "string"}`, `"text": {"type": "array"}`, "gone: POST /v1/a json.text: may be of type string"},
		{`"id": {"type": "string"}`, `"id": {"type": ["string", "null"]}`, "new: POST /v1/a 200 json.id: needs to be read as null"},
		{`"required": ["id"],`, ``, "gone: POST /v1/a 200 json: always has id"},
		{`"id": {"type": "string"}`, ``, "gone: POST /v1/a 200 json.id: is given"},
	} {
		old, _ := compat.OpenAPI([]byte(route))
		now, err := compat.OpenAPI([]byte(strings.Replace(route, c.old, c.new, 1)))
		if diff := cmp.Diff(c.want, strings.Join(old.Breaks(now), "\n")); diff != "" || err != nil || !strings.Contains(route, c.old) {
			t.Errorf("%s to %s: %v (-want +got):\n%s", c.old, c.new, err, diff)
		}
	}
}

func TestTheSpecKeepsItsPromises(t *testing.T) {
	compat.Keep(t, "../../../compat/spec.schema.json", []byte(session.Schema), compat.Input)
}
