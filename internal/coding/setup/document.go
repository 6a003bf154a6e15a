package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

// A syntax reads and edits the text of one kind of file.
type syntax interface {
	// decode's errors quote nothing from the text, which may hold secrets.
	decode(text string) (map[string]any, error)
	// put returns d's text with a value set, or removed if it is nil. The text is valid,
	// and what is to be removed exists.
	put(d *document, at path, value any) (string, error)
}

// A document is a settings file that is being edited. After an error, edits do nothing.
type document struct {
	syntax
	file, original string
	bom, text      string
	newline        string
	data           map[string]any
	edits          []string
	deleted        bool
	err            error
}

// read returns the document in a file. A missing file is an empty document.
func read(file string) *document {
	text, err := contents(file)
	d := parse(file, text)
	d.err = cmp.Or(err, d.err)
	return d
}

// parse returns the document in a file's text. The file's extension decides the syntax.
func parse(file, text string) *document {
	d := &document{file: file, original: text, text: strings.TrimPrefix(text, "\ufeff"), syntax: jsonSyntax{}, newline: "\n"}
	switch filepath.Ext(file) {
	case ".toml":
		d.syntax = tomlSyntax{}
	case ".yaml":
		d.syntax = yamlSyntax{}
	}
	d.bom = text[:len(text)-len(d.text)]
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.Contains(text, "\x00") {
		d.err = errors.New("it is not UTF-8; save it as that")
	} else {
		d.data, d.err = d.decode(d.text)
	}
	return d
}

func contents(file string) (string, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err == nil && !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file; move it away")
	}
	data, err := os.ReadFile(file)
	return string(data), err
}

func (d *document) get(at path) any { return at.in(d.data) }

// itemsAt returns the path of each item of a list.
func (d *document) itemsAt(at path) []path {
	list, _ := d.get(at).([]any)
	items := make([]path, len(list))
	for i := range list {
		items[i] = at.to(i)
	}
	return items
}

// delete has save delete the file.
func (d *document) delete() {
	d.deleted = true
	d.edits = []string{"- the whole file"}
}

// set sets a value. The list of edits shows the new value, but never the old one, which may be secret.
func (d *document) set(at path, value any) { d.edit(at, value, "+ "+at.String()+" = "+compact(value)) }

func (d *document) remove(at path) { d.edit(at, nil, "- "+at.String()) }

// edit sets a value, or removes it if it is nil. It then reads the new text back, and fails unless only that value has changed.
func (d *document) edit(at path, value any, shown string) {
	want := compact(plain(value))
	if d.err != nil || compact(d.get(at)) == want {
		return
	}
	if d.text, d.err = d.put(d, at, value); d.err != nil {
		return
	}
	rest := without(d.data, at)
	var err error
	d.data, err = d.decode(d.text)
	_, inList := at[len(at)-1].(int) // where another item may have moved into its place
	changed := inList || compact(d.get(at)) == want
	if err != nil || !changed || !reflect.DeepEqual(without(d.data, at), rest) {
		d.err = fmt.Errorf("%s cannot be edited in the form that the file has; change it by hand", at)
	}
	d.edits = append(d.edits, shown)
}

// withLines returns the text with lines added at its end.
func (d *document) withLines(lines ...string) string {
	added := strings.Join(lines, d.newline)
	if d.text == "" || strings.HasSuffix(d.text, "\n") {
		return d.text + added + d.newline
	}
	return d.text + d.newline + added
}

func encode(value any, prefix, indent string) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent(prefix, indent)
	_ = enc.Encode(value) // Loam's values all encode
	return strings.TrimSpace(b.String())
}

func compact(value any) string { return encode(value, "", "") }

// plain returns value as maps, lists and scalars.
func plain(value any) (out any) {
	_ = json.Unmarshal([]byte(compact(value)), &out)
	return out
}

// A Change is what was done to one file, or would be.
type Change struct {
	Client string   `json:"client,omitempty"`
	File   string   `json:"file"`
	Edits  []string `json:"edits"`
	// Error says why the file was left alone.
	Error string `json:"error,omitempty"`
}

func (d *document) save(client string, mode fileMode, dryRun bool) Change {
	switch {
	case d.err != nil || len(d.edits) == 0 || dryRun:
	case d.deleted:
		d.err = os.Remove(d.file)
	default:
		d.err = replace(d.file, d.original, d.bom+d.text, mode)
	}
	change := Change{Client: client, File: d.file, Edits: []string{}}
	if d.err != nil {
		change.Error = d.err.Error()
	} else {
		change.Edits = append(change.Edits, d.edits...)
	}
	return change
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns where the next line starts.
func lineEnd(text string, at int) int {
	return at + cmp.Or(strings.IndexByte(text[at:], '\n')+1, len(text)-at)
}
