// Package storetest is the conformance suite that defines a [store.Store]. A
// driver's own test calls [Run].
package storetest

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Run tests a driver. Each call of open must return a new, empty store, which
// the suite closes.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for name, test := range map[string]func(*suite){
		"KnowsWhenItWasCreated":         func(s *suite) { s.equal(time.Since(s.store.Created()).Abs() < time.Hour, true) },
		"EveryFieldComesBack":           everyFieldComesBack,
		"RecordsBelongToTheCaller":      recordsBelongToTheCaller,
		"LookupsStayInTheirShard":       lookupsStayInTheirShard,
		"HeadsFilterByOwnerAndScope":    headsFilterByOwnerAndScope,
		"FeedHasEachChangeOnceInOrder":  feedHasEachChangeOnceInOrder,
		"FeedHasEveryLargeRecord":       feedHasEveryLargeRecord,
		"OnlyTruePositionsAreKnown":     onlyTruePositionsAreKnown,
		"TenantsAreWalledOff":           tenantsAreWalledOff,
		"UsesCountOncePerOccasion":      usesCountOncePerOccasion,
		"RivalWritesMakeABatchStale":    rivalWritesMakeABatchStale,
		"ANewLinkMakesAnErasureStale":   aNewLinkMakesAnErasureStale,
		"StaleBatchWritesNothing":       staleBatchWritesNothing,
		"EraseForgetsEarlierPositions":  eraseForgetsEarlierPositions,
		"VectorsHaveAFeedForEachModel":  vectorsHaveAFeedForEachModel,
		"VectorsGoWithTheirRecord":      vectorsGoWithTheirRecord,
		"PruningTakesOneModel":          pruningTakesOneModelOfOneTenant,
		"JournalHasWritesInTheirOrder":  journalHasWritesInTheirOrder,
		"JournalOutlastsAnErasure":      journalOutlastsAnErasure,
		"JournalOutlastsPruning":        journalOutlastsPruning,
		"JournalGoesWithItsShard":       journalGoesWithItsShard,
		"UsesHavePositionsOfTheirOwn":   usesHavePositionsOfTheirOwn,
		"RacingUsesLeaveNoGap":          racingUsesLeaveNoGap,
		"FindsEveryMention":             findsEveryMention,
		"FindsAQuoteAtAnyOffset":        findsAQuoteAtAnyOffset,
		"MentionsGoWithAnErasure":       mentionsGoWithAnErasure,
		"FindsStatesByWhatTheyName":     findsStatesByWhatTheyName,
		"StatesCompareAndSwap":          statesCompareAndSwap,
		"OneOfRacingWritersWins":        oneOfRacingWritersWins,
		"ReadersNeverSeePartOfACommit":  readersNeverSeePartOfACommit,
		"CancelledAndClosedCallsRefuse": cancelledAndClosedCallsRefuse,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &suite{T: t, store: open(t), tenant: "acme"}
			defer func() { s.ok(s.store.Close()) }()
			test(s)
		})
	}
}

// A suite is one test's store, seen as one tenant.
type suite struct {
	*testing.T
	store  store.Store
	tenant string
}

var (
	noon = time.Date(2026, 3, 4, 12, 0, 0, 123456000, time.UTC)
	api  = store.Shard{Scope: "repo/api"}
	web  = store.Shard{Scope: "repo/web"}
	anas = store.Shard{Scope: "repo/api", Owner: memory.Owner{User: "ana"}}
)

// fact returns a new record whose id is name.
func fact(shard store.Shard, name string) *store.Record {
	return &store.Record{Memory: memory.Memory{
		ID: name, Scope: shard.Scope, User: shard.Owner.User, Private: shard.Owner.User != "",
		Kind: memory.Fact, Status: memory.Active, Text: "text of " + name, Importance: 3, At: noon, RecordedAt: noon,
	}}
}

func (s *suite) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *suite) fails(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Fatalf("got error %v, want %v", err, want)
	}
}

func (s *suite) equal(got, want any) {
	s.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Fatalf("(-want +got):\n%s", diff)
	}
}

func read[T any](s *suite, f func(store.Snapshot) (T, error)) (v T) {
	s.Helper()
	s.ok(s.store.View(s.Context(), s.tenant, func(snap store.Snapshot) (err error) {
		v, err = f(snap)
		return err
	}))
	return v
}

func (s *suite) seen() map[store.Shard]store.Position {
	seen := map[store.Shard]store.Position{}
	for _, h := range read(s, func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }) {
		seen[h.Shard] = h.Position
	}
	return seen
}

// commit commits b, as planned just now unless it says otherwise.
func (s *suite) commit(b store.Batch) error {
	if b.Seen == nil {
		b.Seen = s.seen()
	}
	return s.store.Commit(s.Context(), s.tenant, &b)
}

func (s *suite) put(records ...*store.Record) {
	s.Helper()
	s.ok(s.commit(store.Batch{Put: records}))
}

func (s *suite) get(ids ...string) []*store.Record {
	found := read(s, func(snap store.Snapshot) ([]*store.Record, error) { return snap.ByID(ids...) })
	slices.SortFunc(found, func(a, b *store.Record) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

func (s *suite) knows(shard store.Shard, p store.Position) bool {
	return read(s, func(snap store.Snapshot) (bool, error) { return snap.Knows(store.Head{Shard: shard, Position: p}) })
}

func (s *suite) feed(shard store.Shard, after int64) []string {
	return read(s, func(snap store.Snapshot) ([]string, error) { return s.changes(snap, shard, after), nil })
}

func (s *suite) changes(snap store.Snapshot, shard store.Shard, after int64) (ids []string) {
	for r, err := range snap.Changes(shard, after) {
		s.ok(err)
		ids = append(ids, r.ID)
	}
	return ids
}

func (s *suite) uses(id string) []memory.Use {
	return read(s, func(snap store.Snapshot) ([]memory.Use, error) { return snap.Uses(id) })
}

func (s *suite) states(kind, key string) []store.State {
	return read(s, func(snap store.Snapshot) ([]store.State, error) { return snap.States(kind, key) })
}
