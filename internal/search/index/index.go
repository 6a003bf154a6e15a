// Package index keeps a searchable copy of each shard in the process. An index
// is only ever a cache of the store: it follows the shard's change feed, and can
// be thrown away at any time.
package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/message"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Index holds one shard's memories, of every status, as docs numbered in
// order of Seq. It holds their terms and vectors but not their text. Its tables have no
// pointers, so they cost the collector nothing and go to disk as they are.
type Index struct {
	Position store.Position
	Totals   Totals

	Docs     []Doc
	Marks    []Mark
	Details  []Detail
	Sessions []Session
	Segments []*Segment

	// Source is that of the segments' vectors.
	Source vector.Source

	// damaged holds the Seq of each record that was left out because it is damaged.
	damaged []int64
	common  commonTerms

	// allNames holds every name's number while a large index is built, to save searching each segment for it.
	allNames map[string]Symbol
	memory   *mappings // nil if all is on the heap
	// followedErasure says that docs have been erased since the index was loaded or built.
	followedErasure bool
}

// Totals are an index's sums and bounds.
type Totals struct {
	Length        int64 // of all docs
	SessionLength int64 // of those in a session
	Status        [5]int64
	Symbols       int64
	Embedded      int64
	Erased        int64
	Sessions      int64 // that have a turn
}

// A doc's fields are split over three tables, Doc, Mark and Detail, by how often ranking reads
// them. The fewer bytes ranking must fetch from memory for each match, the faster it is.

// A Doc holds the fields that ranking reads for every match.
type Doc struct {
	Session uint32 // in Sessions, or 0 for none
	Length  uint16 // in words
	Kind    Kind
	Status  Status
}

// A Mark holds the fields that ranking reads for a match that might be among the best.
type Mark struct {
	Day        int32 // of At, since 1970
	Speaker    Symbol
	Importance uint8
	Traits     Traits
}

// A Detail is the rest of a doc, read only for the best matches.
type Detail struct {
	At         int64 // in microseconds, like every time here
	recordedAt int64
	Seq        uint32
	// Previous and Next are the turns beside it in its session, or -1.
	Previous, Next    int32
	Tags, agent, user Symbol
	session           Symbol
	lifecycle         uint32 // an index into its segment's lifecycles, or 0 for a memory with no end, expiry or change of status
}

// A Session is a conversation: the episodes of one user and session name.
type Session struct {
	Length uint32
	last   int32
}

// A Mention says that a doc speaks of the days from From up to To.
type Mention struct {
	Doc      uint32
	From, To int32
	// FromOwnDay says that the days are counted from the doc's UTC day, as "yesterday" is. In a time
	// zone where the doc is from another day, they move with it.
	FromOwnDay bool
}

// A Kind is a position in [memory.Kinds].
type Kind uint8

// A Status is a position in [memory.Statuses].
type Status uint8

// The kinds and statuses that ranking tells apart.
const (
	Fact    Kind = 0
	Episode Kind = 1
	working Kind = 3
	// Erased is the kind of the hole that an erased doc leaves. It has no terms or vectors, and passes no filter.
	Erased Kind = 7

	Active     Status = 0
	Contested  Status = 1
	Superseded Status = 2
	Retracted  Status = 3
	Archived   Status = 4
)

func statusOf(s memory.Status) Status { return Status(slices.Index(memory.Statuses(), s)) }

// Traits are yes-or-no facts about a doc.
type Traits uint8

// The traits.
const (
	Asks      Traits = 1 << iota // it ends with a question
	Dated                        // it has a time phrase
	Pinned                       // it is pinned
	Embedded                     // it has been embedded with the index's model
	postdated                    // it is a fact that was dated in the future when it was recorded
	replaces                     // it is a key's value, or took the place of another memory
	filler                       // it is an episode that says nothing; see message.IsFiller
)

// Day returns the number of t's UTC day.
func Day(t time.Time) int32 { return int32(math.Floor(float64(t.Unix()) / 86400)) }

// newIndex returns the index of an empty shard.
func newIndex() *Index {
	return &Index{Sessions: []Session{{}}}
}

// Count returns the number of docs that have not been erased.
func (x *Index) Count() int { return len(x.Docs) - int(x.Totals.Erased) }

// SessionCount returns the number of sessions that have a turn.
func (x *Index) SessionCount() int { return int(x.Totals.Sessions) }

// Find returns the doc of the memory with the given Seq. If there is none, it returns where that doc would be.
func (x *Index) Find(seq int64) (doc int, ok bool) {
	doc, ok = slices.BinarySearchFunc(x.Details, seq, func(d Detail, seq int64) int { return cmp.Compare(int64(d.Seq), seq) })
	return doc, ok && x.Docs[doc].Kind != Erased
}

// Previous returns the turn before a doc in its session, or -1. A walk back by it ends, even in a damaged file.
func (x *Index) Previous(doc int) int { return min(int(x.Details[doc].Previous), doc-1) }

// add indexes what never changes about a memory.
func (x *Index) add(w *writer, a analyzed) int {
	r := a.Record
	doc := len(x.Docs)
	if doc%SegmentSize == 0 {
		if doc > 0 {
			x.SegmentOf(doc - 1).freeze()
		}
		x.Segments = append(x.Segments, newSegment())
	}
	g := x.change(doc)
	w.add(&g.dict, uint32(doc), a.terms)
	d := Doc{Length: uint16(min(a.length, math.MaxUint16)), Kind: Kind(slices.Index(memory.Kinds(), r.Kind))}
	mark := Mark{Day: Day(r.At)}
	detail := Detail{At: r.At.UnixMicro(), recordedAt: r.RecordedAt.UnixMicro(), Seq: uint32(r.Seq), Previous: -1, Next: -1}
	detail.session, _ = x.intern(g, writtenIn, r.Session)
	if asks(r.Text) {
		mark.Traits |= Asks
	}
	if message.IsFiller(&r.Memory) {
		mark.Traits |= filler
	}
	if validity.IsPostdated(&r.Memory) {
		mark.Traits |= postdated
	}
	if mentions := mentionsIn(uint32(doc), r); len(mentions) > 0 {
		mark.Traits |= Dated
		g.mentions = append(g.mentions, mentions...)
	}
	if r.Kind == memory.Episode && r.Session != "" {
		d.Session = x.session(g, r.User, r.Session)
		s := &x.Sessions[d.Session]
		detail.Previous = s.last
		if s.last >= 0 {
			x.change(int(s.last))
			x.Details[s.last].Next = int32(doc)
		} else {
			x.Totals.Sessions++
		}
		s.last = int32(doc)
		s.Length += uint32(d.Length)
		x.Totals.SessionLength += int64(d.Length)
	}
	x.Totals.Length += int64(d.Length)
	g.days.include(mark.Day)
	g.digests = append(g.digests, digestOf(r))
	x.Docs = append(x.Docs, d)
	x.Marks = append(x.Marks, mark)
	x.Details = append(x.Details, detail)
	return doc
}

// mentionsIn returns the dates that a record's text speaks of.
func mentionsIn(doc uint32, r *store.Record) []Mention {
	found := dates.Mentions(r.Text, r.At)
	var dayLater []dates.Mention
	if slices.ContainsFunc(found, func(m dates.Mention) bool { return m.Relative }) {
		dayLater = dates.Mentions(r.Text, r.At.AddDate(0, 0, 1))
	}
	var mentions []Mention
	for i, m := range found {
		fromOwnDay := len(dayLater) == len(found) && Day(dayLater[i].From) == Day(m.From)+1
		mentions = append(mentions, Mention{Doc: doc, From: Day(m.From), To: Day(m.To), FromOwnDay: fromOwnDay})
	}
	return mentions
}

// update records what can change about a memory.
func (x *Index) update(doc int, r *store.Record) {
	g := x.change(doc)
	d := &x.Docs[doc]
	mark := &x.Marks[doc]
	detail := &x.Details[doc]
	d.Status = statusOf(r.Status)
	mark.Importance = uint8(r.Importance)
	mark.Traits &^= Pinned | replaces
	if r.Key != "" || len(validity.Predecessors(r)) > 0 {
		mark.Traits |= replaces
	}
	if r.Pinned {
		mark.Traits |= Pinned
	}
	x.Totals.Status[d.Status]++
	mark.Speaker = x.speaker(g, r.Speaker)
	x.common.groups.of(d.Kind).allowFor(mark)
	detail.Tags = x.tagSet(g, r.Tags, r.Anchors)
	detail.agent, _ = x.intern(g, agentName, r.Agent)
	detail.user, _ = x.intern(g, userName, r.User)
	detail.lifecycle = g.addLifecycle(r)
	g.metadata.set(doc%SegmentSize, Fingerprints(r.Metadata))
}

// asks reports whether the last sentence of s, or one close to it, is a question.
func asks(s string) bool {
	const closing = 120
	end := s[max(0, len(s)-closing):]
	return strings.Contains(end, "?") || strings.Contains(end, "？") // ContainsAny would decode each rune
}

// Size returns roughly how many bytes x holds.
func (x *Index) Size() int64 {
	size := slotSize + x.common.size()
	for _, t := range x.manifestTables() {
		size += t.held()
	}
	for _, t := range x.docTables() {
		size += min(t.held(), 2*int64(len(t.bytes()))) // room beyond that is only reserved
	}
	for _, g := range x.Segments {
		size += g.dict.liveBytes + g.names.liveBytes
		for _, t := range g.tables() {
			size += t.held()
		}
	}
	return size
}
