package replica_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

var convergenceSeeds = flag.Int("seeds", 25, "how many seeds the test of convergence tries")

func TestStoresConverge(t *testing.T) {
	for seed := range uint64(*convergenceSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { simulate(t, seed) })
	}
	t.Run("a fact is corrected ahead of its waiting successor", func(t *testing.T) { simulate(t, 975) })
}

func TestStoresOfDifferentDriversConverge(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			simulate(t, seed, pgtest.URL(t), filepath.Join(t.TempDir(), "loam.db"))
		})
	}
}

// simulate runs one simulation. Its first stores are those at urls, and the rest are in memory.
func simulate(t *testing.T, seed uint64, urls ...string) {
	cryptotest.SetGlobalRandom(t, seed) // for the ids
	s := newSimulation(t, seed, urls)
	for range 90 {
		s.step()
	}
	syncAll(s.peers...)
	s.check()
}

// A simulation is some stores whose clocks disagree, and that change and hear of each other at random.
type simulation struct {
	*testing.T
	*rand.Rand
	clock   *teamClock
	peers   []*peer
	late    [][]replica.Copy  // what was once sent, and may come again
	written map[string]string // every text, by id
	erased  map[string]bool
}

func newSimulation(t *testing.T, seed uint64, urls []string) *simulation {
	s := &simulation{
		T: t, Rand: rand.New(rand.NewPCG(seed, 1)), clock: new(teamClock), written: map[string]string{}, erased: map[string]bool{},
	}
	for i := range 3 + s.IntN(3) {
		skew := oneOf(s, 0, 0, 20*time.Second, -20*time.Second, time.Hour, -48*time.Hour)
		url := "inmem:"
		if i < len(urls) {
			url = urls[i]
		}
		p := newPeer(t, url, fmt.Sprint("user", i), s.clock, skew)
		s.peers = append(s.peers, p)
		// The feed does not tell of an erasure that empties a shard, so each has an episode that stays.
		_, err := p.Remember(t.Context(), p.who, loam.Draft{Scope: apiScope, Kind: memory.Episode, Text: "hello"})
		p.ok(err)
	}
	return s
}

func oneOf[T any](s *simulation, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *simulation) step() {
	s.clock.pass(oneOf(s, 0, time.Second, time.Second, time.Minute, 5*time.Hour))
	p := oneOf(s, s.peers...)
	if s.IntN(4) == 0 {
		s.deliver(p)
		p.checkHealth()
		return
	}
	before := p.records()
	err := s.operate(p, before)
	if !errors.Is(err, memory.ErrConflict) && !errors.Is(err, memory.ErrInvalid) && !errors.Is(err, memory.ErrNotFound) {
		p.ok(err)
	}
	after := p.records()
	for id, r := range after {
		s.written[id] = r.Text
		// Only a merge marks a fact for review, so nothing else may make it seem corrected twice.
		if old := before[id]; old != nil && len(core.Corrections(old)) < 2 && len(core.Corrections(r)) >= 2 {
			s.Fatalf("one store alone made %s seem corrected in two places: %+v", id, r.Audit)
		}
	}
	for id := range before {
		s.erased[id] = s.erased[id] || after[id] == nil
	}
}

// deliver gives a peer all that another has to tell, or a shuffled part of it, or something that was sent before.
func (s *simulation) deliver(p *peer) {
	from := oneOf(s, s.peers...)
	copies := from.changes(p.heard[from]).Copies
	s.late = append(s.late, copies)
	var merged replica.Merged
	switch s.IntN(4) {
	case 0:
		s.Shuffle(len(copies), func(i, j int) { copies[i], copies[j] = copies[j], copies[i] })
		merged = p.merge(copies[:len(copies)/2], replica.Rules{})
	case 1:
		merged = p.merge(oneOf(s, s.late...), replica.Rules{})
	default:
		merged = p.pull(from)
	}
	for _, refusal := range merged.Refused {
		if refusal.Reason != replica.ErasedHere {
			s.Fatalf("refused: %v", refusal)
		}
	}
}

// operate does a random operation, which may well be refused.
func (s *simulation) operate(p *peer, records map[string]*store.Record) (err error) {
	ctx := s.Context()
	all := []string{"000000000000"}
	current := []string{"000000000000"}
	for _, id := range slices.Sorted(maps.Keys(records)) {
		if records[id].Kind == memory.Fact {
			all = append(all, id)
			if validity.StatusAt(records[id], s.clock.now()).Current() {
				current = append(current, id, id)
			}
		}
	}
	id, other, anyID := oneOf(s, current...), oneOf(s, current...), oneOf(s, all...)
	text := oneOf(s, "apples", "boats", "candles", "drums", "engines", "forks", "gloves", "hats")
	at := oneOf(s, time.Time{}, time.Time{}, time.Time{}, s.clock.now().Truncate(24*time.Hour).AddDate(0, 0, s.IntN(9)-3))
	revision := loam.Revision{Text: text, At: at, Reason: oneOf(s, "", "checked")}
	switch s.IntN(20) {
	case 0, 1, 2, 3, 4:
		draft := loam.Draft{Scope: apiScope, Text: text, At: at, Key: oneOf(s, "", "", "k1", "k2"), Tags: oneOf(s, nil, []string{"a"})}
		_, err = p.Remember(ctx, p.who, draft)
	case 5, 6, 7:
		_, err = p.Supersede(ctx, p.who, id, revision)
	case 8:
		_, err = p.SupersedeBy(ctx, p.who, id, other, "")
	case 9:
		_, err = p.Fork(ctx, p.who, id, revision)
	case 10:
		_, err = p.Merge(ctx, p.who, []string{id, other}, revision)
	case 11:
		_, err = p.Retract(ctx, p.who, []string{id}, "wrong")
	case 12:
		_, err = p.Restore(ctx, p.who, anyID, "")
	case 13:
		_, err = p.Contest(ctx, p.who, id, other, "doubted")
	case 14:
		_, err = p.Resolve(ctx, p.who, id, "")
	case 15:
		_, err = p.Set(ctx, p.who, s.settings(), anyID)
	case 16:
		_, err = p.MarkUsed(ctx, p.who, anyID)
	case 17:
		err = s.eraseOrArchive(p, anyID)
	default:
		err = s.decide(p)
	}
	return err
}

func (s *simulation) settings() loam.Changes {
	tags := []string{oneOf(s, "a", "A", "b", `c", d] → [`)}
	return oneOf(s,
		loam.Changes{AddTags: tags},
		loam.Changes{RemoveTags: tags},
		loam.Changes{Tags: &tags, Importance: new(1 + s.IntN(5))},
		loam.Changes{Pinned: new(s.IntN(2) == 0)},
		loam.Changes{ExpiresAt: new(s.clock.now().AddDate(1, 0, 0))},
		loam.Changes{Anchors: &memory.Anchors{Repository: oneOf(s, "one", "two")}},
	)
}

func (s *simulation) eraseOrArchive(p *peer, id string) error {
	if s.IntN(2) == 0 {
		return p.archive(id)
	}
	_, err := p.Erase(s.Context(), p.who, loam.Erasure{IDs: []string{id}})
	return err
}

func (s *simulation) decide(p *peer) (err error) {
	conflicts := p.conflicts()
	if len(conflicts) == 0 {
		return nil
	}
	item := oneOf(s, conflicts...)
	loser, winner, _ := strings.Cut(item, "-")
	switch s.IntN(3) {
	case 0:
		_, err = p.Accept(s.Context(), p.who, []string{item}, "")
	case 1:
		_, err = p.Dismiss(s.Context(), p.who, []string{item}, "")
	default:
		_, err = p.SupersedeBy(s.Context(), p.who, winner, loser, "")
	}
	return err
}

func (s *simulation) check() {
	alike := []gocmp.Option{
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(store.Record{}, "Seq"),
		cmpopts.SortSlices(func(a, b memory.Link) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type)) }),
		// Stores that write the same entry each keep their own name on it.
		cmpopts.IgnoreFields(memory.AuditEntry{}, "Actor"),
		// The feed conceals a fork that has been erased, wherever its id stands.
		cmpopts.AcyclicTransformer("concealed", func(e memory.AuditEntry) memory.AuditEntry {
			if s.erased[e.Ref] {
				e.Ref = ""
			}
			return e
		}),
		cmpopts.IgnoreSliceElements(func(e memory.AuditEntry) bool { return e.Action == memory.ActionFork && s.erased[e.Ref] }),
	}
	first := s.peers[0].records()
	for _, p := range s.peers {
		p.checkHealth()
		if diff := gocmp.Diff(first, p.records(), alike...); diff != "" {
			s.Fatalf("%s's store differs from the first:\n%s", p.who.User, diff)
		}
		if merged := p.merge(s.peers[0].changes(replica.Cursor{}).Copies, replica.Rules{}); len(merged.Changed) > 0 {
			s.Fatalf("merging everything again changed %v", merged.Changed)
		}
	}
	for id, text := range s.written {
		if r := first[id]; s.erased[id] != (r == nil) || r != nil && r.Text != text {
			s.Errorf("%s, which was erased: %t, ends as %v", id, s.erased[id], r)
		}
	}
	inForce := map[string]string{}
	for id, r := range first {
		if r.Key == "" || !validity.InForce(r, s.clock.now().Add(time.Hour)) {
			continue
		}
		if inForce[r.Key] != "" {
			s.Errorf("the key %s has two values:\n%+v\n%+v", r.Key, r, first[inForce[r.Key]])
		}
		inForce[r.Key] = id
	}
	s.clock.pass(30 * 24 * time.Hour) // so that the clocks agree on which dates have come
	for _, p := range s.peers {
		if diff := gocmp.Diff(s.peers[0].conflicts(), p.conflicts()); diff != "" {
			s.Fatalf("%s's review differs from the first:\n%s", p.who.User, diff)
		}
	}
}
