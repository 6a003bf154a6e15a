package storetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func (s *suite) needMentionFinder() {
	if !read(s, func(snap store.Snapshot) (bool, error) { _, ok := snap.(mention.Finder); return ok, nil }) {
		s.Skip("the driver finds no mentions")
	}
}

func (s *suite) mentioning(m mention.Query) []string {
	return read(s, func(snap store.Snapshot) (ids []string, _ error) {
		for r, err := range snap.(mention.Finder).Mentioning(m) {
			s.ok(err)
			ids = append(ids, r.ID)
		}
		slices.Sort(ids)
		return ids, nil
	})
}

// alone returns a fact in a shard of its own, so that it is not found along with a neighbour.
func alone(name string, change func(*store.Record)) *store.Record {
	r := fact(store.Shard{Scope: name}, name)
	change(r)
	return r
}

func audited(name string, e memory.AuditEntry) *store.Record {
	return alone(name, func(r *store.Record) { r.Audit = []memory.AuditEntry{e} })
}

func findsEveryMention(s *suite) {
	s.needMentionFinder()
	zoe := memory.Actor{User: "zoë"}
	s.put(
		alone("plain", func(*store.Record) {}),
		alone("used", func(*store.Record) {}),
		alone("later", func(*store.Record) {}),
		alone("link", func(r *store.Record) { r.Links = []memory.Link{{Type: memory.DerivedFrom, To: "x"}} }),
		alone("author", func(r *store.Record) { r.User = "zoë" }),
		alone("speaker", func(r *store.Record) { r.Speaker = "ZOË" }),
		alone("turn", func(r *store.Record) { r.Session = "s" }),
		alone("summary", func(r *store.Record) { r.Session, r.Kind = "s", memory.Summary }),
		audited("ref", memory.AuditEntry{Action: memory.ActionFork, Ref: "x"}),
		audited("actor", memory.AuditEntry{Action: memory.ActionSet, Actor: zoe}),
		audited("contest", memory.AuditEntry{Action: memory.ActionContest, Ref: "see The  Runbook for this"}),
	)
	later := s.get("later")[0]
	later.Audit = []memory.AuditEntry{{Action: memory.ActionSupersede, Ref: "x"}}
	s.ok(s.commit(store.Batch{Put: []*store.Record{later}, Uses: []store.Use{{ID: "used", Use: memory.Use{Actor: zoe, Time: noon}}}}))

	sessions := []mention.Session{{Shard: store.Shard{Scope: "turn"}, Name: "s"}, {Shard: store.Shard{Scope: "summary"}, Name: "s"}}
	s.equal(s.mentioning(mention.Query{IDs: []string{"x", "x", "y"}}), []string{"later", "link", "ref"})
	s.equal(s.mentioning(mention.Query{Users: []string{"zoë"}}), []string{"actor", "author", "speaker", "used"})
	s.equal(s.mentioning(mention.Query{Sessions: sessions}), []string{"summary", "turn"})
	s.equal(s.mentioning(mention.Query{Summaries: sessions}), []string{"summary"})
	s.equal(s.mentioning(mention.Query{Quotes: []mention.Quote{{Text: "the runbook"}}}), []string{"contest"})
	s.tenant = "other"
	s.equal(s.mentioning(mention.Query{IDs: []string{"x"}, Users: []string{"zoë"}, Sessions: sessions}), []string{})
}

func findsAQuoteAtAnyOffset(s *suite) {
	s.needMentionFinder()
	const text = "the quick brown fox jumps over it"
	var records []*store.Record
	var all []string
	for offset := range 13 {
		all = append(all, fmt.Sprintf("at%02d", offset))
		entry := memory.AuditEntry{Actor: memory.Actor{User: "bo"}, Reason: strings.Repeat("x", offset) + strings.ToUpper(text)}
		records = append(records, audited(all[offset], entry))
	}
	s.put(records...)
	for start := range len(text) - 5 {
		quoted := strings.TrimSpace(text[start:])
		s.equal(s.mentioning(mention.Query{Quotes: []mention.Quote{{Text: quoted, By: "bo"}}}), all)
		s.equal(s.mentioning(mention.Query{Quotes: []mention.Quote{{Text: quoted, ByAnyone: true}}}), all)
	}
}

func mentionsGoWithAnErasure(s *suite) {
	s.needMentionFinder()
	erased, blanked, kept := fact(api, "erased"), fact(api, "blanked"), fact(api, "kept")
	erased.User, blanked.User, kept.User = "ana", "bo", "cy"
	s.put(erased, blanked, kept)
	blanked.User = ""
	s.ok(s.commit(store.Batch{Put: []*store.Record{blanked}, Erase: []*store.Record{erased}, Forget: true}))
	s.equal(s.mentioning(mention.Query{Users: []string{"ana", "bo"}}), []string{})
	s.equal(slices.Contains(s.mentioning(mention.Query{Users: []string{"cy"}}), "kept"), true)
}

func findsStatesByWhatTheyName(s *suite) {
	s.needMentionFinder()
	find := func(users, ids []string) []string {
		var keys []string
		for _, st := range read(s, func(snap store.Snapshot) ([]store.State, error) {
			return snap.(mention.Finder).StatesMentioning(users, ids)
		}) {
			keys = append(keys, st.Key)
		}
		slices.Sort(keys)
		return keys
	}
	ana := memory.Owner{User: "ana"}
	s.ok(s.commit(store.Batch{States: []store.State{
		{Kind: "k", Key: "plain", Value: []byte(`{}`)},
		{Kind: "k", Key: "owned", Owner: ana, Value: []byte(`{}`)},
		{Kind: "k", Key: "entry", Value: []byte(`{"actor":{"user":"ana"}}`)},
		{Kind: "k", Key: "marks", Owner: ana, Value: []byte(`{"marks":[{"other":"x"},{"other":"y"}]}`)},
	}}))
	s.equal(find([]string{"ana"}, []string{"x", "y"}), []string{"entry", "marks", "owned"})
	s.equal(find(nil, []string{"y"}), []string{"marks"})

	marks := s.states("k", "marks")[0]
	marks.Value = []byte(`{"marks":[{"other":"z"}]}`)
	s.ok(s.commit(store.Batch{States: []store.State{marks}}))
	s.equal([][]string{find(nil, []string{"y"}), find(nil, []string{"z"})}, [][]string{nil, {"marks"}})
	s.tenant = "other"
	s.equal(find([]string{"ana"}, []string{"z"}), []string{})
}
