package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
)

// probes has, for the name of each argument of a route, a tool or a form, the values that are most likely
// to draw out a secret. They are JSON. Any argument with a fixed set of values is also tried with each of those.
//
// Sync is not given a new memory under a secret's id, nor asked about an erased one: docs/sync.md says what those give away.
var probes = byName(map[string][]string{
	"id by accept dismiss reverse": {`"{secret}"`, `"{erased}"`, `"{marked}"`},
	"ids approved derived_from":    {`["{secret}"]`, `["{marked}"]`, `["` + portID + `","{secret}"]`},
	"items item":                   {`["{marked}-{newer}"]`, `["{secret}"]`},
	"Loam-Scope Loam-Within":       {`"{scope}"`},
	"scope of_scope chat_scope":    {`"{scope}"`, `"{scope}/hush"`, `"/"`},
	"of_user Loam-User":            {`"ana"`},
	"query q":                      {`"hush"`, `"request timeout of the cluster"`, `""`},
	"text":                         {`"The request timeout is 60 seconds"`, `"Lunch is at noon"`},
	"key":                          {`"hush"`, `"port"`},
	"keys":                         {`["hush","port"]`},
	"file ref":                     {`"hush.go"`},
	"cites":                        {`["hush.go"]`, `[]`},
	"anchors":                      {`{"repository":"hush","items":[{"kind":"path","name":"hush.go","path":"hush.go"}]}`},
	"metadata":                     {`{"hush":"hush"}`},
	"tags add_tags remove_tags":    {`["hush"]`},
	"kind":                         {`"episode"`, `"working"`},
	"kinds":                        {`["fact","episode","working"]`},
	"status":                       {`"all"`, `"contested"`},
	"statuses":                     {`["contested","superseded","retracted"]`},
	"action":                       nil,
	"chosen":                       {`"accept"`, `"dismiss"`},
	"strategy":                     {`"none"`},
	"health":                       {`"healthy"`},
	"date_order":                   nil,
	"after since":                  {`"2020-01-01"`, `""`},
	"before as_of known_at expires expires_shown": {`"2200-01-01"`},
	"at":             {`"2020-01-01T00:00:00Z"`},
	"expires_at":     {`"2200-01-01T00:00:00Z"`},
	"Loam-Time-Zone": {`"-08:00"`},
	"cursor":         {`"{secret}"`, `""`},
	"next":           {`"/m/{secret}"`},
	"budget":         {`100`},
	"summarised":     {`0`},
	"shard":          {`{"scope":"{scope}","private":true}`, `{"scope":"{scope}"}`, `{"scope":"/"}`, `null`},
	"memories": {
		`[{"text":"hush twice","key":"hush","scope":"{scope}"}]`,
		`[{"text":"x","derived_from":["{secret}"]}]`,
		`[{"text":"x"}]`,
	},
	"messages": {`[{"role":"user","content":"I live in Hush."}]`},
	"turns":    {`[{"messages":[{"role":"user","content":"I live in Hush."}]}]`},
	"copies": {
		`[{"id":"{secret}","text":"","erased":true}]`,
		`[{"id":"000000000009","scope":"api","kind":"fact","key":"hush","text":"hush twice","status":"active","importance":3,"private":true,` +
			`"user":"bo","at":"2020-01-01T00:00:00Z","recorded_at":"2020-01-01T00:00:00Z",` +
			`"audit":[{"action":"remember","actor":{},"status":"active","time":"2020-01-01T00:00:00Z"}]}]`,
	},

	"importance limit offset recent days":    {`1`},
	"page near ageing scopes unhealthy":      {`1`},
	"all subtree explain strict rerank":      {`true`},
	"related pinned learn extras continue":   {`true`},
	"private private_unscoped no_private":    {`true`},
	"shared Loam-Shared":                     {`true`},
	"dry_run sections prune":                 {`true`},
	"reason speaker summary tag listed":      {`"hush"`},
	"of_agent of_session Loam-Session":       {`"hush"`},
	"Loam-Tenant Loam-Agent Idempotency-Key": {`"hush"`},
	"request dispute shown token":            {`"hush"`},
	"state code error error_description":     {`"hush"`},
})

// byName splits keys that are several names with spaces between them.
func byName(grouped map[string][]string) map[string][]string {
	single := map[string][]string{}
	for names, values := range grouped {
		for name := range strings.FieldsSeq(names) {
			single[name] = values
		}
	}
	return single
}

// moreBodies are tried beside the one in [attempts], where that leaves out something that a door does.
var moreBodies = map[string][]string{
	"POST /v1/sync/pull": {`{}`, `{"ids":["{id}"]}`},
	"POST /v1/erase":     {`{"of_user":"ana","dry_run":true}`, `{"of_scope":"api","dry_run":true}`},
	"revise": {
		`{"action":"supersede","ids":["{id}"],"reason":"x","text":"x"}`,
		`{"action":"supersede","ids":["{id}"],"reason":"x","by":"{other}"}`,
		`{"action":"dismiss","ids":["{id}"],"reason":"x","by":"{other}"}`,
		`{"action":"contest","ids":["{id}"],"reason":"x","by":"{other}"}`,
		`{"action":"merge","ids":["{id}","{other}"],"reason":"x","text":"x"}`,
	},
}

// An argument is one input of a door.
type argument struct {
	Name string
	// In is "header", "query", "path" or "body".
	In     string
	Schema struct{ Enum []any }
}

// argumentsByDoor returns the arguments of every route and tool, from their definitions.
func (n node) argumentsByDoor() map[string][]argument {
	type schema struct {
		Ref        string `json:"$ref"`
		Properties map[string]struct{ Enum []any }
	}
	var document struct {
		Paths map[string]map[string]struct {
			Parameters  []argument
			RequestBody struct {
				Content map[string]struct{ Schema schema }
			}
		}
		Components struct{ Schemas map[string]schema }
	}
	n.equal(json.Unmarshal([]byte(n.expect(200, "", "", "GET /v1/openapi.json", "")), &document), nil)
	fieldsOf := func(body schema) (fields []argument) {
		for _, name := range slices.Sorted(maps.Keys(body.Properties)) {
			fields = append(fields, argument{name, "body", body.Properties[name]})
		}
		return fields
	}
	byDoor := map[string][]argument{}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			name := strings.TrimPrefix(operation.RequestBody.Content["application/json"].Schema.Ref, "#/components/schemas/")
			byDoor[strings.ToUpper(method)+" "+path] = append(operation.Parameters, fieldsOf(document.Components.Schemas[name])...)
		}
	}
	for _, tool := range tools.All() {
		var body schema
		n.equal(json.Unmarshal(must(json.Marshal(tool.Schema)), &body), nil)
		byDoor[tool.Name] = fieldsOf(body)
	}
	return byDoor
}

// values returns what to try an argument with.
func (a argument) values(t *testing.T) (values []any) {
	listed, isListed := probes[a.Name]
	if !isListed {
		t.Errorf("the argument %s is missing from the table of probes", a.Name)
	}
	for _, text := range listed {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return append(values, a.Schema.Enum...)
}

// asParameter returns a JSON value as a URL, a form or a header has it.
func asParameter(value any) (texts []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			texts = append(texts, fmt.Sprint(item))
		}
	case map[string]any:
		for key, item := range value {
			texts = append(texts, fmt.Sprint(key, "=", item))
		}
	default:
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}

// requestWith returns an attempt on a door about two open facts, with one argument set.
func requestWith(door string, base attempt, a argument, value any) request {
	r := request{body: base.body, headers: []string{"Loam-Session", "s"}}
	query := must(url.ParseQuery(strings.TrimPrefix(base.query, "?")))
	switch a.In {
	case "header":
		r.headers = append(r.headers, a.Name, asParameter(value)[0])
	case "query":
		query[a.Name] = asParameter(value)
	case "path":
		door = strings.Replace(door, "{"+a.Name+"}", asParameter(value)[0], 1)
	case "body":
		var fields map[string]any
		_ = json.Unmarshal([]byte(base.body), &fields) // if it is no object, the next line fails
		fields[a.Name] = value
		r.body = string(must(json.Marshal(fields)))
	}
	r.route = door + "?" + query.Encode()
	if !strings.Contains(door, " ") {
		r.route, r.body = "POST /mcp", toolCall(door, r.body)
	}
	r.route, r.body = openIDs.Replace(r.route), openIDs.Replace(r.body)
	return r
}

var openIDs = strings.NewReplacer("{id}", portID, "{other}", lunchID)

// pointsAtSecret reports whether a probe names a secret, its scope or the fact that it marks, or asks for its words.
func (a argument) pointsAtSecret(value any) bool {
	return a.In != "header" && (a.Name == "query" || secretPlaceholder.MatchString(fmt.Sprint(value)))
}

var secretPlaceholder = regexp.MustCompile(`\{(secret|newer|marked)\}|\{scope\}($|[^/])`)

func TestNoRouteOrToolRevealsASecret(t *testing.T) { probeDoors(t, false) }

func probeDoors(t *testing.T, thorough bool) {
	byDoor := start(t).argumentsByDoor()
	for name, h := range hidings {
		t.Run(name, func(t *testing.T) {
			w := startTwins(t, h)
			w.thorough = thorough
			for _, door := range slices.Sorted(maps.Keys(byDoor)) {
				base, isListed := attempts[door]
				if !isListed {
					t.Errorf("%s is missing from the table of attempts", door)
					continue
				}
				for _, base.body = range append([]string{base.body}, moreBodies[door]...) {
					w.probe(door, base, byDoor[door])
				}
			}
		})
	}
}

func (w *twins) probe(door string, base attempt, arguments []argument) {
	try := func(a argument, value any) {
		if w.compare(requestWith(door, base, a, value)) == 200 && base.needs != memory.Reader {
			w.renew()
		}
	}
	try(argument{}, nil)
	for _, a := range arguments {
		for _, value := range a.values(w.with.T) {
			if w.thorough || a.pointsAtSecret(value) {
				try(a, value)
			}
		}
	}
}
