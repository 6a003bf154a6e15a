package storetest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// fullRecord has every stored field set, many to values that are easy to store wrongly.
func fullRecord() *store.Record {
	return withEveryField(&store.Record{
		Memory: memory.Memory{
			ID: "7hq2m4x9c1ab", Scope: `team/"é'%`, Kind: memory.Working, Key: "db.engine", Private: true,
			Text:   "'); DROP TABLE memories; -- 明天 🚀\r\n" + strings.Repeat("long ", 50_000),
			Status: memory.Superseded, Tags: []string{"z", "a,b"}, Metadata: map[string]string{"<k>": "", "n": "1"},
			Importance: 5, Pinned: true,
			At: time.Date(1969, 7, 20, 20, 17, 0, 1000, time.UTC), Until: time.Unix(0, 0).UTC(),
			RecordedAt: noon, RetiredAt: noon.Add(time.Hour), ExpiresAt: time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC),
			Agent: "bot", User: "ana", Session: "0012", Speaker: "Ana", Ref: "2024-01-01",
			Links: []memory.Link{{Type: memory.Supersedes, To: "9d3kfe02wq7t"}},
		},
		Digest: -1<<63 + 1,
		Audit: []memory.AuditEntry{
			{
				Action: memory.ActionRemember, Actor: memory.Actor{User: "ana", Agent: "bot", Session: "0012"},
				Time: noon, Status: memory.Active,
			},
			{Action: memory.ActionSupersede, Time: noon, Reason: "moved", Ref: "x", Status: memory.Superseded, Until: noon},
		},
	})
}

func everyFieldComesBack(s *suite) {
	s.put(fullRecord(), fact(api, "bare"))
	full, bare := fullRecord(), fact(api, "bare")
	full.Seq, bare.Seq = 1, 1
	s.equal(s.get(full.ID, "bare", "bare", "missing"), []*store.Record{full, bare})
	s.equal(read(s, func(snap store.Snapshot) ([]*store.Record, error) {
		return snap.ByDigest(full.Shard(), full.Digest)
	}), []*store.Record{full})

	full.Tags = nil
	full.Links = nil
	full.Pinned = false
	full.Until = time.Time{}
	s.put(full)
	s.equal(s.get(full.ID), []*store.Record{full})
}

func recordsBelongToTheCaller(s *suite) {
	r := fullRecord()
	s.put(r)
	for _, held := range []*store.Record{r, s.get(r.ID)[0]} {
		held.Tags[0] = "x"
		held.Metadata["n"] = "x"
		held.Links[0].To = "x"
		held.Audit[0].Reason = "x"
	}
	want := fullRecord()
	want.Seq = 1
	s.equal(s.get(r.ID)[0], want)
}

func lookupsStayInTheirShard(s *suite) {
	record := func(shard store.Shard, name string, status memory.Status) *store.Record {
		r := fact(shard, name)
		r.Key = "k"
		r.Digest = 7
		r.Status = status
		return r
	}
	s.put(record(api, "old", memory.Superseded), record(api, "new", memory.Contested), fact(api, "plain"),
		record(web, "web", memory.Active), record(anas, "anas", memory.Active))
	s.ok(s.store.View(s.Context(), s.tenant, func(snap store.Snapshot) error {
		ids := func(found []*store.Record, err error) (ids []string) {
			s.ok(err)
			for _, r := range found {
				ids = append(ids, r.ID)
			}
			slices.Sort(ids)
			return ids
		}
		s.equal(ids(snap.BySeq(api, 3, 1, 1, 99)), []string{"old", "plain"})
		s.equal(ids(snap.ByDigest(api, 7, 7, 8, 0)), []string{"new", "old"})
		s.equal(ids(snap.ByKey(api, false, "k", "K", "")), []string{"new"})
		s.equal(ids(snap.ByKey(api, true, "k")), []string{"new", "old"})
		s.equal(ids(snap.ByKey(anas, true, "k")), []string{"anas"})
		s.equal(ids(snap.BySeq(store.Shard{Scope: "missing"}, 1)), []string{})
		s.equal(ids(snap.ByID()), []string{})
		return nil
	}))
}

func headsFilterByOwnerAndScope(s *suite) {
	s.put(fact(api, "a"), fact(web, "b"), fact(anas, "c"))
	shards := func(owners []memory.Owner, scopes []string) (shards []store.Shard) {
		for _, h := range read(s, func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(owners, scopes) }) {
			shards = append(shards, h.Shard)
		}
		slices.SortFunc(shards, store.Shard.Compare)
		return shards
	}
	s.equal(shards(nil, nil), []store.Shard{api, anas, web})
	s.equal(shards([]memory.Owner{{}, {}}, nil), []store.Shard{api, web})
	s.equal(shards(nil, []string{"repo/api", "repo", "REPO/WEB"}), []store.Shard{api, anas})
	s.equal(shards([]memory.Owner{{User: "ana"}, {User: "bo"}}, []string{"repo/api", "repo/web"}), []store.Shard{anas})
	s.equal(shards([]memory.Owner{}, nil), []store.Shard{})
	s.equal(shards(nil, []string{}), []store.Shard{})
}

func feedHasEachChangeOnceInOrder(s *suite) {
	a := fact(api, "a")
	b := fact(api, "b")
	c := fact(api, "c")
	d := fact(api, "d")
	s.put(a, fact(web, "other"), b, c)
	s.put(c, d)
	s.put(a, d, c)
	s.equal([]int64{a.Seq, b.Seq, c.Seq, d.Seq, s.seen()[api].Seq}, []int64{1, 2, 3, 5, 8})
	s.equal(s.feed(api, 0), []string{"a", "b", "c", "d"})
	s.equal(s.feed(api, 3), []string{"a", "c", "d"})
	s.equal(s.feed(api, 7), []string{"c"})
	s.equal(s.feed(api, 8), []string{})
	s.equal(s.feed(anas, 0), []string{})

	pairs := read(s, func(snap store.Snapshot) (n int, _ error) {
		for _, err := range snap.Changes(api, 0) {
			s.ok(err)
			n += len(s.changes(snap, api, 0))
		}
		return n, nil
	})
	s.equal(pairs, 16)
}

// A store that reads its feed in pages may end one early because of its size.
func feedHasEveryLargeRecord(s *suite) {
	names := strings.Split("abcdefghijkl", "")
	for _, name := range names {
		r := fact(api, name)
		if name < "g" {
			r.Text = strings.Repeat(name, memory.MaxTextBytes)
		}
		s.put(r)
	}
	s.equal(s.feed(api, 0), names)
}

func onlyTruePositionsAreKnown(s *suite) {
	s.put(fact(api, "a"), fact(web, "w"))
	first := s.seen()[api]
	s.put(fact(api, "b"))
	s.equal(s.knows(api, first), true)
	s.equal(s.knows(api, s.seen()[api]), true)
	s.equal(s.knows(api, store.Position{Seq: first.Seq, Token: first.Token + 2}), false)
	s.equal(s.knows(api, store.Position{Seq: 9, Token: first.Token}), false)
	s.equal(s.knows(web, first), false)
	s.equal(s.knows(anas, first), false)
}

func tenantsAreWalledOff(s *suite) {
	s.ok(s.commit(store.Batch{
		Put:    []*store.Record{fact(api, "a")},
		Uses:   []store.Use{{ID: "a", Use: memory.Use{Time: noon}}},
		States: []store.State{{Kind: "k", Key: "x", Value: json.RawMessage("1")}},
	}))
	other := &suite{T: s.T, store: s.store, tenant: "rival"}
	s.equal(len(other.seen())+len(other.get("a"))+len(other.feed(api, 0))+len(other.uses("a"))+len(other.states("", "")), 0)
	s.equal(other.knows(api, s.seen()[api]), false)

	same := fact(api, "a")
	same.Text = "the rival's own"
	other.put(same)
	s.equal([]any{s.get("a")[0].Text, s.get("a")[0].Hits}, []any{"text of a", 1})
	s.equal([]any{other.get("a")[0].Text, other.get("a")[0].Hits}, []any{"the rival's own", 0})
}
