package updates

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// A cursor says how far a shard's facts have been examined. Its JSON is a stored format.
//
// A fact that has no vector yet is examined by its words, and again once it has one.
type cursor struct {
	// Words is the Seq up to which every fact has been examined in some way.
	Words int64 `json:"words"`
	// Meaning is the Seq up to which they have been examined with the vectors of Model.
	Meaning int64  `json:"meaning,omitempty"`
	Model   string `json:"model,omitempty"`
}

// decodeCursor reads a cursor's state record. One that is missing or unreadable starts at the beginning.
func decodeCursor(s store.State) cursor {
	var cur cursor
	if json.Unmarshal(s.Value, &cur) != nil {
		return cursor{}
	}
	return cur
}

// readCursors returns the cursor of each shard, in one query.
func readCursors(snap store.Snapshot, shards []store.Shard) ([]cursor, error) {
	keys := make([]string, len(shards))
	for i, shard := range shards {
		keys[i] = core.ShardKey(shard)
	}
	states, err := state.MarkCursor.GetAll(snap, keys)
	byKey := make(map[string]cursor, len(states))
	for _, s := range states {
		byKey[s.Key] = decodeCursor(s)
	}
	cursors := make([]cursor, len(shards))
	for i, key := range keys {
		cursors[i] = byKey[key]
	}
	return cursors, err
}

// A batch is the next facts to examine in a shard, and where the cursor will then be.
type batch struct {
	facts []*store.Record
	to    cursor
	// more says that the shard has more that can be done now, and lacksVectors that it has
	// facts to examine again when their vectors come.
	more, lacksVectors bool
}

// nextBatch returns the next batch of a shard. model names the tenant's vectors, if it has any.
func nextBatch(snap store.Snapshot, head store.Head, from cursor, model string, now time.Time) (batch, error) {
	if from.Words > head.Seq { // the shard was erased, and has been made again
		from = cursor{}
	}
	if model == "" {
		return nextByWords(snap, head, from, now)
	}
	if from.Model != model {
		from.Model = model
		from.Meaning = 0
	}
	facts, end, err := factsAfter(snap, head, from.Meaning, now)
	if err != nil {
		return batch{}, err
	}
	ready, err := countEmbedded(snap, facts, model, now)
	if err != nil {
		return batch{}, err
	}
	if ready == 0 && len(facts) > 0 {
		b, err := nextByWords(snap, head, from, now)
		b.lacksVectors = true
		return b, err
	}
	if ready < len(facts) {
		end = facts[ready].Seq - 1
	}
	to := cursor{Words: max(from.Words, end), Meaning: end, Model: model}
	return batch{facts: facts[:ready], to: to, more: end < head.Seq}, nil
}

func nextByWords(snap store.Snapshot, head store.Head, from cursor, now time.Time) (batch, error) {
	facts, end, err := factsAfter(snap, head, from.Words, now)
	from.Words = end
	return batch{facts: facts, to: from, more: end < head.Seq}, err
}

// factsAfter returns, in order, the first few current facts after a Seq, and the Seq up to which it looked.
func factsAfter(snap store.Snapshot, head store.Head, after int64, now time.Time) (facts []*store.Record, end int64, _ error) {
	const (
		step       = 128
		enough     = 128 // the indexes cannot change while a batch is examined, so it is short
		mostLooked = 32 * step
	)
	for end = after; end < head.Seq && end < after+mostLooked && len(facts) < enough; {
		var seqs []int64
		for len(seqs) < step && end < head.Seq {
			end++
			seqs = append(seqs, end)
		}
		records, err := snap.BySeq(head.Shard, seqs...)
		if err != nil {
			return nil, after, err
		}
		facts = append(facts, slices.DeleteFunc(records, func(r *store.Record) bool { return !core.IsCurrentFact(r, now) })...)
	}
	slices.SortFunc(facts, func(a, b *store.Record) int { return cmp.Compare(a.Seq, b.Seq) })
	return facts, end, nil
}

// countEmbedded returns how many of the facts come before the first whose vector is still to come.
// A fact that the embedder has passed over for some time may never have one, so it is not waited for.
func countEmbedded(snap store.Snapshot, facts []*store.Record, model string, now time.Time) (int, error) {
	if len(facts) == 0 {
		return 0, nil
	}
	last := facts[len(facts)-1]
	seqs, err := snap.Unembedded(last.Shard(), model, facts[0].Seq, last.Seq)
	lacks := core.SetOf(seqs)
	for i, r := range facts {
		passedOver := r != last && !lacks[facts[i+1].Seq] && now.Sub(r.RecordedAt) > time.Minute
		if lacks[r.Seq] && !passedOver {
			return i, err
		}
	}
	return len(facts), err
}
