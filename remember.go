package loam

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Draft is a memory that is yet to be stored. Its fields mean what those of
// [memory.Memory] do, and its agent, user and session are the caller's.
type Draft struct {
	// Text is required, and so is Scope unless the caller is confined to one.
	Text  string `json:"text"`
	Scope string `json:"scope,omitempty"`
	// Kind defaults to [memory.Fact].
	Kind memory.Kind `json:"kind,omitempty"`
	// Key, if some current memory has it, makes this one supersede that.
	Key      string            `json:"key,omitempty"`
	Private  bool              `json:"private,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Importance defaults to 3.
	Importance int  `json:"importance,omitempty"`
	Pinned     bool `json:"pinned,omitempty"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
	// ExpiresAt defaults to never, or for a working memory to a day from now.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Speaker   string    `json:"speaker,omitempty"`
	Ref       string    `json:"ref,omitempty"`
	// Reason goes in the audit entry.
	Reason string `json:"reason,omitempty"`
	// DerivedFrom names the memories that this one was made from, such as episodes. What
	// is derived from something private must be private too.
	DerivedFrom []string `json:"derived_from,omitempty"`
	// Anchors are made by the loam command, in a checkout.
	Anchors *memory.Anchors `json:"anchors,omitempty"`
	// Learn has private facts learned from this, in the background. It applies only to an episode whose
	// speaker is "user", or the caller's user.
	Learn bool `json:"learn,omitempty"`
}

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
// and owner. A fact repeats a current one whose text differs only in spacing, a final full stop, or
// letter case that carries no meaning (it does in "-d" and "5 Mb"). With a key, it must not differ at all. An episode repeats one
// with the same session, ref and text.
//
// A keyed draft supersedes the memory that holds its key, unless it is dated before
// that one: then it is stored as superseded, in its place among the key's versions.
// If it is dated in the future, it waits, and the present value stays current until that date.
// The text of a retracted fact gives [memory.ErrConflict].
func (e *Engine) Remember(ctx context.Context, caller memory.Caller, d Draft) (Remembered, error) {
	return only(e.RememberAll(ctx, caller, []Draft{d}))
}

// RememberAll remembers drafts in order, in one transaction: if one is refused,
// none is stored.
func (e *Engine) RememberAll(ctx context.Context, caller memory.Caller, drafts []Draft) ([]Remembered, error) {
	c, err := e.kernel.Begin(ctx, caller, "remember", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.End()
	memories := make([]*core.Pending, len(drafts))
	for i, d := range drafts {
		if memories[i], err = d.prepare(c); err != nil {
			return nil, errInBatch(err, i, len(drafts))
		}
	}
	return remember(c, memories, drafts)
}

func errInBatch(err error, i, size int) error {
	if size == 1 {
		return err
	}
	return fmt.Errorf("memory %d of %d: %w", i+1, size, err)
}

// prepare checks and masks a draft.
func (d Draft) prepare(c *core.Call) (*core.Pending, error) {
	if len(d.DerivedFrom) > memory.MaxResults {
		return nil, core.TooLarge("the memory has %d sources; the limit is %d", len(d.DerivedFrom), memory.MaxResults)
	}
	var links []memory.Link
	for _, id := range d.DerivedFrom {
		link := memory.Link{Type: memory.DerivedFrom, To: core.CleanID(id)}
		if !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	reason, err := c.Masker().Note("reason", d.Reason)
	if err != nil {
		return nil, err
	}
	p, err := c.Prepare(memory.Memory{
		ID: memory.NewID(), Text: d.Text, Scope: d.Scope, Kind: d.Kind, Key: d.Key, Private: d.Private,
		Tags: d.Tags, Metadata: d.Metadata, Importance: d.Importance, Pinned: d.Pinned, At: d.At, ExpiresAt: d.ExpiresAt,
		Agent: c.Agent, User: c.User, Session: c.Session, Speaker: d.Speaker, Ref: d.Ref, Links: links, Anchors: d.Anchors,
	})
	if err != nil {
		return nil, err
	}
	p.Reason = reason
	p.Learn = d.Learn
	return p, nil
}

// remember stores memories in one transaction. The arguments identify the request, for its receipt.
func remember(c *core.Call, memories []*core.Pending, arguments ...any) ([]Remembered, error) {
	written, err := c.WriteOnce(arguments, func(tx *core.Tx) (core.Effect, error) {
		var effect core.Effect
		var lessons []*memory.Memory
		if err := tx.Load(memories...); err != nil {
			return effect, err
		}
		for i, m := range memories {
			if err := checkSources(tx, &m.Record); err != nil {
				return effect, errInBatch(err, i, len(memories))
			}
			r, outcome, err := tx.Settle(m, memory.ActionRemember)
			if err != nil {
				return effect, errInBatch(err, i, len(memories))
			}
			if outcome != core.Duplicate {
				r.Audit[0].Reason = m.Reason
			}
			if outcome != core.Duplicate && m.Learn {
				lessons = append(lessons, &r.Memory)
			}
			effect.Records = append(effect.Records, r)
			effect.Outcomes = append(effect.Outcomes, outcome)
		}
		tx.QueueLessons(lessons...)
		return effect, nil
	})
	if err != nil {
		return nil, err
	}
	results := make([]Remembered, len(memories))
	for i, m := range written.Memories {
		outcome := Outcome(written.Outcomes[i])
		results[i] = Remembered{Memory: m, Outcome: outcome, Masked: memories[i].Masked}
		if outcome != Duplicate && len(written.Changed) > 0 {
			c.Publish(memory.EventWritten, string(outcome), m.ID)
		}
	}
	return results, nil
}

// checkSources refuses a memory that is derived from what the caller cannot read, or that
// would have more readers than its source. It ties the batch to the sources.
func checkSources(tx *core.Tx, r *store.Record) error {
	if len(r.Links) == 0 {
		return nil
	}
	sources, err := tx.Hold(core.Find(tx.Snap, core.Parents(r), tx.Sees))
	for _, source := range sources {
		if !core.IsAsPrivate(r.Owner(), source.Owner()) {
			return memory.Errorf(memory.ErrForbidden, "what is derived from %s must be as private as it is", source.ID)
		}
		if source.Shard() != r.Shard() {
			tx.Put(source) // unchanged, so that an erasure of it cannot miss the new link
		}
	}
	return err
}
