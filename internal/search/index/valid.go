package index

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

// valid reports whether every number in x that points into a table is in range. The checksum shows
// only that a file is as it was written. This check shows that it cannot make a read panic.
func (x *Index) valid() bool {
	n, kinds := len(x.Docs), Kind(len(memory.Kinds()))
	if len(x.Marks) != n || len(x.Details) != n || len(x.Sessions) == 0 || len(x.lifecycles) == 0 ||
		x.Totals.Symbols < 0 || x.Totals.Symbols > int64(len(x.dict.entries)) {
		return false
	}
	var seq uint32
	for doc := range x.Details {
		d, detail := x.Docs[doc], &x.Details[doc]
		if d.Kind >= kinds || d.Status > Archived || detail.Seq <= seq {
			return false
		}
		if d.Session >= uint32(len(x.Sessions)) || detail.lifecycle >= uint32(len(x.lifecycles)) {
			return false
		}
		if detail.Previous < -1 || int(detail.Previous) >= doc {
			return false
		}
		if detail.Next != -1 && (int(detail.Next) <= doc || int(detail.Next) >= n) {
			return false
		}
		seq = detail.Seq
	}
	return int64(seq) <= x.Position.Seq && x.dict.valid(len(x.Sessions)) && x.metadata.valid() &&
		!slices.ContainsFunc(x.Sessions[1:], func(s Session) bool { return s.last < -1 || int(s.last) >= n }) &&
		!slices.ContainsFunc(x.Mentions, func(m Mention) bool { return m.Doc >= uint32(n) }) &&
		!slices.ContainsFunc(x.lifecycles, func(l lifecycle) bool { return l.first > l.end || l.end > uint32(len(x.phases)) }) &&
		!slices.ContainsFunc(x.Vectors.Rows, func(r vector.Row) bool { return r.Owner >= uint32(n) })
}

func (d *dictionary) valid(sessions int) bool {
	var before entry
	for i, e := range d.entries {
		if e.termEnd <= before.termEnd || e.termEnd > uint64(len(d.terms)) {
			return false
		}
		if e.postingsEnd < before.postingsEnd || e.postingsEnd > uint64(len(d.postings)) {
			return false
		}
		if term, _ := d.at(i); strings.HasPrefix(term, sessionName) && e.last >= uint32(sessions) {
			return false
		}
		before = e
	}
	return true
}
