package loam

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A learned instruction is private. A review offers its owner to share it, which lets the team's
// agents read it and lint propose it for the docs.

// sharedImportance is the least importance of an instruction once it is shared. It is what lint asks for by default.
const sharedImportance = 4

// shareItems returns items for the latest learned instructions that have not been decided on.
// One that seems to have been replaced is not offered until that is settled.
func shareItems(c *core.Call, snap store.Snapshot, views []index.View, most int) ([]waitingItem, error) {
	learned := index.Filter{
		Now: c.Now(), Kinds: []memory.Kind{memory.Fact}, Statuses: []memory.Status{memory.Active},
		Tags: []string{core.LearnedTag, string(said.Instruction)},
	}
	records, err := core.FetchLatest(snap, views, learned, memory.MaxResults)
	if err != nil {
		return nil, err
	}
	pairs, err := core.Pairs(snap, records, c.Now(), inViews(c, views))
	if err != nil {
		return nil, err
	}
	outdated := map[string]bool{}
	for _, p := range pairs {
		if p.Kind == core.MarkUpdate {
			outdated[p.Fact.ID] = true
		}
	}
	var items []waitingItem
	for _, r := range records {
		if len(items) == most || !isShareable(r) || core.Declined(r) || outdated[r.ID] {
			continue
		}
		evidence, err := snap.ByID(core.Evidence(r)...)
		if err != nil {
			return nil, err
		}
		if core.IsChatScope(r.Scope) || slices.ContainsFunc(evidence, isOfAConversation) {
			continue // it was said to an assistant, and is no rule for a team
		}
		items = append(items, waitingItem{
			kind: ReviewShare, facts: []*store.Record{r}, since: r.RecordedAt,
			reason: "learned from what you said; only you can read it unless you share it",
		})
	}
	return items, nil
}

func isShareable(r *store.Record) bool {
	return r.Status == memory.Active && core.Evidence(r) != nil && slices.Contains(r.Tags, string(said.Instruction))
}

func isOfAConversation(episode *store.Record) bool { return core.IsFrame(&episode.Memory) }

// share supersedes a private fact with a shared one that says the same.
func share(tx *core.Tx, r *store.Record, reason string) error {
	sources, err := revisable(tx, []string{r.ID})
	if err != nil {
		return err
	}
	rev := Revision{Text: r.Text, At: r.At, Private: new(false), Importance: max(r.Importance, sharedImportance)}
	m, err := rev.prepare(tx, memory.NewID(), memory.ActionSupersede, sources)
	if err != nil {
		return err
	}
	if !core.IsShared(m.Shard()) {
		return memory.Errorf(memory.ErrForbidden, "the caller may write only private memories, so it cannot share %s", r.ID)
	}
	if err := tx.Load(m); err != nil {
		return err
	}
	return planDerived(tx, memory.ActionSupersede, sources, m.RecordAt(tx.Time), reason)
}

// keepPrivate notes that a fact's owner does not want it shared.
func keepPrivate(tx *core.Tx, r *store.Record, reason string) error {
	if _, err := revisable(tx, []string{r.ID}); err != nil {
		return err
	}
	if !core.Declined(r) {
		tx.Audit(r, memory.AuditEntry{Action: memory.ActionDismiss, Reason: reason, Change: core.KeptPrivate})
	}
	return nil
}
