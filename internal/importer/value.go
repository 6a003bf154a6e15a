package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
)

// A value is a JSON value or a CSV cell, without its quoting. Its data is only
// good until the input moves on.
type value struct {
	data []byte
	kind valueKind
}

type valueKind uint8

const (
	null valueKind = iota
	bareCell
	quotedCell
	jsonString
	jsonNumber
	jsonBool
	jsonContainer
)

// jsonValue wraps JSON that has been scanned.
func jsonValue(raw []byte) value {
	switch raw[0] {
	case '"':
		return value{unquote(raw), jsonString}
	case '{', '[':
		return value{raw, jsonContainer}
	case 't', 'f':
		return value{raw, jsonBool}
	case 'n':
		return value{}
	}
	return value{raw, jsonNumber}
}

func (v value) filled() bool { return len(bytes.TrimSpace(v.data)) > 0 }

// tidy takes the padding off a cell, and empties one that holds what databases
// and spreadsheets write for no value.
func (v value) tidy() value {
	if v.kind == bareCell || v.kind == quotedCell {
		v.data = bytes.TrimSpace(v.data)
		switch string(v.data) {
		case "NULL", `\N`, "#N/A", "N/A":
			v.data = nil
		}
	}
	return v
}

// placeholder reports whether v is a way to say "no value", for a field that
// cannot take it as a value.
func (v value) placeholder() bool {
	switch v.folded() {
	case "", "-", "na", "n/a", "nan", "nat", "none", "null":
		return true
	}
	return false
}

func (v value) folded() string { return strings.ToLower(string(bytes.TrimSpace(v.data))) }

// maxShown is the longest value that an error quotes. A longer one is likely a memory's text in the wrong column.
const maxShown = 80

// isNot returns the error that v is not the kind of value that what describes.
func (v value) isNot(what string) error {
	if v.kind == jsonContainer || len(v.data) > maxShown {
		return errors.New("the value is not " + what)
	}
	return fmt.Errorf("%q is not %s", v.data, what)
}

func (v value) string() (string, error) {
	if v.kind == jsonContainer || v.kind == jsonBool {
		return "", v.isNot("a string; write one in double quotes")
	}
	return string(v.data), nil
}

// word reads one of a fixed set of words. Which are in the set is for the engine to say.
func word[T ~string](v value) (T, error) {
	if _, err := v.string(); err != nil || v.placeholder() {
		return "", err
	}
	return T(v.folded()), nil
}

func (v value) bool() (bool, error) {
	switch v.folded() {
	case "true", "t", "yes", "y", "on", "1", "1.0", "x":
		return true, nil
	case "false", "f", "no", "n", "off", "0", "0.0":
		return false, nil
	}
	return false, v.isNot("a yes or no; write true or false")
}

func (v value) importance() (int, error) {
	f, err := strconv.ParseFloat(strings.Replace(v.folded(), ",", ".", 1), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > math.MaxInt32 {
		return 0, v.isNot("a whole number; write 1 to 5")
	}
	return int(f), nil
}

func (v value) time(order dates.Order) (time.Time, error) {
	if v.kind == jsonContainer || len(v.data) > maxShown {
		return time.Time{}, v.isNot("a date; write YYYY-MM-DD")
	}
	return dates.Parse(string(v.data), order)
}

// tags reads a JSON list as it is, or splits a string.
func (v value) tags() (tags []string, err error) {
	const want = `a list of tags; write ["a", "b"] or "a, b"`
	if items, ok := membersOf(v.data, "["); ok {
		for _, item := range items {
			tag := jsonValue(item.value)
			if tag.kind == jsonContainer {
				return nil, v.isNot(want)
			}
			if tag.kind != null {
				tags = append(tags, string(tag.data))
			}
		}
		return tags, nil
	}
	s, err := v.string()
	if err != nil {
		return nil, v.isNot(want)
	}
	padding := " \t"
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") { // ['a', 'b'], from Python
		s = s[1 : len(s)-1]
		padding += `'"`
	}
	for tag := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		if tag = strings.Trim(tag, padding); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

// metadata reads a JSON object. A member that is not a string is kept as its JSON text.
func (v value) metadata() (m map[string]string, err error) {
	members, ok := membersOf(v.data, "{")
	if !ok {
		return nil, v.isNot(`a JSON object; write {"name": "value"}`)
	}
	for _, member := range members {
		item := jsonValue(member.value)
		if item.kind == null {
			continue
		}
		var compact bytes.Buffer
		if item.kind == jsonContainer && json.Compact(&compact, item.data) == nil {
			item.data = compact.Bytes()
		}
		if m == nil {
			m = make(map[string]string, len(members))
		}
		m[string(unquote(member.name))] = string(item.data)
	}
	return m, nil
}

func (v value) state() (json.RawMessage, error) {
	if v.kind != jsonContainer || v.data[0] != '{' {
		return nil, errNotState
	}
	var compact bytes.Buffer
	if json.Compact(&compact, v.data) != nil {
		return nil, v.isNot("strict JSON; remove its trailing comma")
	}
	return compact.Bytes(), nil
}

// unmarshal reads a list that only an export writes, and so is strict.
func (v value) unmarshal(list any) error {
	if json.Unmarshal(v.data, list) != nil {
		return v.isNot("a list of objects as loam export writes it; correct or remove it")
	}
	return nil
}
