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
	for p.Reset([]byte(text)); p.NextExpression(); {
		node := p.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.at, s.end = append(s.at, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
		}
		if s.start = lineStart(text, s.end); s.header {
			table = s.at
		} else {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.at, s.end = table.to(s.at...), int(node.Raw.Offset+node.Raw.Length)
		}
		all = append(all, s)
	}
	return all
}

func (tomlSyntax) put(d *document, at path, value any) (string, error) {
	text, all := d.text, statements(d.text)
	value = plain(value)
	for _, s := range all {
		if s.header || len(s.at) < serverDepth || !at.within(s.at) || value == nil && len(s.at) == len(at) {
			continue
		}
		return text[:s.value] + inline(with(d.get(s.at), at[len(s.at):], value)) + text[s.end:], nil
	}
	if value == nil {
		return withoutTable(d, all, at), nil
	}
	var home statement
	for _, s := range all {
		if s.header && len(s.at) >= max(serverDepth, len(home.at)) && at.within(s.at) {
			home = s
		}
	}
	if home.header {
		end := lineEnd(text, home.end)
		head := document{text: text[:end], newline: d.newline}
		return head.withLines(at[len(home.at):].String()+" = "+inline(value)) + text[end:], nil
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
	if table[key] = with(old[key], at[1:], value); table[key] == nil {
		delete(table, key)
	}
	return table
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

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

// inline relies on JSON's scalars and lists of them being TOML's too.
func inline(value any) string {
	if table, ok := value.(map[string]any); ok {
		return "{ " + strings.Join(pairs(table), ", ") + " }"
	}
	return compact(value)
}
