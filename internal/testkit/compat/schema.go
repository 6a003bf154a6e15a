package compat

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A node is a JSON object.
type node = map[string]any

// objectAt returns the object that a path of field names leads to from v, or nil.
func objectAt(v any, path ...string) node {
	n, _ := v.(node)
	for _, name := range path {
		n, _ = n[name].(node)
	}
	return n
}

// list returns the items of an array, or a lone value as one.
func list(v any) []any {
	if items, ok := v.([]any); ok || v == nil {
		return items
	}
	return []any{v}
}

// A document is JSON that holds schemas, which may refer to each other.
type document struct {
	root  any
	facts Facts
}

func read(data []byte, describe func(document)) (Facts, error) {
	d := document{facts: Facts{}}
	err := json.Unmarshal(data, &d.root)
	describe(d)
	return d.facts, err
}

// Input returns the facts of a JSON Schema for what users write.
func Input(data []byte) (Facts, error) {
	return read(data, func(d document) { d.input("$", d.root) })
}

// Tools returns the facts of an array of MCP tools.
func Tools(data []byte) (Facts, error) {
	return read(data, func(d document) {
		for _, tool := range list(d.root) {
			name := fmt.Sprint(objectAt(tool)["name"])
			d.input(name, objectAt(tool, "inputSchema"))
			if objectAt(tool, "annotations")["readOnlyHint"] == true {
				d.facts.Add(name, "only reads")
			}
		}
	})
}

// OpenAPI returns the facts of an OpenAPI 3.1 document.
func OpenAPI(data []byte) (Facts, error) {
	return read(data, func(d document) {
		for path, methods := range objectAt(d.root, "paths") {
			for method, operation := range objectAt(methods) {
				d.operation(strings.ToUpper(method)+" "+path, objectAt(operation))
			}
		}
	})
}

func (d document) operation(route string, op node) {
	d.facts.Add(route, "is named %s", op["operationId"])
	for _, p := range list(op["parameters"]) {
		name := fmt.Sprint(objectAt(p)["in"], " ", objectAt(p)["name"])
		d.input(route+" "+name, objectAt(p, "schema"))
		if objectAt(p)["required"] == true {
			d.facts.Add(route, "needs the %s", name)
		}
	}
	if objectAt(op, "requestBody")["required"] == true {
		d.facts.Add(route, "needs a body")
	}
	for media, content := range objectAt(op, "requestBody", "content") {
		d.input(route+" "+media, objectAt(content, "schema"))
	}
	for status, response := range objectAt(op, "responses") {
		d.facts.Add(route, "answers %s", status)
		for media, content := range objectAt(response, "content") {
			d.output(route+" "+status+" "+media, objectAt(content, "schema"))
		}
	}
}

// resolve follows a schema's reference. No schema of Loam's contains itself.
func (d document) resolve(schema any) node {
	if ref, ok := objectAt(schema)["$ref"].(string); ok {
		return d.resolve(objectAt(d.root, strings.Split(ref, "/")[1:]...))
	}
	return objectAt(schema)
}

// knownKeywords either refuse no value, or have facts of their own. Any other keyword is recorded as a requirement.
var knownKeywords = []string{
	"$schema", "$defs", "title", "description", "examples", "default",
	"type", "enum", "required", "properties", "items", "additionalProperties",
}

// input adds the facts of a schema for what users send.
func (d document) input(place string, schema any) {
	s := d.resolve(schema)
	d.facts.Add(place, "is taken")
	for _, kind := range list(s["type"]) {
		d.facts.Add(place, "may be of type %s", kind)
	}
	for _, value := range list(s["enum"]) {
		d.facts.Add(place, "needs to be one of a list")
		d.facts.Add(place, "may be %v", value)
	}
	for _, name := range list(s["required"]) {
		d.facts.Add(place, "needs %s", name)
	}
	if s["additionalProperties"] == false {
		d.facts.Add(place, "needs no unknown field")
	}
	for keyword, value := range s {
		if !slices.Contains(knownKeywords, keyword) {
			d.facts.Add(place, "needs %s %v", keyword, value)
		}
	}
	d.descend(place, s, d.input)
}

// output adds the facts of a schema for what users receive.
func (d document) output(place string, schema any) {
	s := d.resolve(schema)
	d.facts.Add(place, "is given")
	for _, kind := range list(s["type"]) {
		d.facts.Add(place, "needs to be read as %s", kind)
	}
	for _, name := range list(s["required"]) {
		d.facts.Add(place, "always has %s", name)
	}
	d.descend(place, s, d.output)
}

// descend calls describe with the schemas of the fields, items and map values of s.
func (d document) descend(place string, s node, describe func(string, any)) {
	for name, field := range objectAt(s, "properties") {
		describe(place+"."+name, field)
	}
	for keyword, suffix := range map[string]string{"items": "[]", "additionalProperties": ".*"} {
		if inner := objectAt(s, keyword); inner != nil {
			describe(place+suffix, inner)
		}
	}
}

// AddShape adds the fields and types of a value that was decoded from JSON.
func (f Facts) AddShape(place string, value any) {
	switch value := value.(type) {
	case node:
		for name, field := range value {
			f.AddShape(place+"."+name, field)
		}
	case []any:
		f.Add(place, "is a list")
		for _, item := range value {
			f.AddShape(place+"[]", item)
		}
	case float64:
		f.Add(place, "is a number")
	default:
		f.Add(place, "is a %T", value)
	}
}
