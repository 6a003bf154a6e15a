package loam

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Remembered is what became of a draft.
type Remembered struct {
	// Memory is the new memory, or the one that the draft repeats.
	Memory  memory.Memory `json:"memory"`
	Outcome Outcome       `json:"outcome"`
	// Masked names each secret that was masked, such as "github token".
	Masked []string `json:"masked,omitempty"`
}

// Outcome says whether a draft was stored.
type Outcome string

// The outcomes.
const (
	Created    Outcome = "created"
	Duplicate  Outcome = "duplicate"  // it repeats a memory, and was not stored
	Superseded Outcome = "superseded" // it was stored, and took its key from another
)

// Remember stores a draft, durably, unless it repeats a memory of the same scope
// and owner. A fact repeats a current one whose text differs only in letter case,
// spacing or a final full stop, or with a key, not at all. An episode repeats one
// with the same session, ref and text.
//
// A keyed draft supersedes the memory that holds its key, unless it is dated before
// that one: then it is stored as superseded, in its place among the key's versions.
// The text of a retracted fact gives [memory.ErrConflict].
func (e *Engine) Remember(ctx context.Context, caller memory.Caller, d Draft) (Remembered, error) {
	return only(e.RememberAll(ctx, caller, []Draft{d}))
}

// RememberAll remembers drafts in order, in one transaction: if one is refused,
// none is stored.
func (e *Engine) RememberAll(ctx context.Context, caller memory.Caller, drafts []Draft) ([]Remembered, error) {
	c, err := e.begin(ctx, caller, "remember", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.end()
	memories := make([]*pending, len(drafts))
	for i, d := range drafts {
		if memories[i], err = c.draft(d); err != nil {
			return nil, nth(err, i, len(drafts))
		}
	}
	return c.remember(memories, drafts)
}

func nth(err error, i, of int) error {
	if of == 1 {
		return err
	}
	return fmt.Errorf("memory %d of %d: %w", i+1, of, err)
}

// remember stores memories, which were made from the arguments.
func (c *call) remember(memories []*pending, arguments ...any) ([]Remembered, error) {
	done, err := c.writeOnce(arguments, func(p *plan) (done effect, _ error) {
		if err := p.load(memories...); err != nil {
			return done, err
		}
		for i, m := range memories {
			if err := p.checkSources(&m.Record); err != nil {
				return done, nth(err, i, len(memories))
			}
			r, outcome, err := p.settle(m, memory.ActionRemember)
			if err != nil {
				return done, nth(err, i, len(memories))
			}
			if outcome != Duplicate {
				r.Audit[0].Reason = m.reason
			}
			done.records, done.outcomes = append(done.records, r), append(done.outcomes, outcome)
		}
		return done, nil
	})
	if err != nil {
		return nil, err
	}
	results := make([]Remembered, len(memories))
	for i, m := range done.hidden.present(done.records, c.now()) {
		results[i] = Remembered{Memory: m, Outcome: done.outcomes[i], Masked: memories[i].masked}
		if results[i].Outcome != Duplicate && len(done.written) > 0 {
			c.publish(memory.EventWritten, string(results[i].Outcome), m.ID)
		}
	}
	return results, nil
}

// checkSources refuses a memory that is derived from what the caller cannot read, or that
// would have more readers than its source. It ties the batch to the sources.
func (p *plan) checkSources(r *store.Record) error {
	if len(r.Links) == 0 {
		return nil
	}
	sources, err := p.hold(find(p.snap, parents(r), p.sees))
	for _, source := range sources {
		if owner := source.Owner(); owner != r.Owner() && owner != (memory.Owner{}) && (owner.Session != "" || r.Owner().User == "") {
			return memory.Errorf(memory.ErrForbidden, "what is derived from %s must be as private as it is", source.ID)
		}
		if source.Shard() != r.Shard() {
			p.put(source) // unchanged, so that an erasure of it cannot miss the new link
		}
	}
	return err
}

// settle decides what a loaded memory comes to, and plans that.
func (p *plan) settle(m *pending, action memory.Action) (*store.Record, Outcome, error) {
	r, dated := m.record(p.now), !m.At.IsZero()
	twins := p.twins(r)
	if i := slices.IndexFunc(twins, func(t *store.Record) bool { return t.Status.Current() || !isStatement(&t.Memory) }); i >= 0 && !m.late(p.holder(r)) {
		if p.prolong(twins[i], r); dated && r.Key != "" {
			p.confirm(twins[i], r.At)
		}
		return twins[i], Duplicate, nil
	}
	if r.Key != "" {
		return p.settleKey(r, dated, action)
	}
	if err := refuseRetracted(twins); err != nil {
		return nil, "", err
	}
	p.audit(r, memory.AuditEntry{Action: action})
	return r, Created, nil
}

// prolong keeps a fact for as long as its duplicate was meant to be kept.
func (p *plan) prolong(fact, duplicate *store.Record) {
	if fact.Kind != memory.Fact || fact.ExpiresAt.IsZero() || duplicate.Expired(fact.ExpiresAt) {
		return
	}
	before := fact.Memory
	fact.ExpiresAt = duplicate.ExpiresAt
	p.audit(fact, memory.AuditEntry{Action: memory.ActionSet, Reason: "remembered again", Change: describe(&before, &fact.Memory)})
}

// unkeyedCopies returns the current facts without a key that say what r does. Left
// alone, they would outlive the next correction of r.
func (p *plan) unkeyedCopies(r *store.Record) (copies []*store.Record) {
	for _, old := range p.shard(r.Shard()).byDigest[r.Digest] {
		if old != r && old.Key == "" && old.Kind == r.Kind && old.Status.Current() && !old.Expired(p.now) && isStatement(&r.Memory) && gist(old.Text) == gist(r.Text) {
			copies = append(copies, old)
		}
	}
	return copies
}

func refuseRetracted(twins []*store.Record) error {
	for _, t := range twins {
		if t.Status == memory.Retracted {
			return conflict("that was retracted as %s on %s%s; if it is true after all, 'loam restore %[1]s' brings it back",
				t.ID, t.RetiredAt.Format(time.DateOnly), because(lastEntry(t, memory.Retracted).Reason))
		}
	}
	return nil
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

// lastEntry returns the audit entry by which r last came to have a status.
func lastEntry(r *store.Record, status memory.Status) (entry memory.AuditEntry) {
	for i, e := range r.Audit {
		if e.Status == status && (i == 0 || r.Audit[i-1].Status != status) {
			entry = e
		}
	}
	return entry
}
