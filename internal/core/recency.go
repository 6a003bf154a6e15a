package core

import (
	"cmp"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// IsUndated reports whether a fact's date is only the time at which Loam imported it.
func IsUndated(r *store.Record) bool {
	return len(r.Audit) > 0 && r.Audit[0].Action == memory.ActionImport && r.At.Equal(r.RecordedAt)
}

// IsNewer reports whether a is known to be newer than b. A date that Loam supplied says only that
// the fact is no newer than that, so it can make a fact the older one but never the newer.
func IsNewer(a, b *store.Record) bool { return !IsUndated(a) && a.At.After(b.At) }

// YieldsTo reports whether a is the likelier to be outdated, of two facts of which neither [IsNewer].
// An undated fact yields to a dated one, and otherwise the one that was stored first yields.
func YieldsTo(a, b *store.Record) bool {
	if IsUndated(a) != IsUndated(b) {
		return IsUndated(a)
	}
	return compareRecorded(a, b) < 0
}

// compareRecorded orders records by when they were stored.
func compareRecorded(a, b *store.Record) int {
	return cmp.Or(a.RecordedAt.Compare(b.RecordedAt), a.Shard().Compare(b.Shard()), cmp.Compare(a.Seq, b.Seq))
}
