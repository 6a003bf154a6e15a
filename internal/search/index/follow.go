package index

import (
	"errors"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/loam-memory/loam/internal/message"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// changesApplied describes the changes that brought an index up to date.
type changesApplied struct {
	work   int   // roughly, the bytes of text that would cost as much to index
	writes int64 // how far the shard's position moved
	added  int64 // the records and vectors that are new
}

// onlyAdded reports whether no record was changed or erased. The feed gives only a record's last state,
// so a change to a new one shows only in the number of writes.
func (c changesApplied) onlyAdded() bool { return c.added == c.writes }

// recordWork is the cost of reading one record or vector, in bytes of text.
const recordWork = 1024

// errCannotFollow says that a shard has changed in a way that only a new index can show.
var errCannotFollow = errors.New("index: it must be built again")

// A standing is what a snapshot knows of the position of an index.
type standing int

const (
	foreign   standing = iota // the shard has never been there, or the store cannot tell what came after
	forgotten                 // something has been erased since, and the journal says what
	known                     // nothing has been erased since
)

func standingOf(snap store.Snapshot, h store.Head) (standing, error) {
	if knows, err := snap.Knows(h); knows || err != nil {
		return known, err
	}
	journal, ok := snap.(store.Journal)
	if !ok {
		return foreign, nil
	}
	if hasBeen, err := journal.HasBeenAt(h.Shard, h.Position, store.Position{}); !hasBeen {
		return foreign, err
	}
	return forgotten, nil
}

// follow brings x, whose position has the given standing, up to date with a snapshot in which its shard is at h.
// It loads the vectors of source, or if that is zero, of the source that x already has. After an error x is unusable.
func (x *Index) follow(snap store.Snapshot, h store.Head, source vector.Source, was standing) (done changesApplied, err error) {
	after := x.Position.Seq
	done.writes = h.Seq - after
	if was == forgotten {
		if err := x.followErasures(snap.(store.Journal), h); err != nil {
			return done, err
		}
	}
	if x.Position != h.Position {
		if err := x.addRecords(snap, h, was, &done); err != nil {
			return done, err
		}
		x.Position = h.Position
	}
	if !x.has(source) {
		x.dropVectors()
		x.Source = source
		after = 0
	}
	if x.Source.Name == "" || after == h.Seq {
		return done, nil
	}
	if was == forgotten && x.Totals.Embedded > 0 {
		pruned, err := x.vectorsWerePruned(snap, h.Shard)
		if err != nil {
			return done, err
		}
		if pruned {
			x.dropVectors()
			after = 0
		}
	}
	err = x.addVectors(snap, h.Shard, after, &done)
	return done, err
}

// has reports whether x holds the vectors of source. Any index will do for the zero Source.
func (x *Index) has(source vector.Source) bool { return source.Name == "" || source.Equal(x.Source) }

func (x *Index) followErasures(journal store.Journal, h store.Head) error {
	entries, err := journal.Erased(h.Shard, x.Position.Seq+1, h.Seq)
	if err != nil {
		return err
	}
	var docs []int
	for _, e := range entries {
		if doc, held := x.Find(e.Seq); held {
			docs = append(docs, doc)
		}
		x.damaged = slices.DeleteFunc(x.damaged, func(seq int64) bool { return seq == e.Seq })
	}
	// Holes take room. Once they are most of an index, the erasures have paid for a new one.
	const fewHoles = 1024
	if holes := int(x.Totals.Erased) + len(docs); holes > max(fewHoles, len(x.Docs)/2) {
		return errCannotFollow
	}
	slices.Sort(docs)
	x.erase(slices.Compact(docs))
	return nil
}

func (x *Index) addRecords(snap store.Snapshot, h store.Head, was standing, done *changesApplied) error {
	records := snap.Changes(h.Shard, x.Position.Seq)
	changes := analyzeAfter(x.lastSeq(), records)
	if done.writes > 4*chunkSize {
		records = readAhead(records, func(r *store.Record) string { return r.Text })
		changes = readAhead(analyzeAfter(x.lastSeq(), records), func(a analyzed) string { return a.Text })
	}
	if len(x.Docs) == 0 && done.writes > SegmentSize {
		x.reserveDocs(int(done.writes))
		x.allNames = map[string]Symbol{}
		defer func() { x.allNames = nil }()
	}
	var w writer
	renamed := map[int]bool{} // the segments in which a doc has given up a name
	for change, err := range changes {
		if err != nil {
			return err
		}
		r := change.Record
		done.work += recordWork + len(r.Text)
		if r.Seq > x.lastSeq() {
			x.update(x.add(&w, change), r)
			done.added++
			continue
		}
		doc, held := x.Find(r.Seq)
		if !held || was == forgotten && x.SegmentOf(doc).digests[doc%SegmentSize] != digestOf(r) {
			return errCannotFollow
		}
		x.Totals.Status[x.Docs[doc].Status]--
		before := x.symbolsAt(doc)
		x.update(doc, r)
		if x.symbolsAt(doc) != before {
			renamed[doc/SegmentSize] = true
		}
	}
	for i := range renamed {
		x.dropUnusedNames(i)
	}
	if n := len(x.Segments); n > 0 && x.Segments[n-1].dict.shouldFreeze() {
		x.Segments[n-1].freeze()
	}
	return x.recordDamage(snap, h.Shard)
}

// lastSeq returns the Seq of the last doc, or 0 if there is none.
func (x *Index) lastSeq() int64 {
	if len(x.Docs) == 0 {
		return 0
	}
	return int64(x.Details[len(x.Docs)-1].Seq)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// digestOf returns a checksum of what [Index.add] reads of a record. Only a commit that makes the store forget
// can change any of that, as when a user's name is taken off a conversation.
func digestOf(r *store.Record) uint32 {
	b := make([]byte, 0, 128+len(r.Text))
	b = strconv.AppendInt(b, r.At.UnixMicro(), 16)
	b = strconv.AppendInt(b, r.RecordedAt.UnixMicro(), 16)
	b = strconv.AppendBool(b, message.IsFiller(&r.Memory))
	for _, field := range []string{string(r.Kind), r.Key, r.Session, r.Text} {
		b = append(append(b, field...), 0)
	}
	if r.Kind == memory.Episode && r.Session != "" {
		b = append(b, r.User...)
	}
	return crc32.Checksum(b, castagnoli)
}

// addVectors adds the vectors that were written after a position.
func (x *Index) addVectors(snap store.Snapshot, shard store.Shard, after int64, done *changesApplied) error {
	pruned := false
	for v, err := range snap.Vectors(shard, x.Source.Name, after) {
		if err != nil {
			return err
		}
		done.work += recordWork
		doc, held := x.Find(v.Seq)
		if !held {
			continue
		}
		// A record keeps its first vector, so a second shows that the model's vectors were pruned and made again.
		if pruned = after > 0 && x.Marks[doc].Traits&Embedded != 0; pruned {
			break
		}
		if after > 0 { // otherwise the vector may be an old one
			done.added++
		}
		if x.change(doc).addVector(doc, v.Data, x.Source.Centre) {
			x.Marks[doc].Traits |= Embedded
			x.Totals.Embedded++
		}
	}
	if pruned {
		x.dropVectors()
		return x.addVectors(snap, shard, 0, done)
	}
	return nil
}

// vectorsWerePruned reports whether the oldest vector in the store is not one that x holds. Pruning deletes all
// of a model's vectors, and the journal does not list it.
func (x *Index) vectorsWerePruned(snap store.Snapshot, shard store.Shard) (bool, error) {
	for oldest, err := range snap.Vectors(shard, x.Source.Name, 0) {
		if err != nil {
			return false, err
		}
		doc, held := x.Find(oldest.Seq)
		return !held || x.Marks[doc].Traits&Embedded == 0, nil
	}
	return true, nil
}

func (x *Index) dropVectors() {
	x.Totals.Embedded = 0
	for doc := range x.Marks {
		if x.Marks[doc].Traits&Embedded != 0 {
			x.Marks[doc].Traits &^= Embedded
			x.change(doc).setVectors(vector.Table{})
		}
	}
}
