package loam

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func init() {
	inside.Of = func(engine any) inside.Engine { return insider{engine.(*Engine)} }
}

type insider struct{ e *Engine }

func (i insider) Now() time.Time               { return i.e.now() }
func (i insider) CountTokens(s string) int     { return i.e.opts.CountTokens(s) }
func (i insider) Logger() *slog.Logger         { return i.e.opts.Logger }
func (i insider) Embedder() embedding.Embedder { return i.e.opts.Embedder }
func (i insider) CacheDir() string             { return i.e.opts.CacheDir }
func (i insider) Created() time.Time           { return i.e.store.Created() }

func (i insider) Publish(caller memory.Caller, e memory.Event) {
	e.Time, e.Tenant, e.Actor = i.e.now(), caller.Tenant, caller.Actor()
	i.e.opts.Bus.Publish(e)
}

func (i insider) Do(ctx context.Context, caller memory.Caller, operation string, needs memory.Role, work func(inside.Tx) error) error {
	c, err := i.e.begin(ctx, caller, operation, needs)
	if err != nil {
		return err
	}
	defer c.end()
	var t *tx
	if err := c.write(func(p *plan) error {
		t = &tx{plan: p, writes: needs != memory.Reader}
		return work(t)
	}); err != nil {
		return err
	}
	if len(t.added) > 0 {
		c.publish(memory.EventWritten, string(Created), t.added...)
	}
	c.publishRevised(memory.ActionRetract, t.retracted)
	c.publishRevised(memory.ActionArchive, t.archived)
	if len(t.batch.Erase) > 0 {
		c.publish(memory.EventErased, "", idsOf(t.batch.Erase)...)
	}
	if t.erases {
		return c.scrub()
	}
	return nil
}

type tx struct {
	*plan
	writes, erases      bool
	added               []string
	retracted, archived []*store.Record
}

func (t *tx) Scope(named string) (string, error) {
	scope, err := t.scope(named)
	if err == nil && (!t.reaches(scope) || t.writes && t.mayWrite(scope) != nil) {
		return "", memory.Errorf(memory.ErrForbidden, "that is outside %s, to which the caller is confined", t.Within)
	}
	return scope, err
}

func (t *tx) State(kind, key string) (store.State, error) {
	held, err := t.snap.States(kind, key)
	return append(held, store.State{Kind: kind, Key: key})[0], err
}

// States and Shared fail on a damaged row, since their callers act on what is absent: promotion
// would propose to remove a damaged fact from the docs, or propose again what was declined.
func (t *tx) States(kind string) ([]store.State, error) {
	states, err := t.snap.States(kind, "")
	if err != nil {
		return nil, err
	}
	damage, err := skipped(t.snap)
	if slices.ContainsFunc(damage, func(d store.Damage) bool { return d.State != nil && d.State.Kind == kind }) {
		return nil, memory.Errorf(memory.ErrUnavailable, "a state record of the kind %s is damaged in the store; %s", kind, damageAdvice)
	}
	return states, err
}

func (t *tx) PutState(s store.State) { t.batch.States = append(t.batch.States, s) }

func (t *tx) Get(ids ...string) (map[string]memory.Memory, error) {
	records, err := t.hold(t.snap.ByID(ids...))
	found := make(map[string]memory.Memory, len(records))
	for _, r := range records {
		if t.mayRead(r.Shard()) {
			found[r.ID] = r.Memory
		}
	}
	return found, err
}

func (t *tx) Shared(pass func(string) bool, visit func(*store.Record) error) error {
	wanted := func(s store.Shard) bool { return s.Owner == memory.Owner{} && t.mayRead(s) && pass(s.Scope) }
	if err := scan(t.snap, wanted, visit); err != nil {
		return err
	}
	damaged, err := skippedRecords(t.snap)
	for _, r := range damaged {
		if wanted(r.Shard()) {
			return errDamaged(r.ID)
		}
	}
	return err
}

func (t *tx) Uses(id string) ([]memory.Use, error) { return t.snap.Uses(id) }

func (t *tx) Successor(id string) (string, error) {
	next, err := follow(t.snap, t.records[id], t.sees)
	if next == nil {
		return "", err
	}
	return next.ID, err
}

func (t *tx) Twin(m memory.Memory) (id string, same bool, _ error) {
	p, err := t.prepare(m)
	if err == nil {
		err = t.load(p)
	}
	if err != nil {
		return "", false, err
	}
	for _, twin := range t.twins(&p.Record) {
		if twin.Status.Current() {
			return twin.ID, twin.Text == p.Text, nil
		}
	}
	return "", false, nil
}

func (t *tx) Add(m memory.Memory, replaces string) ([]string, error) {
	p, err := t.prepare(m)
	if err != nil {
		return nil, err
	}
	r := p.record(t.now)
	if old := t.records[replaces]; old != nil {
		t.replace(old, r, "")
	}
	t.audit(r, memory.AuditEntry{Action: memory.ActionRemember})
	t.added = append(t.added, r.ID)
	return p.masked, nil
}

func (t *tx) Retract(reason string, ids ...string) {
	for _, id := range ids {
		if r := t.records[id]; r != nil && r.Status.Current() {
			r.Status, r.RetiredAt = memory.Retracted, t.now
			t.audit(r, memory.AuditEntry{Action: memory.ActionRetract, Reason: reason})
			t.retracted = append(t.retracted, r)
		}
	}
}

func (t *tx) Archive(ids []string, why func(*store.Record) string) ([]string, error) {
	records, err := t.hold(t.snap.ByID(ids...))
	for _, r := range records {
		if reason := why(r); reason != "" && t.mayChange(r) == nil {
			t.archive(r, reason)
			t.archived = append(t.archived, r)
		}
	}
	return idsOf(t.archived), err
}

func (t *tx) Audit(id string, e memory.AuditEntry) {
	if r := t.records[id]; r != nil {
		t.audit(r, e)
	}
}

func (t *tx) Erase(scope string, pass func(*memory.Memory) bool) (int, error) {
	snap, err := withRemains(t.snap)
	if err != nil {
		return 0, err
	}
	d := new(doomed)
	var summaries []*store.Record
	for r, err := range snap.Changes(store.Shard{Scope: scope, Owner: memory.Owner{User: t.User}}, 0) {
		if err != nil {
			return 0, err
		}
		switch {
		case pass(&r.Memory):
			d.add(r, "")
		case r.Kind == memory.Summary:
			summaries = append(summaries, r)
		default:
			continue
		}
		if err := d.held.Keep(t.ctx, r); err != nil {
			return 0, err
		}
	}
	d.addSummaries(summaries)
	_, _, err = t.remove(d)
	t.owe()
	t.erases = true
	return len(d.records), err
}
