package loam

import (
	"context"
	"slices"
	"time"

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
	c, err := e.begin(ctx, caller, "apply retention", memory.Admin)
	if err != nil {
		return result, err
	}
	defer c.end()
	due := map[fate][]Dropped{}
	if err := c.view(func(snap store.Snapshot) error {
		now := c.now()
		return scan(snap, c.erases, func(r *store.Record) error {
			if fate, rule := judge(opts.Policy, r, now); fate != kept {
				due[fate] = append(due[fate], Dropped{ID: r.ID, Scope: r.Scope, Rule: rule})
			} else if r.Status.Current() {
				result.Kept[rule]++
			}
			return nil
		})
	}); err != nil {
		return result, err
	}
	if opts.DryRun {
		result.Archived, result.Erased = append(result.Archived, due[archived]...), append(result.Erased, due[erased]...)
		return result, nil
	}
	for batch := range slices.Chunk(due[archived], archiveBatch) {
		if err := c.drop(opts.Policy, archived, batch, &result.Archived); err != nil {
			return result, err
		}
	}
	for batch := range slices.Chunk(due[erased], eraseBatch) {
		if err := c.drop(opts.Policy, erased, batch, &result.Erased); err != nil {
			return result, err
		}
	}
	if err := c.dropOldReceipts(); err != nil {
		return result, err
	}
	return result, c.scrub()
}

type fate int

const (
	kept fate = iota
	archived
	erased
)

func judge(rules policy.Retention, r *store.Record, now time.Time) (_ fate, rule string) {
	switch {
	case r.Pinned:
		return kept, "pinned"
	case r.Expired(now):
		return erased, "expired"
	}
	candidate := policy.Candidate{Scope: r.Scope, Kind: string(r.Kind), Seq: &r.Seq, Written: r.Renewed(), Accessed: r.LastUsed, Labels: r.Tags}
	if frame, err := policy.ParseEnvelope(r.Metadata); err == nil {
		candidate.Envelope = &frame
	}
	switch decided := rules.Decide(candidate); {
	case decided.Verdict == policy.Drop && decided.Erase:
		return erased, decided.Name
	case decided.Verdict == policy.Drop && r.Status.Current():
		return archived, decided.Name
	default:
		return kept, decided.Name
	}
}

func (p *plan) archive(r *store.Record, reason string) {
	r.Status, r.RetiredAt = memory.Archived, p.now
	p.audit(r, memory.AuditEntry{Action: memory.ActionArchive, Reason: reason})
}

// drop archives or erases those of a batch that still deserve it, and adds them to done.
func (c *call) drop(rules policy.Retention, want fate, batch []Dropped, done *[]Dropped) error {
	ids := make([]string, len(batch))
	for i, d := range batch {
		ids[i] = d.ID
	}
	var d *doomed
	err := c.write(func(p *plan) error {
		if _, err := p.hold(p.snap.ByID(ids...)); err != nil {
			return err
		}
		d = new(doomed)
		for _, id := range ids {
			if r := p.records[id]; r != nil {
				if fate, rule := judge(rules, r, p.now); fate == want {
					d.add(r, rule)
				}
			}
		}
		if want == erased {
			_, _, err := p.remove(d)
			p.owe()
			return err
		}
		for _, r := range d.records {
			p.archive(r, d.reasons[r.ID])
		}
		return nil
	})
	if err != nil || len(d.records) == 0 {
		return err
	}
	for _, r := range d.records {
		*done = append(*done, Dropped{ID: r.ID, Scope: r.Scope, Rule: d.reasons[r.ID]})
	}
	if want == erased {
		c.publish(memory.EventErased, "", idsOf(d.records)...)
	} else {
		c.publishRevised(memory.ActionArchive, d.records)
	}
	return nil
}
