package ingest

import (
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The reasons in the audit entries of a page's facts. They are read back, so they are a stored format.
const (
	reasonFromPage = "a line of a page"
	reasonChanged  = "its line was changed"
	reasonPruned   = "its line was removed, and the import pruned it"
)

func isFromPage(r *store.Record) bool { return len(r.Audit) > 0 && r.Audit[0].Reason == reasonFromPage }

// wasEndedByPage reports whether it was an import that ended a fact, and not a person.
func wasEndedByPage(r *store.Record) bool {
	reason := core.StatusReason(r)
	return !r.Status.Current() && (reason == reasonChanged || reason == reasonPruned)
}

// A pagePlan is one attempt to commit some pages.
type pagePlan struct {
	*core.Tx
	writer   *lineWriter
	states   map[string]map[string]*pageState
	earlier  map[store.Shard][][]*store.Record // see earlierImports
	edits    []*pageEdit
	outcomes map[*line]lineOutcome

	superseded, archived []*store.Record
	removed              []RemovedLine
	behind               []string
}

// A pageEdit is how one page has changed in one shard.
type pageEdit struct {
	state *pageState
	// dropped is the page's own facts that are no longer among its lines.
	dropped []*store.Record
	// changedTo gives, for those whose line was changed, the fact of the new line.
	changedTo map[*store.Record]*store.Record
}

func (w *lineWriter) commitPages(pages []*page) error {
	if len(pages) == 0 {
		return nil
	}
	var plan *pagePlan
	err := w.write(func(tx *core.Tx) (err error) {
		plan = &pagePlan{Tx: tx, writer: w, earlier: map[store.Shard][][]*store.Record{}, outcomes: map[*line]lineOutcome{}}
		if plan.states, err = pageStates(tx.Snap); err != nil {
			return err
		}
		for _, p := range pages {
			for _, shard := range p.shards {
				if err := plan.addLines(p, shard); err != nil {
					return err
				}
			}
		}
		return plan.settleDropped()
	})
	if err != nil {
		return err
	}
	var facts, others []*line
	var outcomes []lineOutcome
	for _, p := range pages {
		for _, l := range p.lines {
			if l.isPageFact() {
				facts = append(facts, l)
				outcomes = append(outcomes, plan.outcomes[l])
			} else {
				others = append(others, l)
			}
		}
	}
	w.count(facts, outcomes)
	w.result.Changed += len(plan.superseded)
	w.result.Removed = append(w.result.Removed, plan.removed...)
	w.result.Behind = append(w.result.Behind, plan.behind...)
	if !w.opts.DryRun {
		w.PublishRevised(memory.ActionSupersede, plan.superseded)
		w.PublishRevised(memory.ActionArchive, plan.archived)
	}
	return w.commit(others)
}
