package index

import (
	"slices"

	"github.com/loam-memory/loam/store"
)

// Compare builds a new index from the snapshot, and returns the name of the first part in which v
// differs from it. It returns "" if they agree, or if v has moved past the snapshot and so cannot
// be compared.
func (v View) Compare(snap store.Snapshot) (string, error) {
	head := store.Head{Shard: v.Shard, Position: v.Position}
	if known, err := snap.Knows(head); !known {
		return "", err
	}
	fresh := newIndex()
	if _, err := fresh.follow(snap, head, v.Source); err != nil {
		return "", err
	}
	x := v.Index
	totals := x.Totals
	totals.Symbols = fresh.Totals.Symbols
	switch {
	case len(x.Docs) != len(fresh.Docs) || totals != fresh.Totals:
		return "counts", nil
	case !slices.Equal(x.Sessions, fresh.Sessions):
		return "conversations", nil
	case !slices.Equal(x.Mentions, fresh.Mentions):
		return "dates", nil
	case !slices.Equal(x.Vectors.Values, fresh.Vectors.Values) || !slices.Equal(x.Vectors.Rows, fresh.Vectors.Rows):
		return "vectors", nil
	}
	mine, theirs := x.names(), fresh.names()
	for doc := range x.Docs {
		a, pastA := x.describe(doc, mine)
		b, pastB := fresh.describe(doc, theirs)
		if a != b || !slices.Equal(pastA, pastB) {
			return "fields", nil
		}
		if !slices.Equal(x.metadata.of(doc), fresh.metadata.of(doc)) {
			return "metadata", nil
		}
	}
	var a, b []Posting
	for _, either := range []*Index{x, fresh} {
		for term := range either.Terms("") {
			a = x.AppendPostings(a[:0], term)
			b = fresh.AppendPostings(b[:0], term)
			if !isName(term) && !slices.Equal(a, b) {
				return "words", nil
			}
		}
	}
	return "", nil
}

// A description is a doc without the numbers that depend on the order of changes.
type description struct {
	Doc
	Mark
	Detail
	until, expiresAt int64
	names            [5]string
}

func (x *Index) describe(doc int, names map[Symbol]string) (description, []phase) {
	d := description{Doc: x.Docs[doc], Mark: x.Marks[doc], Detail: x.Details[doc]}
	for i, s := range []*Symbol{&d.Speaker, &d.Tags, &d.agent, &d.user, &d.session} {
		d.names[i] = names[*s]
		*s = 0
	}
	l := x.lifecycles[d.lifecycle]
	d.until, d.expiresAt = l.until, l.expiresAt
	d.lifecycle = 0
	return d, x.phases[l.first:l.end]
}

func (x *Index) names() map[Symbol]string {
	names := map[Symbol]string{}
	for _, space := range []string{agentName, userName, speakerName, tagSetName, writtenIn} {
		for term := range x.Terms(space) {
			names[x.symbol(term, "")] = term
		}
	}
	return names
}
