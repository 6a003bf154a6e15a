package store

// A Journal is a [Snapshot] that can also tell what [Snapshot.Changes] leaves out: erasures, uses, and the
// order of writes.
//
// A shard has two series of positions. That of its writes is the one in its [Head]. That of its uses rises by
// one for each use that is added or given a later time, and is the zero Position until there is one. Uses
// that were stored by a release with no journal have no position.
//
// A shard that an erasure empties is deleted with its journal, so that nothing is left of its owner's name.
type Journal interface {
	// UsePosition returns the position of a shard's uses.
	UsePosition(Shard) (Position, error)

	// HasBeenAt reports whether a shard has been at a position of its writes and at one of its uses, whatever has
	// been erased or forgotten since. Every shard has been at the zero Position. If it has, the lists below hold
	// all that came after.
	HasBeenAt(shard Shard, writes, uses Position) (bool, error)

	// Written lists the shard's records whose last write is at a position numbered from first to last, in order
	// of those writes.
	Written(shard Shard, first, last int64) ([]JournalEntry, error)

	// Erased lists, in order, the shard's records that were erased at a position numbered from first to last.
	Erased(shard Shard, first, last int64) ([]JournalEntry, error)

	// Used has an entry for each position of the shard's uses that is numbered from first to last, in order.
	// The record may have been erased since.
	Used(shard Shard, first, last int64) ([]JournalEntry, error)
}

// A JournalEntry says that a record was written, erased or used. It holds nothing that the record said.
type JournalEntry struct {
	// At is the number of the position at which that happened.
	At int64
	// Seq is the record's.
	Seq int64
	// ID is set only if the entry is of an erasure.
	ID string
}
