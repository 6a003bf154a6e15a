package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/scanner"

	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON, with or without comments and trailing commas.
type jsonSyntax struct{}

const space = " \t\r\n"

var (
	position    = regexp.MustCompile(`line \d+, column \d+`)
	lineBreak   = regexp.MustCompile(`\r?\n`)
	firstIndent = regexp.MustCompile(`(?m)^([ \t]+)"`)
)

// parseJSON ends the text with a newline, which hujson wants after a last comment.
func parseJSON(text string) (hujson.Value, error) {
	return hujson.Parse([]byte(strings.TrimSuffix(text, "\n") + "\n"))
}

// tooDeep applies the limit of encoding/json, without which hujson would overflow the stack.
func tooDeep(text string) bool {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Mode, s.Error = scanner.ScanStrings|scanner.ScanComments, func(*scanner.Scanner, string) {}
	for depth := 0; depth <= 10_000; {
		switch s.Scan() {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case scanner.EOF:
			return false
		}
	}
	return true
}

func (jsonSyntax) decode(text string) (data map[string]any, _ error) {
	if strings.Trim(text, space) == "" {
		return nil, nil
	}
	if tooDeep(text) {
		return nil, errors.New("it is nested too deeply; mend that")
	}
	root, err := parseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON at %s; mend that", position.FindString(err.Error()))
	}
	root.Standardize()
	if json.Unmarshal(root.Pack(), &data) != nil || data == nil {
		return nil, errors.New("it is not a JSON object; mend that")
	}
	return data, nil
}

// An item is an object's member or an array's element.
type item struct {
	step  any
	start int
	value hujson.Value
}

// comma returns where the comma after the item is, if it has one.
func (it item) comma() int { return it.value.EndOffset + len(it.value.AfterExtra) }

func itemsOf(v hujson.Value) (items []item) {
	switch v := v.Value.(type) {
	case *hujson.Object:
		for _, m := range v.Members {
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, m.Value})
		}
	case *hujson.Array:
		for i, e := range v.Elements {
			items = append(items, item{i, e.StartOffset, e})
		}
	}
	return items
}

func (jsonSyntax) put(d *document, at path, value any) (string, error) {
	e := jsonEditor{text: d.text, newline: d.newline, unit: "  "}
	if d.data == nil {
		e.text = "{}" + d.newline
	}
	if found := firstIndent.FindStringSubmatch(e.text); found != nil {
		e.unit = found[1]
	}
	node, err := parseJSON(e.text)
	if err != nil {
		return "", err
	}
	for depth, step := range at {
		_, isKey := step.(string)
		switch kind := node.Value.Kind(); {
		case kind == 'n':
			return e.overwrite(node, nested(at[depth:], value)), nil
		case isKey && kind != '{':
			return "", fmt.Errorf("%s is not an object; mend that", at[:depth])
		case !isKey && kind != '[':
			return "", fmt.Errorf("%s is not a list; mend that", at[:depth])
		}
		items, found := itemsOf(node), -1
		for i, it := range items {
			if it.step == step { // of keys that repeat, the last counts
				found = i
			}
		}
		switch {
		case found < 0:
			return e.insert(node, step, nested(at[depth+1:], value)), nil
		case value == nil && depth == len(at)-1:
			return e.cut(node, found), nil
		}
		node = items[found].value
	}
	return e.overwrite(node, value), nil
}

// A jsonEditor splices text, in the layout that the text already has.
type jsonEditor struct{ text, newline, unit string }

func (e jsonEditor) indentAt(offset int) string {
	line := e.text[lineStart(e.text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (e jsonEditor) render(value any, indent string) string {
	return strings.ReplaceAll(encode(value, indent, e.unit), "\n", e.newline)
}

func (e jsonEditor) overwrite(node hujson.Value, value any) string {
	return e.text[:node.StartOffset] + e.render(value, e.indentAt(node.StartOffset)) + e.text[node.EndOffset:]
}

// insert adds an item after the last one, and after any comments on it.
func (e jsonEditor) insert(parent hujson.Value, step, value any) string {
	var label string
	if key, ok := step.(string); ok {
		label = compact(key) + ": "
	}
	items, closing := itemsOf(parent), parent.EndOffset-1
	outer := e.indentAt(parent.StartOffset)
	indent := outer + e.unit
	end := parent.StartOffset + 1 // of what comes before the new item
	var before, after string      // the text on each side of the new item's line
	if len(items) > 0 {
		last := items[len(items)-1]
		end = last.value.EndOffset
		if lineStart(e.text, last.start) <= parent.StartOffset { // the items are on the line of the opening bracket
			return e.text[:end] + ", " + label + compact(value) + e.text[end:]
		}
		indent = e.indentAt(last.start)
		if last.value.AfterExtra != nil { // the file has trailing commas
			after = ","
		} else {
			before = ","
		}
	}
	at := len(strings.TrimRight(e.text[:closing], space))
	if found := lineBreak.FindStringIndex(e.text[at:closing]); found != nil {
		e.newline = e.text[at+found[0] : at+found[1]] // a file may mix line ends
		at += found[0]
	} else if len(items) == 0 {
		after = e.newline + outer
	}
	return e.text[:end] + before + e.text[end:at] + e.newline + indent + label + e.render(value, indent) + after + e.text[at:]
}

// cut removes an item and one comma, and keeps the comments around it.
func (e jsonEditor) cut(parent hujson.Value, i int) string {
	items := itemsOf(parent)
	it := items[i]
	head, tail := e.text[:it.start], e.text[it.value.EndOffset:]
	if i < len(items)-1 || it.value.AfterExtra != nil {
		tail = string(it.value.AfterExtra) + e.text[it.comma()+1:]
	} else if i > 0 {
		head = head[:items[i-1].comma()] + head[items[i-1].comma()+1:]
	}
	start, end := lineStart(head, len(head)), lineEnd(tail, 0)
	bare, rest := strings.TrimRight(head, space), strings.TrimLeft(tail, space)
	switch {
	case len(bare) == parent.StartOffset+1 && len(rest) == len(e.text)-parent.EndOffset+1: // only the brackets are left
		return bare + rest
	case strings.Trim(head[start:]+tail[:end], space) == "": // the item had its lines to itself
		return head[:start] + tail[end:]
	}
	return strings.TrimSuffix(head, " ") + tail
}
