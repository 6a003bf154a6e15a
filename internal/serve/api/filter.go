package api

import (
	"cmp"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

// Filter is [loam.Filter] as a body's fields or a URL's parameters. Times may be plain dates.
type Filter struct {
	Scope     string          `json:"scope,omitempty" query:"scope" doc:"Read with its ancestors. The default is the key's scope, or /"`
	Subtree   bool            `json:"subtree,omitempty" query:"subtree"`
	Kind      memory.Kind     `json:"kind,omitempty" query:"kind"`
	Kinds     []memory.Kind   `json:"kinds,omitempty" query:"kinds,explode" doc:"Any of these"`
	Tags      []string        `json:"tags,omitempty" query:"tags,explode" doc:"All of these"`
	OfAgent   string          `json:"of_agent,omitempty" query:"of_agent"`
	OfUser    string          `json:"of_user,omitempty" query:"of_user"`
	OfSession string          `json:"of_session,omitempty" query:"of_session"`
	File      string          `json:"file,omitempty" query:"file" doc:"Facts anchored to this file or folder"`
	After     string          `json:"after,omitempty" query:"after"`
	Before    string          `json:"before,omitempty" query:"before"`
	All       bool            `json:"all,omitempty" query:"all" doc:"Every status"`
	Statuses  []memory.Status `json:"statuses,omitempty" query:"statuses,explode" doc:"Any of these"`
	AsOf      string          `json:"as_of,omitempty" query:"as_of" doc:"What was true then"`
	KnownAt   string          `json:"known_at,omitempty" query:"known_at" doc:"What was current in the store then"`

	// Metadata is only for a body. A URL has the entries of [FormatMetadata] instead.
	Metadata map[string]string `json:"metadata,omitempty" doc:"Each of these keys must have exactly this value. A key cannot be empty or contain ="`
}

// FilterOf is the inverse of [Filter.Parse].
func FilterOf(f loam.Filter) Filter {
	return Filter{
		Scope:     f.Scope,
		Subtree:   f.Subtree,
		Kinds:     f.Kinds,
		Tags:      f.Tags,
		Metadata:  f.Metadata,
		OfAgent:   f.Agent,
		OfUser:    f.User,
		OfSession: f.Session,
		File:      f.File,
		After:     FormatTime(f.After),
		Before:    FormatTime(f.Before),
		All:       f.All,
		Statuses:  f.Statuses,
		AsOf:      FormatTime(f.AsOf),
		KnownAt:   FormatTime(f.KnownAt),
	}
}

// Parse returns f as the engine takes it, in the home's scope unless it names one.
func (f Filter) Parse(home core.Home) (loam.Filter, error) {
	parsed := loam.Filter{
		Scope:    home.Resolve(f.Scope),
		Subtree:  f.Subtree,
		Kinds:    f.Kinds,
		Tags:     f.Tags,
		Metadata: f.Metadata,
		Agent:    f.OfAgent,
		User:     f.OfUser,
		Session:  f.OfSession,
		File:     f.File,
		All:      f.All,
		Statuses: f.Statuses,
	}
	if f.Kind != "" {
		parsed.Kinds = append(parsed.Kinds, f.Kind)
	}
	err := cmp.Or(
		ParseTime(&parsed.After, "after", f.After),
		ParseTime(&parsed.Before, "before", f.Before),
		ParseTime(&parsed.AsOf, "as_of", f.AsOf),
		ParseTime(&parsed.KnownAt, "known_at", f.KnownAt),
	)
	return parsed, err
}

// ParseTime parses the value of the field name, unless it is empty.
func ParseTime(into *time.Time, name, value string) error {
	if value == "" {
		return nil
	}
	t, err := dates.Parse(value, "")
	if err != nil {
		return memory.Errorf(memory.ErrInvalid, "%s is not a date that can be read one way; write YYYY-MM-DD, or an RFC 3339 time", name)
	}
	*into = t
	return nil
}

// FormatTime is the inverse of [ParseTime].
func FormatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}
