package replica

import (
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Merge validates and masks copies like any other write, merges them, and settles the clashes that they cause. It commits
// in batches, and keeps the versions of one fact in one batch where it can, so it is safe to stop and run again.
// After an error, the result is that of the batches before it.
func Merge(c *core.Call, copies []Copy, rules Rules) (Merged, error) {
	var total Merged
	if c.Role == memory.Reader {
		return total, memory.Errorf(memory.ErrForbidden, "a reader may not merge changes; that takes the role writer")
	}
	var erasures, memories []Copy
	for _, in := range copies {
		switch {
		case !memory.ValidID(in.ID):
			total.Refused = append(total.Refused, Refusal{ID: in.ID, Reason: "that is not an id, which is 12 letters and digits"})
		case in.Erased:
			erasures = append(erasures, in)
		default:
			memories = append(memories, in)
		}
	}
	needsScrub := false
	run := func(batch []Copy, plan func(*merger, []Copy) error) error {
		m, err := runBatch(c, rules, batch, plan)
		if err == nil {
			total.Changed = append(total.Changed, m.Changed...)
			total.Conflicts = append(total.Conflicts, m.Conflicts...)
			total.Refused = append(total.Refused, m.Refused...)
			needsScrub = needsScrub || m.needsScrub
		}
		return err
	}
	var err error
	if len(erasures) > 0 {
		err = run(erasures, (*merger).erase)
	}
	for _, batch := range inBatches(memories) {
		if err == nil {
			err = run(batch, (*merger).merge)
		}
	}
	if needsScrub && !rules.DryRun {
		err = errors.Join(err, erasure.Scrub(c))
	}
	slices.Sort(total.Changed)
	total.Changed = slices.Compact(total.Changed)
	return total, err
}

// runBatch plans a batch, and commits it unless this is a dry run.
func runBatch(c *core.Call, rules Rules, batch []Copy, plan func(*merger, []Copy) error) (*merger, error) {
	var m *merger
	attempt := func(tx *core.Tx) error {
		m = &merger{Tx: tx, rules: rules, looked: map[string]bool{}, erased: map[string]bool{}, uses: map[string][]memory.Use{}}
		ids := make([]string, len(batch))
		for i, in := range batch {
			ids[i] = in.ID
		}
		if err := m.load(ids...); err != nil {
			return err
		}
		return plan(m, batch)
	}
	var err error
	if rules.DryRun {
		err = c.View(func(snap store.Snapshot) error { return attempt(c.NewTx(snap)) })
	} else {
		err = c.Write(attempt)
	}
	return m, err
}
