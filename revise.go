package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A Revision is the new memory that a supersede, fork or merge makes. It is of its
// sources' kind and starts with no hits.
type Revision struct {
	// Text is required.
	Text string `json:"text"`
	// Reason goes in the audit entries.
	Reason string `json:"reason,omitempty"`
	// At is when the new text became true; the default is now.
	At        time.Time         `json:"at,omitzero"`
	ExpiresAt time.Time         `json:"expires_at,omitzero"`
	Ref       string            `json:"ref,omitempty"`
	Metadata  map[string]string `json:"metadata,omitempty"`

	// The rest are inherited unless they are set. From several sources come all
	// their tags, the highest importance, and any pin.

	// Scope may only narrow who can read a shared memory.
	Scope string `json:"scope,omitempty"`
	// Private set to false is how the owner of a private fact shares it.
	Private    *bool     `json:"private,omitempty"`
	Key        *string   `json:"key,omitempty"`
	Tags       *[]string `json:"tags,omitempty"`
	Importance int       `json:"importance,omitempty"`
	Pinned     *bool     `json:"pinned,omitempty"`
}

// Supersede replaces the current memory id in one transaction: a reader sees it or
// the new one, never both or neither. The old one holds until the new one's At.
//
// Like every revision, it returns [memory.ErrNotFound] for an unknown id,
// [memory.ErrImmutable] for an episode, and [memory.ErrConflict], naming any
// successor, if id is no longer current. So of two that race, exactly one wins.
func (e *Engine) Supersede(ctx context.Context, caller memory.Caller, id string, next Revision) (Remembered, error) {
	return e.derive(ctx, caller, memory.ActionSupersede, []string{id}, next)
}

// Fork adds a conditional variant of the current memory id, which stays current
// and keeps its key.
func (e *Engine) Fork(ctx context.Context, caller memory.Caller, id string, variant Revision) (Remembered, error) {
	return e.derive(ctx, caller, memory.ActionFork, []string{id}, variant)
}

// Merge supersedes two or more current memories, of one scope and owner, with one.
// If they have different keys, the revision must give the key.
func (e *Engine) Merge(ctx context.Context, caller memory.Caller, ids []string, merged Revision) (Remembered, error) {
	return e.derive(ctx, caller, memory.ActionMerge, ids, merged)
}

func (e *Engine) derive(ctx context.Context, caller memory.Caller, action memory.Action, ids []string, rev Revision) (Remembered, error) {
	c, err := e.begin(ctx, caller, string(action), memory.Writer)
	if err != nil {
		return Remembered{}, err
	}
	defer c.end()
	secrets := c.masker()
	if rev.Reason, err = secrets.note("reason", rev.Reason); err != nil {
		return Remembered{}, err
	}
	id := memory.NewID()
	var masked []string
	done, err := c.writeOnce([]any{action, ids, rev}, func(p *plan) (effect, error) {
		sources, err := p.revisable(ids)
		if err != nil {
			return effect{}, err
		}
		m, err := p.inherit(id, action, sources, rev)
		if err == nil {
			masked, err = m.masked, p.load(m)
		}
		if err != nil {
			return effect{}, err
		}
		next := m.record(p.now)
		return effect{records: []*store.Record{next}}, p.derive(action, sources, next, rev.Reason)
	})
	if err != nil {
		return Remembered{}, err
	}
	c.publishRevised(action, done.written)
	outcome := Superseded
	if action == memory.ActionFork {
		outcome = Created
	}
	return Remembered{Memory: done.hidden.present(done.records, c.now())[0], Outcome: outcome, Masked: slices.Concat(masked, secrets.found)}, nil
}

// revisable returns the records with the given ids, if the caller may revise them now.
func (p *plan) revisable(ids []string) ([]*store.Record, error) {
	records, err := p.edit(ids, p.sees)
	for _, r := range records {
		if err = cmp.Or(err, immutable(r)); err == nil && !r.Status.Current() {
			err = p.notCurrent(r)
		}
	}
	return records, err
}

func immutable(r *store.Record) error {
	if r.Kind != memory.Episode {
		return nil
	}
	return memory.Errorf(memory.ErrImmutable, "%s is an episode, and what was said is never revised; remember a fact instead, or erase it", r.ID)
}

// notCurrent explains what became of r, and what to do about it.
func (p *plan) notCurrent(r *store.Record) error {
	on := r.RetiredAt.Format(time.DateOnly)
	if r.Status != memory.Superseded {
		return conflict("%s was %s on %s%s; restore it first", r.ID, r.Status, on, because(lastEntry(r, r.Status).Reason))
	}
	hidden, err := concealTrail(p.snap, []*store.Record{r}, p.mayRead)
	if err != nil {
		return err
	}
	next := successor(hidden.from(r))
	latest, err := follow(p.snap, r, p.sees)
	switch {
	case err != nil:
		return err
	case latest == nil:
		return conflict("%s was superseded by %s on %s, and has no current version; remember a new fact instead", r.ID, cmp.Or(next, "another"), on)
	case latest.ID != next:
		return conflict("%s was superseded by %s on %s; revise the current version, %s, instead", r.ID, cmp.Or(next, "another"), on, latest.ID)
	}
	return conflict("%s was superseded by %s on %s; revise that one instead", r.ID, next, on)
}

// inherit makes the new memory from a revision and its sources.
func (p *plan) inherit(id string, action memory.Action, sources []*store.Record, rev Revision) (*pending, error) {
	first := sources[0]
	if action == memory.ActionMerge && len(sources) < 2 {
		return nil, invalid("a merge takes two or more different memories; to change one, supersede it")
	}
	m := memory.Memory{
		ID: id, Text: rev.Text, At: rev.At, ExpiresAt: rev.ExpiresAt, Ref: rev.Ref, Metadata: rev.Metadata,
		Kind: first.Kind, Scope: cmp.Or(strings.TrimSpace(rev.Scope), first.Scope), Private: *cmp.Or(rev.Private, &first.Private),
		Agent: p.Agent, User: p.User, Session: p.Session,
	}
	for _, s := range sources {
		switch {
		case s.Scope != first.Scope:
			return nil, invalid("cannot merge across scopes: %s is in %s and %s in %s", first.ID, first.Scope, s.ID, s.Scope)
		case s.Owner() != first.Owner():
			return nil, invalid("cannot merge across owners: %s and %s are not read by the same people", first.ID, s.ID)
		case s.Kind != first.Kind:
			return nil, invalid("cannot merge across kinds: %s is a %s and %s a %s", first.ID, first.Kind, s.ID, s.Kind)
		case s.Key != "" && m.Key != "" && s.Key != m.Key && rev.Key == nil:
			return nil, invalid("the memories have different keys, %s and %s; give the key for the merged one (--key)", m.Key, s.Key)
		}
		if action != memory.ActionFork {
			m.Key = cmp.Or(m.Key, s.Key)
		}
		m.Tags, m.Importance, m.Pinned = append(m.Tags, s.Tags...), max(m.Importance, s.Importance), m.Pinned || s.Pinned
	}
	m.Key, m.Tags, m.Pinned = *cmp.Or(rev.Key, &m.Key), *cmp.Or(rev.Tags, &m.Tags), *cmp.Or(rev.Pinned, &m.Pinned)
	m.Importance = cmp.Or(rev.Importance, m.Importance)

	if m.Private && action != memory.ActionFork && slices.ContainsFunc(sources, func(s *store.Record) bool { return s.User != p.User }) {
		return nil, memory.Errorf(memory.ErrForbidden, "that would take another's shared fact away from everyone else; fork it for a private variant")
	}
	// Only its owner can have reached a private source, so sharing that is the owner's wish.
	if first.Owner() == (memory.Owner{}) && !m.Private && !policy.ScopeContains(first.Scope, m.Scope) {
		return nil, memory.Errorf(memory.ErrForbidden,
			"a revision cannot widen who reads %s, from scope %s to %s; remember it there as a new fact", first.ID, first.Scope, policy.NormalizeScope(m.Scope))
	}
	return p.prepare(m)
}

// derive plans next as made from sources.
func (p *plan) derive(action memory.Action, sources []*store.Record, next *store.Record, reason string) error {
	twins, fork := p.twins(next), action == memory.ActionFork
	current := slices.IndexFunc(twins, func(t *store.Record) bool { return t.Status.Current() })
	if current >= 0 && fork {
		return conflict("that is what %s says already; a fork must differ", twins[current].ID)
	}
	if err := refuseRetracted(twins); current < 0 && err != nil {
		return err
	}
	if holder := p.holder(next); holder != nil && (fork || !slices.Contains(sources, holder)) {
		return conflict("the key %s is taken by %s; give another, or revise that one", next.Key, holder.ID)
	}

	entry := memory.AuditEntry{Action: action, Reason: reason, Ref: next.ID}
	if next.Private && !sources[0].Private { // what is said of a private memory is private too
		entry.Reason = ""
	}
	for _, s := range sources {
		link := memory.Link{Type: memory.DerivedFrom, To: s.ID}
		if action == memory.ActionSupersede {
			link.Type = memory.Supersedes
		}
		if next.Links = append(next.Links, link); fork {
			p.audit(s, entry)
			continue
		}
		p.retire(s, next, entry)
		if err := p.backdate(s, next, entry.Reason); err != nil {
			return err
		}
	}
	if !fork { // an agent often remembers the new text first, and only then corrects the old
		for _, same := range p.unkeyedCopies(next) {
			p.replace(same, next, reason)
		}
	}
	p.audit(next, memory.AuditEntry{Action: action, Reason: reason})
	return nil
}
