package sqlrow

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

type record = store.Record

// columns says how each field of a record is stored, in every SQL driver. An unset value is NULL,
// a time is microseconds since the Unix epoch, and a list or map is JSON.
//
// To store a new field, add a line at the end, and give each driver a migration that adds the column.
var columns = []column{
	text("id", func(r *record) *string { return &r.ID }),
	optional(integer("digest", func(r *record) *int64 { return &r.Digest })),
	text("scope", func(r *record) *string { return &r.Scope }),
	text("kind", func(r *record) *memory.Kind { return &r.Kind }),
	optional(text("key", func(r *record) *string { return &r.Key })),
	text("status", func(r *record) *memory.Status { return &r.Status }),
	boolean("private", func(r *record) *bool { return &r.Private }),
	integer("importance", func(r *record) *int { return &r.Importance }),
	boolean("pinned", func(r *record) *bool { return &r.Pinned }),
	timestamp("at", func(r *record) *time.Time { return &r.At }),
	timestamp("until", func(r *record) *time.Time { return &r.Until }),
	timestamp("recorded_at", func(r *record) *time.Time { return &r.RecordedAt }),
	timestamp("retired_at", func(r *record) *time.Time { return &r.RetiredAt }),
	timestamp("expires_at", func(r *record) *time.Time { return &r.ExpiresAt }),
	optional(text("agent", func(r *record) *string { return &r.Agent })),
	optional(text("user", func(r *record) *string { return &r.User })),
	optional(text("session", func(r *record) *string { return &r.Session })),
	optional(text("speaker", func(r *record) *string { return &r.Speaker })),
	optional(text("ref", func(r *record) *string { return &r.Ref })),
	jsonList("tags", func(r *record) *[]string { return &r.Tags }),
	jsonMap("metadata", func(r *record) *map[string]string { return &r.Metadata }),
	jsonList("links", func(r *record) *[]memory.Link { return &r.Links }),
	{name: "audit", encode: (*Codec).encodeAudit, decode: (*Codec).decodeAudit},
	text("text", func(r *record) *string { return &r.Text }),
	jsonColumn("anchors", func(r *record) **memory.Anchors { return &r.Anchors }, countSet),
}

var (
	// Names are the columns of a record's row, in the order of Encode and Decode. The last is the checksum.
	Names = rowNames()
	// Columns is Names as a list for SQL. PostgreSQL reserves the word user.
	Columns = strings.Replace(strings.Join(Names, ", "), " user,", ` "user",`, 1)
	// Count is the number of Names.
	Count = len(Names)
)

func rowNames() []string {
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	return slices.Clip(append(names, "checksum"))
}

// A column converts one field to a value for the database, which is nil, a string, an int64 or a bool, and back.
// A value of the wrong type decodes as unset: the checksum is what finds damage.
type column struct {
	name   string
	encode func(*Codec, *record) (any, error)
	decode func(*Codec, *record, any) error
}

// scalar returns a column whose conversions cannot fail.
func scalar[T any](name string, field func(*record) *T, encode func(T) any, decode func(any) T) column {
	return column{
		name:   name,
		encode: func(_ *Codec, r *record) (any, error) { return encode(*field(r)), nil },
		decode: func(_ *Codec, r *record, value any) error {
			*field(r) = decode(value)
			return nil
		},
	}
}

func text[T ~string](name string, field func(*record) *T) column {
	return scalar(name, field, func(v T) any { return string(v) }, func(value any) T { return T(asString(value)) })
}

func integer[T int | int64](name string, field func(*record) *T) column {
	return scalar(name, field, func(v T) any { return int64(v) }, func(value any) T { return T(asInteger(value)) })
}

func boolean(name string, field func(*record) *bool) column {
	isTrue := func(value any) bool { return value == true || value == int64(1) } // SQLite has no booleans
	return scalar(name, field, func(v bool) any { return v }, isTrue)
}

func timestamp(name string, field func(*record) *time.Time) column {
	toMicros := func(t time.Time) any {
		if t.IsZero() {
			return nil
		}
		return t.UnixMicro()
	}
	return scalar(name, field, toMicros, asTime)
}

// optional returns c with NULL stored in place of an empty value.
func optional(c column) column {
	encode := c.encode
	c.encode = func(codec *Codec, r *record) (any, error) {
		value, err := encode(codec, r)
		if isEmpty(value) {
			return nil, err
		}
		return value, err
	}
	return c
}

func jsonList[T any](name string, field func(*record) *[]T) column {
	return jsonColumn(name, field, func(list []T) int { return len(list) })
}

func jsonMap[T any](name string, field func(*record) *map[string]T) column {
	return jsonColumn(name, field, func(m map[string]T) int { return len(m) })
}

func jsonColumn[T any](name string, field func(*record) *T, length func(T) int) column {
	return column{
		name:   name,
		encode: func(_ *Codec, r *record) (any, error) { return encodeJSON(field(r), length(*field(r))) },
		decode: func(_ *Codec, r *record, value any) error { return decodeJSON(value, field(r)) },
	}
}

func countSet[T any](pointer *T) int {
	if pointer == nil {
		return 0
	}
	return 1
}

func encodeJSON(v any, length int) (any, error) {
	if length == 0 {
		return nil, nil
	}
	data, err := json.Marshal(v)
	return string(data), err
}

func decodeJSON(value, into any) error {
	data := asString(value)
	if data == "" {
		return nil
	}
	return json.Unmarshal([]byte(data), into)
}

func isEmpty(value any) bool {
	return value == nil || value == "" || value == int64(0) || value == false
}

func asString(value any) string {
	s, _ := value.(string)
	return s
}

func asInteger(value any) int64 {
	n, _ := value.(int64)
	return n
}

func asTime(value any) time.Time {
	micros, isSet := value.(int64)
	if !isSet {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}
