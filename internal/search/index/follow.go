package index

import (
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// changesApplied describes the changes that brought an index up to date.
type changesApplied struct {
	work      int  // roughly, the bytes of text that would cost as much to index
	rewritten bool // some of the changes were to memories that the index already held
}

// recordWork is the cost of reading one record or vector, in bytes of text.
const recordWork = 1024

// follow brings x up to date with a snapshot in which its shard is at h. It loads the vectors of
// source, or if that is zero, of the source that x already has. After an error x is
// unusable.
func (x *Index) follow(snap store.Snapshot, h store.Head, source vector.Source) (done changesApplied, err error) {
	after := x.Position.Seq
	if x.Position != h.Position {
		if err := x.addRecords(snap, h, &done); err != nil {
			return done, err
		}
		x.Position = h.Position
	}
	if !x.has(source) {
		x.Source = source
		x.Vectors = vector.Table{}
		x.Totals.Embedded = 0
		after = 0
		for doc := range x.Marks {
			x.Marks[doc].Traits &^= Embedded
		}
	}
	if x.Source.Name == "" || after == h.Seq {
		return done, nil
	}
	for v, err := range snap.Vectors(h.Shard, x.Source.Name, after) {
		if err != nil {
			return done, err
		}
		done.work += recordWork
		if doc, held := x.Find(v.Seq); held && x.Vectors.Add(uint32(doc), v.Data, x.Source.Centre) {
			x.Marks[doc].Traits |= Embedded
			x.Totals.Embedded++
		}
	}
	return done, nil
}

// has reports whether x holds the vectors of source. Any index will do for the zero Source.
func (x *Index) has(source vector.Source) bool { return source.Name == "" || source.Equal(x.Source) }

func (x *Index) addRecords(snap store.Snapshot, h store.Head, done *changesApplied) error {
	w := newWriter(&x.dict)
	changes := snap.Changes(h.Shard, x.Position.Seq)
	if h.Seq-x.Position.Seq > 4*chunkSize {
		changes = readAhead(changes)
	}
	for r, err := range changes {
		if err != nil {
			return err
		}
		done.work += recordWork + len(r.Text)
		doc, held := len(x.Docs), false
		if doc > 0 && r.Seq <= int64(x.Details[doc-1].Seq) {
			doc, held = x.Find(r.Seq)
		}
		if held {
			done.rewritten = true
			x.Totals.Status[x.Docs[doc].Status]--
		} else {
			doc = x.add(w, r)
		}
		x.update(doc, r)
	}
	if x.dict.shouldFreeze() {
		x.dict.freeze()
	}
	return x.recordDamage(snap, h.Shard)
}
