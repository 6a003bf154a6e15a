package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A binder builds rows from named values, whatever format they came in.
type binder struct {
	opts    Options
	columns map[string]column
	ignored map[string]bool
	scratch Row
	owner   string // of the list being read, if the object that wraps it names one

	rowsRead    int
	hasMessages bool // an earlier row was a message of a chat
}

// maxNames bounds the binder's memory when every row brings new names.
const maxNames = 4096

// A column is a name as the file spells it, and where its values go, if anywhere.
type column struct {
	name  string
	field *field
	rank  int // 0 if name is the field's real name, and higher for each alias
	clue  clue
}

func newBinder(opts Options) *binder {
	return &binder{opts: opts, columns: map[string]column{}, ignored: map[string]bool{}}
}

func (b *binder) column(name []byte) column {
	c, ok := b.columns[string(name)]
	if !ok {
		c.name = string(name)
		c.field, c.rank = fieldNamed(c.name)
		c.clue = clues[foldName(c.name)]
		if len(b.columns) < maxNames && len(name) <= memory.MaxNameBytes {
			b.columns[c.name] = c
		}
	}
	return c
}

// ignore reports, once, that a column is not imported.
func (b *binder) ignore(name string) {
	if b.opts.Ignored == nil || name == "" || b.ignored[name] || len(b.ignored) >= maxNames || len(name) > memory.MaxNameBytes {
		return
	}
	b.ignored[name] = true
	b.opts.Ignored(name)
}

// assignFields gives each field to the column whose name for it is best, and clears the field of
// every other column. It reports the columns that are not imported.
func (b *binder) assignFields(columns []column) error {
	assigned := make([]*column, 0, len(fields))
	for i := range columns {
		c := &columns[i]
		switch {
		case c.clue != noClue: // each row shows whether it is used
			continue
		case c.field == nil:
			b.ignore(c.name)
			continue
		case c.field.target == nil:
			c.field = nil
			continue
		}
		k := slices.IndexFunc(assigned, func(other *column) bool { return other.field == c.field })
		if k < 0 {
			assigned = append(assigned, c)
			continue
		}
		if assigned[k].rank == c.rank {
			return fmt.Errorf("%q is given twice; remove or rename one", c.name)
		}
		loser := c
		if c.rank < assigned[k].rank {
			loser = assigned[k]
			assigned[k] = c
		}
		loser.field = nil
		b.ignore(loser.name)
	}
	return nil
}

// row builds a Row from a value for each column. The columns must have been through assignFields.
func (b *binder) row(columns []column, values []value) (Row, error) {
	r := &b.scratch
	*r = Row{}
	var found rowClues
	for i, c := range columns {
		v := values[i]
		if c.field != textField {
			v = v.tidy()
		}
		if c.clue != noClue {
			found.values[c.clue] = v
		}
		if c.field == textField {
			found.hasContent = strings.EqualFold(c.name, "content")
		}
		if c.field == nil || len(v.data) == 0 {
			continue
		}
		switch err := b.set(c.field.target(r), v); {
		case errors.Is(err, errNotState):
			b.ignore(c.name)
		case err != nil && !v.placeholder():
			return Row{}, fmt.Errorf("%s: %w", c.name, err)
		case err == nil && c.field == privateField:
			found.decided = true
		}
	}
	b.protect(r, &found)
	b.rowsRead++
	for _, c := range columns {
		if c.clue != noClue && !found.used[c.clue] && found.values[c.clue].filled() {
			b.ignore(c.name)
		}
	}
	if r.Text == "" && r.State == nil {
		return Row{}, errors.New(`no text; give the row a "text" that is not empty`)
	}
	return *r, nil
}

// errNotState is for a "state" that means something else, such as "open" or "Ohio".
var errNotState = errors.New("not a state record")

// set parses v into target, which points to a field of a Row.
func (b *binder) set(target any, v value) (err error) {
	switch p := target.(type) {
	case *string:
		*p, err = v.string()
	case *memory.Kind:
		*p, err = word[memory.Kind](v)
	case *memory.Status:
		*p, err = word[memory.Status](v)
	case *bool:
		*p, err = v.bool()
	case *int:
		*p, err = v.importance()
	case *time.Time:
		*p, err = v.time(b.opts.DateOrder)
	case *[]string:
		*p, err = v.tags()
	case *map[string]string:
		*p, err = v.metadata()
	case *json.RawMessage:
		*p, err = v.state()
	default:
		err = v.unmarshal(p)
	}
	return err
}
