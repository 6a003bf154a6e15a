package erasure

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Traces counts the records that stay and are changed by an erasure.
type Traces struct {
	// Blanked lose a user's name. Unlinked lose a link or an audit reason.
	Blanked, Unlinked int
}

// Remove plans the erasure of a set, and of its traces on the records that stay. It must be
// the transaction's last step, and [Scrub] must follow the commit.
func Remove(tx *core.Tx, set *Set) (Traces, error) {
	var traces Traces
	if len(set.Records) > 0 || set.Blank.User != "" {
		var err error
		if traces, err = removeRecords(tx, set); err != nil {
			return Traces{}, err
		}
	}
	if len(set.Records) > 0 {
		if err := removeJobFailures(tx); err != nil {
			return Traces{}, err
		}
		tx.AfterCommit(func() error {
			tx.Publish(memory.EventErased, "", core.IDs(set.Records)...)
			return nil
		})
	}
	sweep, err := planSweep(tx, set)
	if err != nil {
		return Traces{}, err
	}
	tx.MarkScrubPending(sweep)
	return traces, nil
}

func removeRecords(tx *core.Tx, set *Set) (Traces, error) {
	// What was set aside as damaged has no Seq, and is not in its shard any more.
	tx.Batch.Erase = slices.DeleteFunc(slices.Clone(set.Records), func(r *store.Record) bool { return r.Seq == 0 })
	tx.Batch.Forget = true
	for _, r := range tx.Batch.Erase {
		if err := tx.Withdraw(r, func(other *store.Record) bool { return !set.Has(other.ID) }); err != nil {
			return Traces{}, err
		}
	}
	var traces Traces
	quotes := newQuoteFinder(tx, set)
	sought := mention.Query{IDs: core.IDs(set.Records), Users: core.NamesOf(set.Blank.User), Quotes: quotes.sought()}
	err := scanTraces(tx, sought, func(r *store.Record) error {
		if set.Has(r.ID) {
			return nil
		}
		if held := tx.Held(r.ID); held != nil { // Withdraw may have changed it
			r = held
		}
		// Out of the caller's reach a link must still go, but a guess at a text must not be answered.
		inReach := tx.MayExport(r.Shard())
		if set.unlink(r, func(user, said string) bool { return inReach && quotes.in(user, said) }) {
			tx.Put(r)
			if inReach {
				traces.Unlinked++
			}
		}
		if !set.blanksIn(tx, r.Scope) {
			return nil
		}
		uses, err := core.UsesOf(tx.Snap, r)
		if core.NamesUser(set.Blank.User, r, uses) {
			blank(tx, set.Blank.User, r, uses)
			traces.Blanked++
		}
		return err
	})
	if err != nil {
		return Traces{}, err
	}
	if err := removeRemains(tx, set); err != nil {
		return Traces{}, err
	}
	return traces, recordErasure(tx, set)
}

// scanTraces visits, once each, the stored records that have any of the mentions. It also visits
// those that the transaction has changed, since they may have gained one.
func scanTraces(tx *core.Tx, m mention.Query, visit func(*store.Record) error) error {
	changed := slices.Clone(tx.Batch.Put)
	unvisited := core.SetOf(core.IDs(changed))
	err := core.ScanMentioning(tx.Snap, m, func(r *store.Record) error {
		delete(unvisited, r.ID)
		return visit(r)
	})
	for _, r := range changed {
		if err == nil && r.Seq != 0 && unvisited[r.ID] {
			err = visit(r)
		}
	}
	return err
}

// blanksIn reports whether a user's name is to be blanked in a scope.
func (s *Set) blanksIn(tx *core.Tx, scope string) bool {
	return s.Blank.User != "" && s.Blank.Covers(scope) && tx.MayWrite(scope)
}

// removeJobFailures deletes the jobs' last errors, since a custom embedder's error may quote a text.
func removeJobFailures(tx *core.Tx) error {
	failures, err := state.JobFailure.All(tx.Snap)
	for _, s := range failures {
		tx.DeleteState(s)
	}
	return err
}

// RemoveStates plans the deletion of a selected user's state records, damaged or not.
func RemoveStates(tx *core.Tx, sel core.Selection) error {
	states, err := tx.SelectedStates(tx.Snap, sel)
	if err != nil {
		return err
	}
	for _, s := range states {
		tx.DeleteState(s)
	}
	damage, err := core.Skipped(tx.Snap)
	for _, d := range damage {
		if d.State != nil && tx.SelectsState(sel, *d.State) {
			tx.DeleteState(*d.State)
		}
	}
	return err
}

// unlink removes from r its links into the set, and the reasons that were given about an erased
// memory or that quote one. The versions on either side of an erased one are joined, so that
// they are still one lineage. It reports whether r has changed.
func (s *Set) unlink(r *store.Record, quotes func(user, said string) bool) bool {
	links := slices.Clone(r.Links)
	audit := slices.Clone(r.Audit)
	lostParent := slices.ContainsFunc(core.Parents(r), s.Has)
	for _, id := range s.survivorsBeyond(core.Predecessors(r), core.Predecessors) {
		if id != r.ID && !slices.Contains(core.Parents(r), id) {
			r.Links = append(r.Links, memory.Link{Type: memory.Supersedes, To: id})
		}
	}
	r.Links = slices.DeleteFunc(r.Links, func(l memory.Link) bool { return s.Has(l.To) })

	successors := func(r *store.Record) []string { return []string{core.Successor(r)} }
	for i := range r.Audit {
		e := &r.Audit[i]
		if s.Has(e.Ref) || i == 0 && lostParent || quotes(e.Actor.User, e.Reason) {
			e.Reason = ""
		}
		switch e.Action {
		case memory.ActionContest:
			if quotes(e.Actor.User, e.Ref) {
				e.Ref = ""
			}
		case memory.ActionSupersede, memory.ActionMerge:
			if later := s.survivorsBeyond([]string{e.Ref}, successors); len(later) > 0 {
				e.Ref = later[0]
			}
		}
	}
	return !slices.Equal(links, r.Links) || !slices.Equal(audit, r.Audit)
}

// survivorsBeyond follows next from those of ids that are erased, and returns the first ids that it reaches which stay.
func (s *Set) survivorsBeyond(ids []string, next func(*store.Record) []string) []string {
	var survivors []string
	seen := map[string]bool{"": true}
	queue := slices.DeleteFunc(ids, func(id string) bool { return !s.Has(id) })
	for ; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		if s.Has(id) {
			queue = append(queue, next(s.byID[id])...)
		} else {
			survivors = append(survivors, id)
		}
	}
	return survivors
}

// blank takes a user's name off a record and its uses. The uses still count.
func blank(tx *core.Tx, user string, r *store.Record, uses []memory.Use) {
	if core.IsUser(r.User, user) {
		r.User = ""
	}
	if strings.EqualFold(r.Speaker, user) {
		r.Speaker = ""
	}
	for i := range r.Audit {
		r.Audit[i].Actor = withoutUser(r.Audit[i].Actor, user)
	}
	tx.Put(r)
	for _, u := range uses {
		if core.IsUser(u.Actor.User, user) {
			nameless := memory.Use{Actor: withoutUser(u.Actor, user), Time: u.Time}
			tx.Batch.DropUses = append(tx.Batch.DropUses, store.Use{ID: r.ID, Use: u})
			tx.Batch.Uses = append(tx.Batch.Uses, store.Use{ID: r.ID, Use: nameless})
		}
	}
}

func withoutUser(a memory.Actor, user string) memory.Actor {
	if core.IsUser(a.User, user) {
		a.User = ""
	}
	return a
}

// removeRemains destroys what a repair set aside of the erased memories, and takes the user's name
// off damaged memories that stay. The transaction must have looked for the name.
func removeRemains(tx *core.Tx, set *Set) error {
	all, err := core.ReadSetAside(tx.Snap)
	if err != nil {
		return err
	}
	for _, aside := range all {
		if set.Has(aside.Memory.ID) {
			tx.DeleteState(aside.State)
		} else if set.blanksIn(tx, aside.Memory.Scope) && aside.Blank(set.Blank.User) {
			if err := tx.PutSetAside(aside); err != nil {
				return err
			}
		}
	}

	damage, err := core.Skipped(tx.Snap)
	if err != nil {
		return err
	}
	for _, row := range damage {
		if row.Record == nil || set.Has(row.Record.ID) || !set.blanksIn(tx, row.Record.Scope) {
			continue
		}
		aside, err := core.NewSetAside(tx.Snap, row)
		if err != nil {
			return err
		}
		if aside.Blank(set.Blank.User) { // if it were rewritten in its shard, it would pass for sound
			tx.Batch.Erase = append(tx.Batch.Erase, row.Record)
			if err := tx.PutSetAside(aside); err != nil {
				return err
			}
		}
	}
	return nil
}
