package updates

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// mostForebears bounds how far back two facts are followed, since a key's value may have thousands of versions.
const mostForebears = 32

// withoutVariants leaves out the pairs whose facts descend from one fact. Someone forked that fact
// so that both would hold, and revising either of them does not change that.
func withoutVariants(snap store.Snapshot, pairs []core.Pair) ([]core.Pair, error) {
	lineages := map[string][]string{} // a fact is in many pairs
	var kept []core.Pair
	for _, p := range pairs {
		for _, fact := range []*store.Record{p.Fact, p.OtherFact} {
			if lineages[fact.ID] != nil {
				continue
			}
			ids, err := forebears(snap, fact)
			if err != nil {
				return nil, err
			}
			lineages[fact.ID] = ids
		}
		ours, theirs := lineages[p.Fact.ID], lineages[p.OtherFact.ID]
		if !slices.ContainsFunc(ours, func(id string) bool { return slices.Contains(theirs, id) }) {
			kept = append(kept, p)
		}
	}
	return kept, nil
}

// forebears returns the ids of a fact and of the nearest facts that it was made from.
func forebears(snap store.Snapshot, fact *store.Record) ([]string, error) {
	if len(core.Parents(fact)) == 0 {
		return []string{fact.ID}, nil
	}
	read := 0
	all, err := core.Walk(snap, []*store.Record{fact}, core.Parents, func(r *store.Record) bool {
		read++
		return r.Kind == memory.Fact && read <= mostForebears
	})
	return core.IDs(all), err
}
