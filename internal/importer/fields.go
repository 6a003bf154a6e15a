package importer

import (
	"slices"
	"strings"
	"unicode"
)

// A field is a part of a Row that a column can be stored in.
type field struct {
	// names are the real name and then its aliases, best first, without separators.
	names []string
	// target returns a pointer to the field in r. It is nil for a computed field, which is dropped.
	target func(r *Row) any
}

var textField = &fields[0]

var privateField, _ = fieldNamed("private")

var fields = [...]field{
	{[]string{"text", "content", "memory", "note", "body", "message", "notes"}, func(r *Row) any { return &r.Text }},
	{[]string{"id"}, func(r *Row) any { return &r.ID }},
	{[]string{"scope"}, func(r *Row) any { return &r.Scope }},
	{[]string{"kind"}, func(r *Row) any { return &r.Kind }},
	{[]string{"key"}, func(r *Row) any { return &r.Key }},
	{[]string{"private", "isprivate"}, func(r *Row) any { return &r.Private }},
	{[]string{"status"}, func(r *Row) any { return &r.Status }},
	{[]string{"tags", "tag", "labels"}, func(r *Row) any { return &r.Tags }},
	{[]string{"metadata"}, func(r *Row) any { return &r.Metadata }},
	{[]string{"importance"}, func(r *Row) any { return &r.Importance }},
	{[]string{"pinned", "pin"}, func(r *Row) any { return &r.Pinned }},
	{[]string{"at", "timestamp", "datetime", "date", "createdat", "created"}, func(r *Row) any { return &r.At }},
	{[]string{"until"}, func(r *Row) any { return &r.Until }},
	{[]string{"recordedat"}, func(r *Row) any { return &r.RecordedAt }},
	{[]string{"retiredat"}, func(r *Row) any { return &r.RetiredAt }},
	{[]string{"expiresat", "expires"}, func(r *Row) any { return &r.ExpiresAt }},
	{[]string{"agent"}, func(r *Row) any { return &r.Agent }},
	{[]string{"user"}, func(r *Row) any { return &r.User }},
	{[]string{"session", "sessionid"}, func(r *Row) any { return &r.Session }},
	{[]string{"speaker"}, func(r *Row) any { return &r.Speaker }},
	{[]string{"ref"}, func(r *Row) any { return &r.Ref }},
	{[]string{"links"}, func(r *Row) any { return &r.Links }},
	{[]string{"anchors"}, func(r *Row) any { return &r.Anchors }},
	{[]string{"history"}, func(r *Row) any { return &r.History }},
	{[]string{"uses"}, func(r *Row) any { return &r.Uses }},
	{[]string{"state"}, func(r *Row) any { return &r.State }},
	{[]string{"seq", "hits", "salience", "score", "contests", "newer", "conflicts", "duplicates", "stale"}, nil},
}

// fieldNamed returns the field that name stands for in any case and spacing, or
// nil. The rank is 0 for the real name, and higher for each alias.
func fieldNamed(name string) (f *field, rank int) {
	name = foldName(name)
	for i := range fields {
		if rank := slices.Index(fields[i].names, name); rank >= 0 {
			return &fields[i], rank
		}
	}
	return nil, 0
}

// foldName returns name in lower case, without separators.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '\ufeff' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
