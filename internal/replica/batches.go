package replica

import (
	"fmt"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/store"
)

// A batch ends with the first family that takes it past either of these.
const (
	batchCopies = 2_000
	batchBytes  = 8 << 20
)

// inBatches divides copies into batches, and keeps each family whole.
func inBatches(copies []Copy) [][]Copy {
	var batches [][]Copy
	size := 0
	for _, family := range families(copies) {
		if len(batches) == 0 || len(batches[len(batches)-1]) >= batchCopies || size >= batchBytes {
			batches = append(batches, nil)
			size = 0
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], family...)
		for _, in := range family {
			size += len(in.Text)
		}
	}
	return batches
}

// families groups the copies that share a key or are versions of one another. It leaves other copies
// in their order, since the turns of a conversation are read in the order in which they were stored.
func families(copies []Copy) [][]Copy {
	joinedTo := map[string]string{}
	root := func(name string) string {
		top := name
		for joinedTo[top] != "" {
			top = joinedTo[top]
		}
		for name != top {
			next := joinedTo[name]
			joinedTo[name] = top
			name = next
		}
		return top
	}
	for _, in := range copies {
		r := &store.Record{Memory: in.Memory, Audit: in.Audit}
		names := append(core.Predecessors(r), core.Successor(r))
		if in.Key != "" {
			names = append(names, fmt.Sprint(r.Shard(), in.Key))
		}
		for _, name := range names {
			if name != "" && root(name) != root(in.ID) {
				joinedTo[root(in.ID)] = root(name)
			}
		}
	}
	var all [][]Copy
	places := map[string]int{}
	for _, in := range copies {
		place, found := places[root(in.ID)]
		if !found {
			place = len(all)
			places[root(in.ID)] = place
			all = append(all, nil)
		}
		all[place] = append(all[place], in)
	}
	return all
}
