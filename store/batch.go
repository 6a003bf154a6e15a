package store

import (
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// ErrStale says that a batch was planned from a snapshot that no longer holds.
// Nothing was written: read again, and plan again.
var ErrStale = errors.New("store: changed since it was read")

// A Batch is what one commit writes, in the order of its fields.
//
// It is stale if a new record's id is taken, if a state is not at its Version,
// or if a shard has moved from its Seen position in a way that matters: the
// position is no longer known, or a record written since shares an id, a key or
// a digest with one of the batch, or links to one that it erases. So writers to one
// shard hold each other up only when they touch the same memory, key or text.
type Batch struct {
	// Seen is where the shards were when the batch was planned. A shard that is
	// left out is taken to have been missing.
	Seen map[Shard]Position

	// Put lists records to write, each once. One with no Seq is new, and takes its
	// shard's next; another replaces the record at that Seq.
	Put []*Record
	// Vectors lists vectors of records that were there at Seen. A record keeps the
	// first vector that it is given of each model.
	Vectors []Vector
	// Erase lists records to delete, with their vectors and uses. A shard left empty is deleted.
	Erase []*Record
	// Forget makes the earlier positions of every shard written unknown, so that
	// indexes of them are rebuilt, or follow the [Journal]. It must be set if Erase is.
	Forget bool

	// DropUses and Uses remove and add uses, without moving any shard's [Head].
	// A memory has one use per occasion, at the latest time given. Unknown ids are ignored.
	DropUses, Uses []Use

	// States lists state records to write, or to delete if Value is nil. Version is
	// the one that was read, or 0 if there was none.
	States []State
}

// A Use is a use of the memory ID.
type Use struct {
	ID string
	memory.Use
}

// Writes is the part of a batch that falls in one shard.
type Writes struct {
	Shard      Shard
	Seen       Position
	Put, Erase []*Record
	Vectors    []Vector
}

// Len returns how far w moves its shard's position.
func (w *Writes) Len() int { return len(w.Put) + len(w.Vectors) + len(w.Erase) }

// ByShard splits b's records and vectors by shard, in the order in which to lock the shards.
func (b *Batch) ByShard() []*Writes {
	parts := map[Shard]*Writes{}
	part := func(s Shard) *Writes {
		if parts[s] == nil {
			parts[s] = &Writes{Shard: s, Seen: b.Seen[s]}
		}
		return parts[s]
	}
	for _, r := range b.Put {
		w := part(r.Shard())
		w.Put = append(w.Put, r)
	}
	for _, v := range b.Vectors {
		w := part(v.Shard)
		w.Vectors = append(w.Vectors, v)
	}
	for _, r := range b.Erase {
		w := part(r.Shard())
		w.Erase = append(w.Erase, r)
	}
	return slices.SortedFunc(maps.Values(parts), func(a, b *Writes) int { return a.Shard.Compare(b.Shard) })
}

// Check returns [ErrStale] if w cannot be applied to its shard, which is at head
// in now. A driver calls it with the shard locked.
func (w *Writes) Check(now Snapshot, head Position) error {
	if head == w.Seen {
		return nil
	}
	if w.Seen != (Position{}) {
		known, err := now.Knows(Head{w.Shard, w.Seen})
		if err != nil {
			return err
		}
		if !known {
			return ErrStale
		}
	}
	if len(w.Put)+len(w.Erase) == 0 {
		return nil
	}
	return w.checkRivals(now.Changes(w.Shard, w.Seen.Seq))
}

// checkRivals returns [ErrStale] if a record that was written since w was planned conflicts with it.
func (w *Writes) checkRivals(rivals iter.Seq2[*Record, error]) error {
	ids := map[string]bool{}
	keys := map[string]bool{}
	digests := map[int64]bool{}
	for _, r := range slices.Concat(w.Put, w.Erase) {
		ids[r.ID] = true
		keys[r.Key] = r.Key != ""
		digests[r.Digest] = r.Digest != 0
	}
	erased := map[string]bool{}
	for _, r := range w.Erase {
		erased[r.ID] = true
	}
	for r, err := range rivals {
		if err != nil {
			return err
		}
		if ids[r.ID] || keys[r.Key] || digests[r.Digest] || slices.ContainsFunc(r.Links, func(l memory.Link) bool { return erased[l.To] }) {
			return ErrStale
		}
	}
	return nil
}
