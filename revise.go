package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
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
	// At is when the new text became true; the default is now, or the sources' date if they
	// are all dated in the future.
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
	// Anchors, if inherited, are the first source's that has any: its cites, and the names that the new text still has.
	Anchors *memory.Anchors `json:"anchors,omitempty"`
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

// SupersedeBy has the current fact by replace the current fact id, and returns the fact that is then
// current. That is by, unless only the old one has a key: then a copy of by takes the key, and supersedes
// both. A pin or a higher importance carries over. Except for such a copy, [Engine.Restore] undoes it.
// If by lost a conflict to id in a sync, a copy of by supersedes id.
func (e *Engine) SupersedeBy(ctx context.Context, caller memory.Caller, id, by, reason string) (memory.Memory, error) {
	c, err := e.kernel.Begin(ctx, caller, "supersede", memory.Writer)
	if err != nil {
		return memory.Memory{}, err
	}
	defer c.End()
	if reason, err = c.Masker().Note("reason", reason); err != nil {
		return memory.Memory{}, err
	}
	written, err := c.WriteOnce([]any{"supersede by", id, by, reason}, func(tx *core.Tx) (core.Effect, error) {
		current, err := supersedeBy(tx, id, by, reason)
		return core.Effect{Records: []*store.Record{current}}, err
	})
	if err != nil {
		return memory.Memory{}, err
	}
	c.PublishRevised(memory.ActionSupersede, written.Changed)
	return written.Memories[0], nil
}

func supersedeBy(tx *core.Tx, id, byID, reason string) (*store.Record, error) {
	old, err := only(revisable(tx, []string{id}))
	if err != nil {
		return nil, err
	}
	// The caller need not be able to change the newer fact, which only gains a link.
	by, err := only(tx.Hold(core.Find(tx.Snap, []string{byID}, tx.Sees)))
	if err != nil {
		return nil, err
	}
	lost, err := tx.HasLost(by, old)
	if err != nil {
		return nil, err
	}
	if lost {
		return tx.Overturn(by, old, reason)
	}
	if !tx.IsCurrent(by) {
		return nil, errNotCurrent(tx, by)
	}
	return tx.SupersedeBy(old, by, reason)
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

// derive runs a revision that makes a new memory from some sources.
func (e *Engine) derive(ctx context.Context, caller memory.Caller, action memory.Action, ids []string, rev Revision) (Remembered, error) {
	c, err := e.kernel.Begin(ctx, caller, string(action), memory.Writer)
	if err != nil {
		return Remembered{}, err
	}
	defer c.End()
	secrets := c.Masker()
	if rev.Reason, err = secrets.Note("reason", rev.Reason); err != nil {
		return Remembered{}, err
	}
	id := memory.NewID()
	var masked []string
	written, err := c.WriteOnce([]any{action, ids, rev}, func(tx *core.Tx) (core.Effect, error) {
		sources, err := revisable(tx, ids)
		if err != nil {
			return core.Effect{}, err
		}
		m, err := rev.prepare(tx, id, action, sources)
		if err != nil {
			return core.Effect{}, err
		}
		if err := tx.Load(m); err != nil {
			return core.Effect{}, err
		}
		masked = m.Masked
		next := m.RecordAt(tx.Time)
		return core.Effect{Records: []*store.Record{next}}, planDerived(tx, action, sources, next, rev.Reason)
	})
	if err != nil {
		return Remembered{}, err
	}
	c.PublishRevised(action, written.Changed)
	outcome := Superseded
	if action == memory.ActionFork {
		outcome = Created
	}
	return Remembered{Memory: written.Memories[0], Outcome: outcome, Masked: slices.Concat(masked, secrets.Found)}, nil
}

// revisable returns the records with the given ids, if the caller may revise them now.
func revisable(tx *core.Tx, ids []string) ([]*store.Record, error) {
	records, err := tx.Edit(ids, tx.Sees)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		if r.Kind == memory.Episode {
			return nil, errImmutable(r)
		}
		if !tx.IsCurrent(r) {
			return nil, errNotCurrent(tx, r)
		}
	}
	return records, nil
}

func errImmutable(episode *store.Record) error {
	return memory.Errorf(memory.ErrImmutable,
		"%s is an episode, and what was said is never revised; remember a fact instead, or erase it", episode.ID)
}

// errNotCurrent explains what became of r, and what to do about it.
func errNotCurrent(tx *core.Tx, r *store.Record) error {
	on := tx.Day(r.RetiredAt)
	if r.Status != memory.Superseded {
		return core.Conflict("%s was %s on %s%s; restore it first", r.ID, r.Status, on, core.WhyRetired(r))
	}
	hidden, err := core.ConcealTrail(tx.Snap, []*store.Record{r}, tx.MayRead)
	if err != nil {
		return err
	}
	next := cmp.Or(core.Successor(hidden.From(r)), "another")
	latest, err := core.CurrentVersion(tx.Snap, r, tx.Time, tx.Sees)
	switch {
	case err != nil:
		return err
	case latest == nil:
		return core.Conflict("%s was superseded by %s on %s, and has no current version; remember a new fact instead", r.ID, next, on)
	case latest.ID != next:
		return core.Conflict("%s was superseded by %s on %s; revise the current version, %s, instead", r.ID, next, on, latest.ID)
	}
	return core.Conflict("%s was superseded by %s on %s; revise that one instead", r.ID, next, on)
}

// prepare makes the new memory from a revision and its sources.
func (rev Revision) prepare(tx *core.Tx, id string, action memory.Action, sources []*store.Record) (*core.Pending, error) {
	if action == memory.ActionMerge {
		if err := core.CheckMergeable(sources, rev.Key != nil); err != nil {
			return nil, err
		}
	}
	first := sources[0]
	m := memory.Memory{
		ID: id, Text: rev.Text, At: cmp.Or(rev.At, awaitedDate(tx, sources)), ExpiresAt: rev.ExpiresAt,
		Anchors: rev.Anchors, Ref: rev.Ref, Metadata: rev.Metadata, Kind: first.Kind, Agent: tx.Agent, User: tx.User, Session: tx.Session,
	}
	for _, s := range sources {
		if action != memory.ActionFork {
			m.Key = cmp.Or(m.Key, s.Key)
		}
		m.Tags = append(m.Tags, s.Tags...)
		m.Importance = max(m.Importance, s.Importance)
		m.Pinned = m.Pinned || s.Pinned
		m.Anchors = cmp.Or(m.Anchors, s.Anchors)
	}
	m.Scope = cmp.Or(strings.TrimSpace(rev.Scope), first.Scope)
	m.Private = valueOr(rev.Private, first.Private)
	m.Key = valueOr(rev.Key, m.Key)
	m.Tags = valueOr(rev.Tags, m.Tags)
	m.Pinned = valueOr(rev.Pinned, m.Pinned)
	m.Importance = cmp.Or(rev.Importance, m.Importance)

	anothers := slices.ContainsFunc(sources, func(s *store.Record) bool { return s.User != tx.User })
	if m.Private && action != memory.ActionFork && anothers {
		return nil, errTakesFromOthers
	}
	// Only its owner can have reached a private source, so sharing that is the owner's wish.
	if core.IsShared(first.Shard()) && !m.Private && !policy.ScopeContains(first.Scope, m.Scope) {
		return nil, memory.Errorf(memory.ErrForbidden,
			"a revision cannot widen who reads %s, from scope %s to %s; remember it there as a new fact",
			first.ID, first.Scope, policy.NormalizeScope(m.Scope))
	}
	return tx.Prepare(m)
}

// awaitedDate returns the date on which the first of the sources begins, if they all wait. Correcting
// the text of a value that waits must not bring it forward.
func awaitedDate(tx *core.Tx, sources []*store.Record) time.Time {
	if slices.ContainsFunc(sources, func(s *store.Record) bool { return !tx.Waits(s) }) {
		return time.Time{}
	}
	return slices.MinFunc(sources, func(a, b *store.Record) int { return a.At.Compare(b.At) }).At
}

var errTakesFromOthers = memory.Errorf(memory.ErrForbidden,
	"that would take another's shared fact away from everyone else; fork it for a private variant")

// valueOr returns what an optional field points to, or else the fallback.
func valueOr[T any](field *T, fallback T) T {
	if field == nil {
		return fallback
	}
	return *field
}

// planDerived plans next as made from sources.
func planDerived(tx *core.Tx, action memory.Action, sources []*store.Record, next *store.Record, reason string) error {
	isFork := action == memory.ActionFork
	following, err := followingOf(tx, action, sources)
	if err != nil {
		return err
	}
	if err := checkNoClash(tx, isFork, sources, next, following); err != nil {
		return err
	}
	entry := memory.AuditEntry{Action: action, Reason: reason, Ref: next.ID}
	if next.Private && !sources[0].Private { // what is said of a private memory is private too
		entry.Reason = ""
	}
	linkType := memory.DerivedFrom
	if action == memory.ActionSupersede {
		linkType = memory.Supersedes
	}
	for _, s := range sources {
		next.Links = append(next.Links, memory.Link{Type: linkType, To: s.ID})
		if isFork {
			tx.Audit(s, entry)
			continue
		}
		tx.EndVersion(s, next, entry)
		if err := tx.Backdate(s, next, entry.Reason); err != nil {
			return err
		}
	}
	if !isFork { // an agent often remembers the new text first, and only then corrects the old
		for _, same := range tx.UnkeyedCopies(next) {
			tx.Replace(same, next, reason)
		}
	}
	tx.Audit(next, memory.AuditEntry{Action: action, Reason: reason})
	if following != nil {
		return tx.InsertBefore(next, sources[0], following)
	}
	return nil
}

// followingOf returns the version that waits to replace the source of a supersede, or nil. It refuses to
// merge a source that has one, since that version would then replace the other sources too.
func followingOf(tx *core.Tx, action memory.Action, sources []*store.Record) (*store.Record, error) {
	for _, s := range sources {
		switch {
		case action == memory.ActionFork || !validity.IsOutgoing(s, tx.Time):
		case action == memory.ActionMerge:
			return nil, core.Conflict("%s is already replaced from %s, so it cannot be merged; supersede it instead", s.ID, tx.Day(s.Until))
		default:
			return tx.Following(s)
		}
	}
	return nil, nil
}

// checkNoClash refuses a new version whose text or key belongs to another memory.
func checkNoClash(tx *core.Tx, isFork bool, sources []*store.Record, next, following *store.Record) error {
	duplicates := tx.Duplicates(next)
	current := core.FirstCurrent(duplicates)
	if current != nil && isFork {
		return core.Conflict("that is what %s says already; a fork must differ", current.ID)
	}
	if current == nil {
		if err := tx.RefuseRetracted(duplicates); err != nil {
			return err
		}
	}
	holder := tx.KeyHolder(next)
	precedesHolder := following != nil && next.Key == sources[0].Key
	if holder != nil && !precedesHolder && (isFork || !slices.Contains(sources, holder)) {
		return core.Conflict("the key %s is taken by %s; give another, or revise that one", next.Key, holder.ID)
	}
	return nil
}
