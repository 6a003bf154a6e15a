package setup

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits one server's table, which is two keys deep, and what is in it.
type tomlSyntax struct{}

const serverDepth = 2

func (tomlSyntax) decode(text string) (data map[string]any, _ error) {
	err := toml.Unmarshal([]byte(text), &data)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		return nil, fmt.Errorf("it is not valid TOML at line %d, column %d; mend that", line, column)
	} else if err != nil {
		return nil, errors.New("it is not valid TOML; mend that")
	}
	return data, nil
}

// A statement is a table's header, or a key and its value.
type statement struct {
	at                path
	header            bool
	start, value, end int
}

func statements(text string) (all []statement) {
	var p unstable.Parser
	var table path
	p.Reset([]byte(text))
	for p.NextExpression() {
		node := p.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.at = append(s.at, string(key.Data))
			s.end = int(key.Raw.Offset + key.Raw.Length)
		}
		s.start = lineStart(text, s.end)
		if s.header {
			table = s.at
		} else {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.at = table.to(s.at...)
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		all = append(all, s)
	}
	return all
}

func (tomlSyntax) put(d *document, at path, value any) (string, error) {
	text, all := d.text, statements(d.text)
	value = plain(value)
	// If the path is at or inside the value of an existing key, rewrite that value.
	for _, s := range all {
		if s.header || len(s.at) < serverDepth || !at.within(s.at) || value == nil && len(s.at) == len(at) {
			continue
		}
		return text[:s.value] + inline(with(d.get(s.at), at[len(s.at):], value)) + text[s.end:], nil
	}
	if value == nil {
		return withoutTable(d, all, at), nil
	}
	// Add the key under the nearest table that holds it, or else in a new table at the end.
	var nearest statement
	for _, s := range all {
		if s.header && len(s.at) >= max(serverDepth, len(nearest.at)) && at.within(s.at) {
			nearest = s
		}
	}
	if nearest.header {
		end := lineEnd(text, nearest.end)
		head := document{text: text[:end], newline: d.newline}
		return head.withLines(at[len(nearest.at):].String()+" = "+inline(value)) + text[end:], nil
	}
	table, _ := nested(at[serverDepth:], value).(map[string]any)
	lines := append([]string{"[" + at[:serverDepth].String() + "]"}, pairs(table)...)
	if text != "" {
		lines = slices.Insert(lines, 0, "")
	}
	return d.withLines(lines...), nil
}

// withoutTable removes the lines of all that is within at, and the blank line before a header.
func withoutTable(d *document, all []statement, at path) string {
	text := d.text
	for _, s := range slices.Backward(all) {
		if s.at.within(at) {
			head := text[:s.start]
			if s.header && strings.HasSuffix(head, "\n"+d.newline) {
				head = strings.TrimSuffix(head, d.newline)
			}
			text = head + text[lineEnd(text, s.end):]
		}
	}
	if !strings.HasSuffix(d.text, "\n") {
		text = strings.TrimSuffix(text, d.newline)
	}
	return text
}

// with returns a copy of whole with a value set, or removed if it is nil.
func with(whole any, at path, value any) any {
	if len(at) == 0 {
		return value
	}
	old, _ := whole.(map[string]any)
	table, key := map[string]any{}, at[0].(string)
	maps.Copy(table, old)
	table[key] = with(old[key], at[1:], value)
	if table[key] == nil {
		delete(table, key)
	}
	return table
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// pairs returns a "key = value" line for each key, with command first and the rest in order.
func pairs(table map[string]any) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, place := inline(table[key]), len(lines)
		if key == "command" {
			place = 0
		} else if !bareKey.MatchString(key) {
			key = compact(key)
		}
		lines = slices.Insert(lines, place, key+" = "+value)
	}
	return lines
}

// inline returns a value as one line of TOML. Scalars and lists of them are written as in JSON.
func inline(value any) string {
	if table, ok := value.(map[string]any); ok {
		return "{ " + strings.Join(pairs(table), ", ") + " }"
	}
	return compact(value)
}
