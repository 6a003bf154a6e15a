package tools

import (
	"encoding/json"
	"strings"
)

// unquote turns each argument that a client has sent as a string into the value that it plainly means,
// where the schema wants another type. A model cannot mend that when it is its client that does the quoting.
func (t Tool) unquote(arguments any) any {
	if whole, isString := arguments.(string); isString && json.Unmarshal([]byte(whole), &arguments) != nil {
		return whole
	}
	named, _ := arguments.(map[string]any)
	for name, value := range named {
		quoted, isString := value.(string)
		wanted := t.Schema.Properties[name].Type
		if isString && wanted != "" && wanted != "string" {
			named[name] = valueOf(strings.TrimSpace(quoted), wanted)
		}
	}
	return arguments
}

// valueOf returns the value of a type that a string spells. If it spells none, the string itself is returned,
// for the decoder to refuse.
func valueOf(s, wanted string) any {
	if s == "" || s == "null" {
		return nil
	}
	if wanted == "array" && !strings.HasPrefix(s, "[") {
		items := strings.Split(s, ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items
	}
	spelled := s
	if wanted == "boolean" {
		spelled = strings.ToLower(s) // Python writes True
	}
	var value any
	if json.Unmarshal([]byte(spelled), &value) != nil {
		return s
	}
	return value
}
