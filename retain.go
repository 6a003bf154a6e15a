package loam

import (
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// RetainOptions configure a pass of retention. The zero value erases what has
// expired, and does nothing else.
type RetainOptions struct {
	// Policy sees each memory's scope, kind, frame envelope and Seq; when it was
	// recorded or last restored as its write time; its last use, if it has had one,
	// as its access time; and its tags as labels.
	Policy policy.Retention
	// DryRun changes nothing, and reports what would be done.
	DryRun bool
}

// Retained is what a pass of retention did, or would do.
type Retained struct {
	Archived []Dropped `json:"archived"`
	Erased   []Dropped `json:"erased"`
	// Kept counts the current memories that stay, by the rule that decided.
	Kept map[string]int `json:"kept"`
}

// Dropped is a memory that retention dropped, and the rule that decided.
type Dropped struct {
	ID    string `json:"id"`
	Scope string `json:"scope"`
	Rule  string `json:"rule"`
}

// Archiving takes short transactions. Erasing takes long ones, since each must look
// through the whole tenant for links.
const (
	archiveBatch = 500
	eraseBatch   = 20_000
)

// Retain applies a policy to every memory that the caller, an admin, may write. A
// current memory that it drops is archived. If the rule says erase, a memory of any
// status is erased, alone: its other versions and summaries are judged for themselves.
// Expired memories are erased, and pinned ones are spared whatever the rules say.
//
// It works in batches, beside other writers. After an error, the result is what was done.
func (e *Engine) Retain(ctx context.Context, caller memory.Caller, opts RetainOptions) (Retained, error) {
	result := Retained{Archived: []Dropped{}, Erased: []Dropped{}, Kept: map[string]int{}}
	c, err := e.kernel.Begin(ctx, caller, "apply retention", memory.Admin)
	if err != nil {
		return result, err
	}
	defer c.End()
	due := map[verdict][]Dropped{}
	err = c.View(func(snap store.Snapshot) error {
		now := c.Now()
		return core.Scan(snap, c.MayErase, func(r *store.Record) error {
			v, rule := applyRules(opts.Policy, r, now)
			if v != keep {
				due[v] = append(due[v], Dropped{ID: r.ID, Scope: r.Scope, Rule: rule})
			} else if r.Status.Current() {
				result.Kept[rule]++
			}
			return nil
		})
	})
	if err != nil {
		return result, err
	}
	if opts.DryRun {
		result.Archived = append(result.Archived, due[archive]...)
		result.Erased = append(result.Erased, due[erase]...)
		return result, nil
	}
	for batch := range slices.Chunk(due[archive], archiveBatch) {
		done, err := drop(c, opts.Policy, archive, batch)
		if err != nil {
			return result, err
		}
		result.Archived = append(result.Archived, done...)
	}
	for batch := range slices.Chunk(due[erase], eraseBatch) {
		done, err := drop(c, opts.Policy, erase, batch)
		if err != nil {
			return result, err
		}
		result.Erased = append(result.Erased, done...)
	}
	if err := c.DropOldReceipts(); err != nil {
		return result, err
	}
	return result, erasure.Scrub(c)
}

// A verdict is what retention does with a memory.
type verdict int

const (
	keep verdict = iota
	archive
	erase
)

func applyRules(rules policy.Retention, r *store.Record, now time.Time) (_ verdict, rule string) {
	switch {
	case r.Pinned:
		return keep, "pinned"
	case r.Expired(now):
		return erase, "expired"
	}
	candidate := policy.Candidate{
		Scope: r.Scope, Kind: string(r.Kind), Seq: &r.Seq, Written: r.Renewed(), Accessed: r.LastUsed, Labels: r.Tags,
	}
	if frame, err := policy.ParseEnvelope(r.Metadata); err == nil {
		candidate.Envelope = &frame
	}
	switch decided := rules.Decide(candidate); {
	case decided.Verdict == policy.Drop && decided.Erase:
		return erase, decided.Name
	case decided.Verdict == policy.Drop && validity.Waits(&r.Memory, now):
		return keep, "waiting"
	case decided.Verdict == policy.Drop && r.Status.Current():
		return archive, decided.Name
	default:
		return keep, decided.Name
	}
}

// drop archives or erases those of a batch for which the verdict still stands, and returns them.
func drop(c *core.Call, rules policy.Retention, want verdict, batch []Dropped) ([]Dropped, error) {
	ids := make([]string, len(batch))
	for i, d := range batch {
		ids[i] = d.ID
	}
	var done []Dropped
	var archived []*store.Record
	err := c.Write(func(tx *core.Tx) error {
		if _, err := tx.Hold(tx.Snap.ByID(ids...)); err != nil {
			return err
		}
		done, archived = nil, nil
		var toErase erasure.Set
		for _, id := range ids {
			r := tx.Held(id)
			if r == nil {
				continue
			}
			v, rule := applyRules(rules, r, tx.Time)
			if v != want {
				continue
			}
			done = append(done, Dropped{ID: r.ID, Scope: r.Scope, Rule: rule})
			if v == erase {
				toErase.Add(r, rule)
			} else {
				tx.Retire(r, memory.Archived, memory.AuditEntry{Action: memory.ActionArchive, Reason: rule})
				archived = append(archived, r)
			}
		}
		if want == archive {
			return nil
		}
		_, err := erasure.Remove(tx, &toErase)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.PublishRevised(memory.ActionArchive, archived)
	return done, nil
}
