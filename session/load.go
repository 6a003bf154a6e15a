package session

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/loam-memory/loam/internal/textfile"
)

const (
	maxSpecBytes = 1 << 20
	// maxValues bounds the values in a spec. Each use of an alias counts again, since aliases can make
	// a small file expand enormously.
	maxValues = 100_000
)

// Load reads a spec in YAML or JSON. If the spec is not valid, the error is a [Problems] with up to
// a hundred entries.
func Load(r io.Reader) (*Spec, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxSpecBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxSpecBytes:
		return nil, Problems{{Detail: "the spec is over the limit of 1 MiB"}}
	case !utf8.Valid(data) || bytes.ContainsRune(data, 0):
		return nil, Problems{{Detail: "the spec is not UTF-8; save it as that"}}
	}
	tokens := lexer.Tokenize(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	if err := checkShape(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if bad, ok := errors.AsType[yaml.Error](err); ok {
		return nil, Problems{{Line: bad.GetToken().Position.Line, Detail: bad.GetMessage()}}
	} else if err != nil {
		return nil, Problems{{Detail: err.Error()}}
	}
	docs := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(docs) != 1 {
		return nil, Problems{{Detail: fmt.Sprintf("a spec is one document, and this is %d", len(docs))}}
	}

	s := &Spec{lines: map[string]int{"": lineOf(docs[0].Body)}}
	l := loader{checker: checker{lines: s.lines}, anchors: map[string]ast.Node{}}
	l.read(docs[0].Body, reflect.ValueOf(s).Elem(), "")
	l.spec(s)
	if err := l.err(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkShape refuses input on which the parser would take quadratic time and memory. No real spec
// comes near these limits.
func checkShape(tokens token.Tokens) error {
	const maxTokens, maxDepth, maxKeyBytes = 10_000, 32, 64
	var count, depth, previousLength int
	for _, t := range tokens {
		switch t.Type {
		case token.CommentType:
			continue
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		count++
		var detail string
		switch {
		case count > maxTokens:
			detail = fmt.Sprintf("the spec is over the limit of %d names, values and marks", maxTokens)
		case depth > maxDepth:
			detail = fmt.Sprintf("brackets are nested over the limit of %d levels", maxDepth)
		case t.Type == token.MappingValueType && previousLength > maxKeyBytes:
			detail = "this is too long for a field's name; put text in quotes if it has a colon and a space"
		}
		if detail != "" {
			return Problems{{Line: t.Position.Line, Detail: detail}}
		}
		previousLength = len(t.Value)
	}
	return nil
}

// A loader fills a spec from a syntax tree. It is used instead of the YAML library's decoder, which
// stops at the first problem.
type loader struct {
	checker
	anchors map[string]ast.Node
	values  int
}

func lineOf(n ast.Node) int { return n.GetToken().Position.Line }

func (l *loader) read(n ast.Node, into reflect.Value, path string) {
	l.values++
	if l.values > maxValues {
		l.fail("", "with its aliases written out, the spec is too large")
		return
	}
	switch node := n.(type) {
	case *ast.AnchorNode:
		l.read(node.Value, into, path)
		l.anchors[node.Name.GetToken().Value] = node.Value
		return
	case *ast.AliasNode:
		if target := l.anchors[node.Value.GetToken().Value]; target != nil {
			l.read(target, into, path)
		} else {
			l.fail(path, "%s has no anchor before it", node)
		}
		return
	case *ast.TagNode:
		l.read(node.Value, into, path)
		return
	case *ast.LiteralNode:
		n = node.Value
	}
	if into.Kind() == reflect.Pointer { // "memory:" alone is a section with nothing set
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if n == nil || n.Type() == ast.NullType {
		return
	}
	if want := l.fill(n, into, path); want != "" {
		l.fail(path, "must be %s", want)
	}
}

// fill stores the value of n in into. If n has the wrong type, it returns a description of the
// right one.
func (l *loader) fill(n ast.Node, into reflect.Value, path string) (want string) {
	_, scalar := n.(ast.ScalarNode)
	text := n.GetToken().Value // the text as written, so that the scope 1.10 is not read as the number 1.1
	switch into.Kind() {
	case reflect.String:
		if !scalar {
			return "text; put it in quotes if it starts with { or has a colon and a space"
		}
		l.values += len(text) / 32
		into.SetString(text)
	case reflect.Bool:
		b, ok := n.(*ast.BoolNode)
		if !ok {
			return "true or false"
		}
		into.SetBool(b.Value)
	case reflect.Int:
		number, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 32)
		if err != nil {
			return "a whole number"
		}
		into.SetInt(number)
	case reflect.Slice:
		list, ok := n.(*ast.SequenceNode)
		if !ok {
			return "a list"
		}
		into.Set(reflect.MakeSlice(into.Type(), len(list.Values), len(list.Values)))
		for i, item := range list.Values {
			path := fmt.Sprintf("%s[%d]", path, i)
			l.lines[path] = lineOf(item)
			l.read(item, into.Index(i), path)
		}
	default:
		mapping, ok := n.(ast.MapNode)
		if !ok {
			return "a mapping of " + strings.Join(fieldsOf(into), ", ")
		}
		l.fields(mapping, into, path)
	}
	return ""
}

func (l *loader) fields(mapping ast.MapNode, into reflect.Value, parent string) {
	fields := fieldsOf(into)
	for it := mapping.MapRange(); it.Next(); {
		name := it.Key().GetToken().Value
		path := strings.TrimPrefix(parent+"."+name, ".")
		l.lines[path] = lineOf(it.Key())
		l.values++
		if i := slices.Index(fields, name); i >= 0 {
			l.read(it.Value(), into.Field(i), path)
		} else if path != "$schema" {
			l.fail(path, "unknown field; use %s", strings.Join(fields, ", "))
		}
	}
}

// fieldsOf returns the JSON names of a struct's exported fields. These must come before any
// unexported ones, so that a name's index is also its field's index.
func fieldsOf(v reflect.Value) (names []string) {
	for f := range v.Type().Fields() {
		if f.IsExported() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}
