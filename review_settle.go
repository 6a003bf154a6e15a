package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Accept does what some items of a [Review] propose, in one transaction, and returns the items with their
// memories as they now are. The first fact of a pair is superseded by the second, as
// [Engine.SupersedeBy] does it. A contested fact is superseded by the fact that contests it, or
// retracted if no fact does. A learned instruction is superseded by a shared copy.
// A fact whose line was removed from its page is archived. One that lost a conflict in a sync stays superseded.
func (e *Engine) Accept(ctx context.Context, caller memory.Caller, items []string, reason string) (Review, error) {
	return e.settle(ctx, caller, "accept", items, reason, accept)
}

// Dismiss says that some items of a [Review] are wrong, in one transaction, and returns them.
// The two facts of a pair are never paired again. A contested fact is resolved, and a learned
// instruction stays private. A fact whose line was removed is kept for good. The text of a fact that lost
// a conflict in a sync comes back, with no key.
func (e *Engine) Dismiss(ctx context.Context, caller memory.Caller, items []string, reason string) (Review, error) {
	return e.settle(ctx, caller, "dismiss", items, reason, dismiss)
}

// A decision plans what is to become of an item's one or two facts.
type decision func(tx *core.Tx, facts []*store.Record, reason string) error

func (e *Engine) settle(
	ctx context.Context, caller memory.Caller, operation string, items []string, reason string, decide decision,
) (Review, error) {
	c, err := e.kernel.Begin(ctx, caller, operation, memory.Writer)
	if err != nil {
		return Review{}, err
	}
	defer c.End()
	if reason, err = c.Masker().Note("reason", reason); err != nil {
		return Review{}, err
	}
	if len(items) == 0 {
		return Review{}, core.Invalid("no item given")
	}
	if _, err := core.CleanLimit(len(items), 0); err != nil {
		return Review{}, err
	}
	kinds := make([]ReviewKind, len(items))
	written, err := c.WriteOnce([]any{operation, items, reason}, func(tx *core.Tx) (effect core.Effect, err error) {
		answerBytes := 0 // the answer has a fact again for each item that names it
		for i, item := range items {
			facts, err := itemFacts(tx, item)
			if err != nil {
				return effect, err
			}
			if kinds[i], err = itemKind(tx, facts); err != nil {
				return effect, err
			}
			if err := decide(tx, facts, reason); err != nil {
				return effect, err
			}
			effect.Records = append(effect.Records, facts...)
			for _, r := range facts {
				answerBytes += meter.Size(&r.Memory)
			}
			if err := meter.Hold(ctx, answerBytes); err != nil {
				return effect, err
			}
		}
		return effect, tx.DropDecidedMarks(effect.Records)
	})
	if err != nil {
		return Review{}, err
	}
	c.PublishRevised(memory.Action(operation), written.Changed)

	settled := Review{Items: make([]ReviewItem, len(items))}
	memories := written.Memories
	for i, id := range items {
		size := 1 + strings.Count(id, "-")
		if size == 1 {
			kinds[i] = cmp.Or(kinds[i], ReviewContested)
		}
		id = core.CleanID(strings.Join(strings.Fields(id), "")) // each half of a pair may have had spaces around it
		settled.Items[i] = ReviewItem{ID: id, Kind: cmp.Or(kinds[i], ReviewUpdate), Memories: memories[:size:size], Reason: reason}
		memories = memories[size:]
	}
	return settled, nil
}

// itemKind returns the kind of an item that is an offer to share, is a removed line or has a mark, and otherwise "".
func itemKind(tx *core.Tx, facts []*store.Record) (ReviewKind, error) {
	if len(facts) == 1 && isShareable(facts[0]) {
		return ReviewShare, nil
	}
	if len(facts) == 1 && isRemovedItem(facts[0]) {
		return ReviewRemoved, nil
	}
	if len(facts) == 2 {
		if lost, err := tx.HasLost(facts[0], facts[1]); lost || err != nil {
			return ReviewConflict, err
		}
	}
	pairs, err := core.Pairs(tx.Snap, facts, tx.Time, func(r *store.Record) bool { return core.ByID(facts)[r.ID] != nil })
	if len(pairs) == 0 || !pairs[0].Kind.IsShown() {
		return "", err
	}
	return ReviewKind(pairs[0].Kind), nil
}

// itemFacts holds and returns the one or two facts that an item's id names.
func itemFacts(tx *core.Tx, item string) ([]*store.Record, error) {
	ids := strings.SplitN(item, "-", 3)
	if len(ids) > 2 || len(ids) == 2 && core.CleanID(ids[0]) == core.CleanID(ids[1]) {
		return nil, core.Invalid("%.60q is not an item; give its id as a review lists it", item)
	}
	return tx.Hold(core.Find(tx.Snap, ids, tx.Sees))
}

func accept(tx *core.Tx, facts []*store.Record, reason string) error {
	if len(facts) == 2 {
		return acceptPair(tx, facts[0], facts[1], reason)
	}
	if isShareable(facts[0]) {
		return share(tx, facts[0], reason)
	}
	if isRemovedItem(facts[0]) {
		return archiveRemoved(tx, facts[0], reason)
	}
	contested, err := contestedFact(tx, facts[0])
	if err != nil {
		return err
	}
	for _, contest := range slices.Backward(core.Contests(contested, tx.Time)) {
		rivals, err := tx.Hold(tx.Snap.ByID(core.CleanID(contest.By)))
		if err != nil {
			return err
		}
		if len(rivals) == 1 && tx.Sees(rivals[0]) && core.IsCurrentFact(rivals[0], tx.Time) {
			return acceptPair(tx, contested, rivals[0], reason)
		}
	}
	return retract(tx, contested, memory.AuditEntry{Action: memory.ActionRetract, Reason: reason})
}

func acceptPair(tx *core.Tx, old, by *store.Record, reason string) error {
	lost, err := tx.HasLost(old, by)
	if err != nil {
		return err
	}
	if lost {
		return tx.AcceptLoss(old, reason)
	}
	// Items overlap: of three values of one thing, each older one is paired with each newer one.
	// So one that an earlier item of this same call has settled is no error.
	if tx.HasEnded(old) {
		return nil
	}
	for tx.HasEnded(by) && by.Status == memory.Superseded {
		by = tx.Held(core.Successor(by))
	}
	if by == old {
		return nil
	}
	_, err = supersedeBy(tx, old.ID, by.ID, reason)
	return err
}

func dismiss(tx *core.Tx, facts []*store.Record, reason string) error {
	if len(facts) == 2 {
		for _, r := range facts {
			if r.Kind != memory.Fact {
				return core.Invalid("%s is not a fact, and only facts are paired", r.ID)
			}
		}
		lost, err := tx.HasLost(facts[0], facts[1])
		if err != nil {
			return err
		}
		if lost {
			return tx.KeepBoth(facts[0], facts[1], reason)
		}
		return tx.Dismiss(facts[0], facts[1], reason)
	}
	if isShareable(facts[0]) {
		return keepPrivate(tx, facts[0], reason)
	}
	if isRemovedItem(facts[0]) {
		return keepRemoved(tx, facts[0], reason)
	}
	contested, err := contestedFact(tx, facts[0])
	if err != nil {
		return err
	}
	return resolve(tx, contested, memory.AuditEntry{Action: memory.ActionResolve, Reason: reason})
}

// contestedFact returns the fact of an item that has only one, if the caller may settle it.
func contestedFact(tx *core.Tx, r *store.Record) (*store.Record, error) {
	if _, err := revisable(tx, []string{r.ID}); err != nil {
		return nil, err
	}
	if validity.StatusAt(r, tx.Time) != memory.Contested {
		return nil, core.Conflict("%s is not contested, and so is not an item by itself; give the id that a review lists above the fact, with its hyphen", r.ID)
	}
	return r, nil
}
