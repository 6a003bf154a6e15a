package index

import (
	"runtime"
	"slices"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// Compare builds a new index from the snapshot, and returns the name of the first part in which v
// differs from it. It returns "" if they agree, or if v has moved past the snapshot and so cannot
// be compared.
func (v View) Compare(snap store.Snapshot) (string, error) {
	head := store.Head{Shard: v.Shard, Position: v.Position}
	if knows, err := snap.Knows(head); !knows {
		return "", err
	}
	fresh := newIndex()
	if _, err := fresh.follow(snap, head, v.Source, known); err != nil {
		return "", err
	}
	defer runtime.KeepAlive(fresh)
	return v.differenceFrom(fresh), nil
}

// differenceFrom returns the name of the first part in which x differs from an index that has no holes, or "".
func (x *Index) differenceFrom(fresh *Index) string {
	totals := x.Totals
	totals.Symbols = fresh.Totals.Symbols
	totals.Erased = 0
	if x.Count() != len(fresh.Docs) || totals != fresh.Totals {
		return "counts"
	}
	if x.days() != fresh.days() {
		return "dates"
	}
	mine, theirs := x.describer(), fresh.describer()
	other := 0
	for doc := range x.Docs {
		if x.Docs[doc].Kind == Erased {
			continue
		}
		if other == len(fresh.Docs) {
			return "counts"
		}
		if part := mine.describe(doc).differenceFrom(theirs.describe(other)); part != "" {
			return part
		}
		other++
	}
	var a, b []Posting
	samePosting := func(a, b Posting) bool { return a.Count == b.Count && x.Details[a.Doc].Seq == fresh.Details[b.Doc].Seq }
	compared := map[string]bool{}
	for _, either := range []*Index{x, fresh} {
		for term := range either.Terms("") {
			if compared[term] {
				continue
			}
			compared[term] = true
			a = x.AppendPostings(a[:0], term)
			b = fresh.AppendPostings(b[:0], term)
			if len(a) == 0 || !slices.EqualFunc(a, b, samePosting) {
				return "words"
			}
		}
	}
	return ""
}

// A description is a doc without the numbers that depend on the order of changes.
type description struct {
	fields       fields
	conversation conversation
	phases       []phase
	mentions     []Mention
	metadata     []Fingerprint
	vectors      vector.Table
}

type fields struct {
	Doc
	Mark
	Detail
	until, expiresAt int64
	names            [5]string
}

// A conversation is a doc's place in its session. The turns are given by Seq.
type conversation struct{ length, previous, next, last uint32 }

func (a description) differenceFrom(b description) string {
	switch {
	case a.conversation != b.conversation:
		return "conversations"
	case !slices.Equal(a.mentions, b.mentions):
		return "dates"
	case !slices.Equal(a.vectors.Values, b.vectors.Values) ||
		!slices.EqualFunc(a.vectors.Rows, b.vectors.Rows, func(a, b vector.Row) bool { return a.Scale == b.Scale }):
		return "vectors"
	case a.fields != b.fields || !slices.Equal(a.phases, b.phases):
		return "fields"
	case !slices.Equal(a.metadata, b.metadata):
		return "metadata"
	}
	return ""
}

// A describer describes the docs of one index.
type describer struct {
	*Index
	names    map[Symbol]string
	mentions map[int][]Mention
	rows     map[int][]int32 // of the vectors in each doc's segment
}

func (x *Index) describer() describer {
	d := describer{Index: x, names: map[Symbol]string{}, mentions: map[int][]Mention{}, rows: map[int][]int32{}}
	for _, g := range x.Segments {
		for _, space := range []string{agentName, userName, speakerName, tagSetName, writtenIn} {
			for term := range g.names.withPrefix(space) {
				_, s := g.names.summary(term)
				d.names[Symbol(s)] = term
			}
		}
		for _, m := range g.mentions {
			doc := int(m.Doc)
			m.Doc = 0
			d.mentions[doc] = append(d.mentions[doc], m)
		}
		for row, passage := range g.Vectors.Rows {
			d.rows[int(passage.Owner)] = append(d.rows[int(passage.Owner)], int32(row))
		}
	}
	return d
}

func (x describer) describe(doc int) description {
	g := x.SegmentOf(doc)
	l, phases := x.lifecycleOf(doc)
	f := fields{Doc: x.Docs[doc], Mark: x.Marks[doc], Detail: x.Details[doc], until: l.until, expiresAt: l.expiresAt}
	for i, s := range []*Symbol{&f.Speaker, &f.Tags, &f.agent, &f.user, &f.session} {
		f.names[i] = x.names[*s]
		*s = 0
	}
	var c conversation
	if f.Session != 0 {
		s := x.Sessions[f.Session]
		c = conversation{length: s.Length, previous: x.seqOf(f.Previous), next: x.seqOf(f.Next), last: x.seqOf(s.last)}
	}
	f.Session, f.Previous, f.Next, f.lifecycle = 0, 0, 0, 0
	return description{
		fields: f, conversation: c, phases: phases, mentions: x.mentions[doc],
		metadata: g.metadata.of(doc % SegmentSize), vectors: g.Vectors.Select(x.rows[doc]),
	}
}

// seqOf returns a doc's Seq, or 0 for the doc -1.
func (x *Index) seqOf(doc int32) uint32 {
	if doc < 0 {
		return 0
	}
	return x.Details[doc].Seq
}
