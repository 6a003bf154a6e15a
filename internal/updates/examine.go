package updates

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

const (
	// vectorPatience is how long the background job waits for a new fact's vector before it goes by words.
	vectorPatience = 10 * time.Second
	// leastAdvance is how far a cursor must move to be worth a commit, if it has passed no fact.
	leastAdvance = 32
	// factsPerRead is how many facts are compared in one read of the indexes. A recall that follows
	// a write has to bring the index up to date, and so waits for the read that is under way.
	factsPerRead = 16
)

// An examination compares one batch of a shard's new facts with the facts before them.
type examination struct {
	call  *core.Call
	shard store.Shard
	// space is the tenant's, or the zero Space if it has no vectors.
	space meaning.Space

	record store.State // the cursor's
	from   cursor
	batch
	// waits says that the batch was left, because its vectors are likely to come soon.
	waits bool

	comparison
}

// A comparison is what was found for some facts.
type comparison struct {
	pairs []core.Pair
	// unpaired holds the facts that may have been paired by their words, and by meaning are not.
	unpaired [][2]string
}

// examine does the next batch of a shard, and commits its marks together with the cursor. Two processes
// may examine one batch, but only the first to finish commits it.
func examine(c *core.Call, shard store.Shard, patient bool) (*examination, error) {
	e := &examination{call: c, shard: shard}
	if c.Meaning != nil {
		var err error
		if e.space, err = c.Meaning.Space(c.Ctx, c.Tenant); err != nil {
			return e, err
		}
	}
	if err := c.View(e.readBatch); err != nil {
		return e, err
	}
	if len(e.facts) == 0 {
		advance := max(e.to.Words-e.from.Words, e.to.Meaning-e.from.Meaning)
		if advance < leastAdvance && !e.more {
			return e, nil
		}
		return e, c.Write(e.commit)
	}
	byWordsForNow := c.Meaning != nil && (e.space.Name == "" || e.lacksVectors)
	if patient && byWordsForNow && c.Now().Sub(e.facts[0].RecordedAt).Abs() < vectorPatience {
		e.waits = true
		return e, nil
	}
	for facts := range slices.Chunk(e.facts, factsPerRead) {
		found, err := e.compare(facts)
		if err != nil {
			return e, err
		}
		e.pairs = append(e.pairs, found.pairs...)
		e.unpaired = append(e.unpaired, found.unpaired...)
	}
	return e, c.Write(e.commit)
}

func (e *examination) readBatch(snap store.Snapshot) error {
	heads, err := snap.Heads([]memory.Owner{e.shard.Owner}, []string{e.shard.Scope})
	if err != nil || len(heads) == 0 {
		return err
	}
	if e.record, err = state.MarkCursor.Get(snap, core.ShardKey(e.shard)); err != nil {
		return err
	}
	e.from = decodeCursor(e.record)
	e.batch, err = nextBatch(snap, heads[0], e.from, e.space.Name, e.call.Now())
	return err
}

// pickShards returns the shards that the writers of the batch can see from its scope.
func (e *examination) pickShards(snap store.Snapshot) ([]store.Head, error) {
	owners := []memory.Owner{{}}
	for _, r := range e.facts {
		if owner := (memory.Owner{User: r.User}); !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	return snap.Heads(owners, policy.ScopeChain(e.shard.Scope))
}

// compare compares some of the batch's facts with their neighbours, in one read of the indexes.
func (e *examination) compare(facts []*store.Record) (found comparison, err error) {
	err = e.call.Indexes.Read(e.call.Ctx, e.call.Tenant, e.space.Source, e.pickShards, func(snap store.Snapshot, views []index.View) error {
		found, err = e.compareIn(snap, views, facts)
		return err
	})
	return found, err
}

func (e *examination) compareIn(snap store.Snapshot, views []index.View, facts []*store.Record) (comparison, error) {
	var found comparison
	near := newNeighbourhood(views, e.space, facts, e.call.Now())
	c := newComparer(near.rarity)
	for _, fact := range facts {
		if err := e.call.Ctx.Err(); err != nil {
			return comparison{}, err
		}
		hits, closeness := near.nearest(fact, c.claimOf(fact))
		neighbours, err := core.Fetch(snap, views, hits)
		if err != nil {
			return comparison{}, err
		}
		pairs, err := withoutVariants(snap, c.compare(fact, neighbours, closeness))
		if err != nil {
			return comparison{}, err
		}
		found.pairs = append(found.pairs, pairs...)
		if fact.Seq <= e.from.Words {
			for _, other := range neighbours {
				found.unpaired = append(found.unpaired, [2]string{fact.ID, other.ID})
			}
		}
	}
	return found, nil
}

func (e *examination) commit(tx *core.Tx) error {
	record, err := state.MarkCursor.Get(tx.Snap, e.record.Key)
	if err != nil {
		return err
	}
	if record.Version != e.record.Version { // another process has done this batch, or part of it
		e.more = true
		return nil
	}
	if record.Value, err = json.Marshal(e.to); err != nil {
		return err
	}
	tx.PutState(record)

	ids := map[string]bool{}
	for _, p := range e.pairs {
		ids[p.Fact.ID] = true
		ids[p.Other] = true
	}
	for _, pair := range e.unpaired {
		ids[pair[0]] = true
		ids[pair[1]] = true
	}
	w, err := newMarkWriter(tx, slices.Collect(maps.Keys(ids)))
	if err != nil {
		return err
	}
	for _, pair := range e.unpaired {
		if !w.isJudged(pair[0], pair[1]) {
			w.unset(pair[0], pair[1])
		}
	}
	for _, p := range e.pairs {
		if !w.isJudged(p.Fact.ID, p.Other) {
			w.set(p.Fact.ID, p.Mark)
		}
	}
	return w.flush()
}
