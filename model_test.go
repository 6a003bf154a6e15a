package loam_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A model is the rules of revision written as plainly as they can be. It keeps a
// copy of all that it believed after each step, in place of audit entries.
type model struct {
	facts []*fact
	past  []belief
}

type fact struct {
	id, text, key    string
	status           memory.Status
	at, until        time.Time
	earlier          []*fact
	replaced, merged bool
}

type belief struct {
	time  time.Time
	facts []fact
}

func (m *model) holder(key string) *fact {
	for _, f := range m.facts {
		if key != "" && f.key == key && f.status.Current() {
			return f
		}
	}
	return nil
}

func (m *model) add(f *fact, replaces ...*fact) {
	for _, old := range replaces {
		if old.until, old.replaced = f.at, true; old.status.Current() {
			old.status = memory.Superseded
		}
	}
	f.earlier, m.facts = replaces, append(m.facts, f)
}

// addKeyed fits f among the versions of its key.
func (m *model) addKeyed(f *fact) {
	if holder := m.holder(f.key); holder != nil && !f.at.Before(holder.at) {
		m.add(f, holder)
		return
	}
	var next *fact
	var cut []*fact
	for _, v := range m.facts {
		switch {
		case v.key != f.key || v.status == memory.Retracted || !v.until.IsZero() && !v.at.Before(v.until):
		case v.at.After(f.at):
			if next == nil || v.at.Before(next.at) {
				next = v
			}
		case v.until.IsZero() || v.until.After(f.at):
			cut = append(cut, v)
		}
	}
	if m.add(f, cut...); next != nil {
		next.earlier = append(slices.DeleteFunc(next.earlier, func(v *fact) bool { return slices.Contains(cut, v) && !next.merged }), f)
		f.status, f.until = memory.Superseded, next.at
	}
}

func (m *model) erase(f *fact) {
	m.facts = slices.DeleteFunc(m.facts, func(g *fact) bool { return g == f })
	for i := range m.past {
		m.past[i].facts = slices.DeleteFunc(m.past[i].facts, func(g fact) bool { return g.id == f.id })
	}
	for _, old := range f.earlier {
		if slices.Contains(m.facts, old) && !old.status.Current() {
			m.erase(old)
		}
	}
	for _, later := range m.facts {
		if slices.Contains(later.earlier, f) {
			later.earlier = append(later.earlier, f.earlier...)
		}
	}
}

func (m *model) remember(now time.Time) {
	b := belief{time: now}
	for _, f := range m.facts {
		b.facts = append(b.facts, *f)
	}
	m.past = append(m.past, b)
}

// texts returns what a belief holds to be current, or to have been true at asOf.
func (b belief) texts(asOf time.Time) (texts []string) {
	for _, f := range b.facts {
		wasTrue := f.status != memory.Retracted && !f.at.After(asOf) && (f.until.IsZero() || asOf.Before(f.until))
		if asOf.IsZero() && f.status.Current() || !asOf.IsZero() && wasTrue {
			texts = append(texts, f.text)
		}
	}
	return slices.Sorted(slices.Values(texts))
}

// step does one random thing to both the engine and the model, which must agree on
// whether it is allowed.
func (m *model) step(w world, r *rand.Rand, n int) {
	ctx, now := w.Context(), w.pass(time.Hour)
	next := &fact{text: fmt.Sprint("fact ", n), status: memory.Active, at: now}
	rev := loam.Revision{Text: next.text}
	agree := func(allowed bool, err error) bool {
		if allowed != (err == nil) || err != nil && !errors.Is(err, memory.ErrConflict) {
			w.Fatalf("step %d: allowed is %v, but the error is %v", n, allowed, err)
		}
		return allowed
	}
	if len(m.facts) < 2 || r.IntN(3) == 0 {
		next.key = []string{"", "a", "b"}[r.IntN(3)]
		if r.IntN(2) == 0 {
			next.at = now.Add(-time.Duration(r.IntN(40))*time.Hour - time.Duration(n+1)*time.Second)
		}
		next.id = w.store(loam.Draft{Text: next.text, Key: next.key, At: next.at}).Memory.ID
		if next.key == "" {
			m.add(next)
		} else {
			m.addKeyed(next)
		}
		return
	}

	pair := r.Perm(len(m.facts))
	f, g := m.facts[pair[0]], m.facts[pair[1]]
	switch r.IntN(16) / 2 {
	case 0:
		if made, err := w.Supersede(ctx, ana, f.id, rev); agree(f.status.Current(), err) {
			next.id, next.key = made.Memory.ID, f.key
			m.add(next, f)
		}
	case 1:
		if made, err := w.Fork(ctx, ana, f.id, rev); agree(f.status.Current(), err) {
			next.id = made.Memory.ID
			m.add(next)
		}
	case 2:
		rev.Key = &f.key
		if made, err := w.Merge(ctx, ana, []string{f.id, g.id}, rev); agree(f.status.Current() && g.status.Current(), err) {
			next.id, next.key = made.Memory.ID, f.key
			next.merged = true
			m.add(next, f, g)
		}
	case 3:
		if agree(f.status.Current(), errOf(w.Retract(ctx, ana, []string{f.id}, ""))) {
			f.status = memory.Retracted
		}
	case 4:
		if f.status == memory.Contested && agree(true, errOf(w.Resolve(ctx, ana, f.id, ""))) {
			f.status = memory.Active
		} else if agree(f.status.Current(), errOf(w.Contest(ctx, ana, f.id, g.id, ""))) {
			f.status = memory.Contested
		}
	case 5:
		setAside := f.status == memory.Retracted || f.status == memory.Archived
		if agree(setAside && m.holder(f.key) == nil, errOf(w.Restore(ctx, ana, f.id, ""))) {
			if f.status = memory.Active; f.replaced {
				f.until = time.Time{}
			}
		}
	case 6:
		w.set(f.id, loam.Changes{AddTags: []string{"stale"}})
		w.retain(policy.DropLabel("stale"))
		w.set(f.id, loam.Changes{RemoveTags: []string{"stale"}})
		if f.status.Current() {
			f.status = memory.Archived
		}
	case 7:
		if r.IntN(3) == 0 {
			w.erase(loam.Erasure{IDs: []string{f.id}})
			m.erase(f)
		}
	}
}

func TestRandomRevisionsMatchAModel(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			onEachDriver(t, func(w world) {
				r, m := rand.New(rand.NewPCG(seed, 0)), new(model)
				for n := range 80 {
					m.step(w, r, n)
					m.remember(w.Now())
					then, asOf := m.past[r.IntN(len(m.past))], w.Now().Add(-time.Duration(r.IntN(60*(n+40)))*time.Minute)
					for _, c := range []struct {
						belief
						filter loam.Filter
					}{
						{m.past[n], loam.Filter{}},
						{m.past[n], loam.Filter{AsOf: asOf}},
						{then, loam.Filter{KnownAt: then.time}},
						{then, loam.Filter{KnownAt: then.time.Add(time.Minute), AsOf: asOf}},
					} {
						c.filter.Scope = api
						for _, got := range [][]string{w.list(c.filter), w.texts(loam.Query{Text: "fact", Filter: c.filter, Limit: 100})} {
							w.equal(slices.Sorted(slices.Values(got)), c.texts(c.filter.AsOf))
						}
					}
				}

				moved := newWorld(w.T, "inmem:", loam.Options{})
				moved.load(w.export(loam.Selection{}))
				w.equal(moved.export(loam.Selection{}), w.export(loam.Selection{}))
				for _, f := range m.facts {
					w.equal(moved.history(f.id).Audit, w.history(f.id).Audit)
				}
			})
		})
	}
}
