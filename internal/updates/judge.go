package updates

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// verdictsPerPass is how many pairs are judged before other tenants get a turn.
const verdictsPerPass = 20

// A judge is the job that asks a language model about each mark.
type judge struct {
	kernel *core.Kernel
	model  chat.Model
	name   string // the model's
	apply  bool
}

// VerdictJob returns the job that records a language model's verdict on each mark. With apply,
// it also supersedes the facts that the model finds to be replaced or repeated.
func VerdictJob(k *core.Kernel, model chat.Model, apply bool) *core.Job {
	j := &judge{kernel: k, model: model, name: nameOf(model), apply: apply}
	return &core.Job{
		Job: job.Job{
			Name:    "verdicts",
			Pass:    j.pass,
			Poll:    time.Minute,
			Warning: "cannot ask the language model about likely updates, so they keep the rules' marks for now",
		},
		StartsAtOnce: true, // hooks and commands leave marks, and this process may not last until the first poll
		Status: func(c *core.Call) (core.JobStatus, error) {
			pairs, err := j.unjudged(c, c.Sees, -1)
			return core.JobStatus{Backlog: len(pairs)}, err
		},
		Drain: j.drain,
	}
}

func (j *judge) pass(ctx context.Context, key job.Key) (job.Next, error) {
	c, err := j.kernel.Begin(ctx, memory.Caller{Tenant: key.Tenant}, "judge updates", memory.Admin)
	if err != nil {
		return job.Next{}, err
	}
	defer c.End()
	done, _, err := j.judgeSome(c)
	return job.Next{More: done > 0}, err
}

func (j *judge) drain(c *core.Call, progress func(core.JobStatus)) (status core.JobStatus, _ error) {
	waiting, err := j.unjudged(c, isUnexpired(c), -1)
	status.Backlog = len(waiting)
	for err == nil && status.Backlog > 0 {
		progress(status)
		var done int
		var othersBusy bool
		done, othersBusy, err = j.judgeSome(c)
		status.Done += done
		status.Backlog = max(0, status.Backlog-done)
		if othersBusy {
			job.Sleep(c.Ctx, 200*time.Millisecond)
		} else if done == 0 && err == nil {
			status.Backlog = 0
		}
	}
	return status, err
}

// judgeSome judges the next few pairs, unless another process or call is doing so.
func (j *judge) judgeSome(c *core.Call) (done int, othersBusy bool, err error) {
	pairs, err := j.unjudged(c, isUnexpired(c), 1)
	if err != nil || len(pairs) == 0 {
		return 0, false, err
	}
	lease := job.LeaseRecord{Store: c.Store, Now: c.Now, Tenant: c.Tenant, Kind: state.VerdictLease, Key: "verdicts"}
	held, err := lease.Alone(c.Ctx, func() error {
		pairs, err := j.unjudged(c, isUnexpired(c), verdictsPerPass)
		if err != nil {
			return err
		}
		for _, p := range pairs {
			if err := j.judge(c, p); err != nil {
				return err
			}
			done++
		}
		return nil
	})
	return done, !held && err == nil, err
}

func isUnexpired(c *core.Call) func(*store.Record) bool {
	return func(r *store.Record) bool { return !r.Expired(c.Now()) }
}

// awaits reports whether the model has yet to be asked about a mark.
func (j *judge) awaits(m core.Mark) bool { return m.Model == "" && !m.Apart && m.Unanswered != j.name }

// unjudged returns the pairs that stand and have no verdict. It stops once it has enough, unless that is negative.
// Their order is random, so that a pair on which the service always fails does not hold up the others.
func (j *judge) unjudged(c *core.Call, readable func(*store.Record) bool, enough int) (found []core.Pair, err error) {
	err = c.View(func(snap store.Snapshot) error {
		found = nil
		states, err := state.Marks.All(snap)
		if err != nil {
			return err
		}
		var ids []string
		for _, s := range states {
			if slices.ContainsFunc(core.DecodeMarks(s).Marks, j.awaits) {
				ids = append(ids, s.Key)
			}
		}
		rand.Shuffle(len(ids), func(a, b int) { ids[a], ids[b] = ids[b], ids[a] })
		for batch := range slices.Chunk(ids, verdictsPerPass) {
			pairs, err := j.unjudgedOf(snap, batch, readable)
			if err != nil {
				return err
			}
			found = append(found, pairs...)
			if enough >= 0 && len(found) >= enough {
				break
			}
		}
		return nil
	})
	rand.Shuffle(len(found), func(a, b int) { found[a], found[b] = found[b], found[a] })
	return found, err
}

// unjudgedOf returns the pairs of some facts that stand and have no verdict.
func (j *judge) unjudgedOf(snap store.Snapshot, ids []string, readable func(*store.Record) bool) ([]core.Pair, error) {
	records, err := snap.ByID(ids...)
	if err != nil {
		return nil, err
	}
	pairs, err := core.Pairs(snap, records, j.kernel.Now(), readable)
	return slices.DeleteFunc(pairs, func(p core.Pair) bool {
		isMirror := p.Kind == core.MarkConflict && !core.YieldsTo(p.Fact, p.OtherFact)
		return isMirror || !j.awaits(p.Mark) || !readable(p.Fact)
	}), err
}

// reread returns a pair as it is now, or nil if it no longer waits for a verdict.
func (j *judge) reread(c *core.Call, p core.Pair) (now *core.Pair, err error) {
	err = c.View(func(snap store.Snapshot) error {
		now = nil
		pairs, err := j.unjudgedOf(snap, []string{p.Fact.ID}, isUnexpired(c))
		if i := slices.IndexFunc(pairs, func(other core.Pair) bool { return other.Other == p.Other }); i >= 0 {
			now = &pairs[i]
		}
		return err
	})
	return now, err
}

// judge asks about one pair, and records the verdict.
func (j *judge) judge(c *core.Call, listed core.Pair) error {
	// A model is slow, so a fact may have been settled or erased since the pair was listed.
	p, err := j.reread(c, listed)
	if err != nil || p == nil {
		return err
	}
	v, err := ask(c.Ctx, j.model, *p)
	if err != nil {
		return err
	}
	mark := core.Mark{Other: p.OtherFact.ID, Kind: p.Kind, Reason: p.Reason, Unanswered: j.name}
	if kind, answered := v.kindOf(*p); answered {
		mark = core.Mark{Other: p.OtherFact.ID, Kind: kind, Reason: oneLine(c.Masker().Text(v.Reason), mostReasonBytes), Model: j.name}
	}
	return j.record(c, *p, mark)
}

// record stores a pair's new mark. If the verdict is to be applied, the same transaction does that, in the model's name.
func (j *judge) record(c *core.Call, p core.Pair, mark core.Mark) error {
	asModel, err := j.kernel.Begin(c.Ctx, memory.Caller{Tenant: c.Tenant, Agent: j.name}, "record a verdict", memory.Admin)
	if err != nil {
		return err
	}
	defer asModel.End()
	var changed []*store.Record
	err = asModel.Write(func(tx *core.Tx) error {
		changed = nil
		w, err := newMarkWriter(tx, []string{p.Fact.ID, p.Other, mark.Other})
		if err != nil {
			return err
		}
		w.unset(p.Fact.ID, p.Other) // it may name a former version of the other fact
		w.set(p.Fact.ID, mark)
		if err := w.flush(); err != nil {
			return err
		}
		old, by := tx.Held(p.Fact.ID), tx.Held(mark.Other)
		if !j.apply || !endsAFact(mark) || !needsNoPerson(old, by, tx.Time) {
			return nil
		}
		// The model's own reason stays in the mark, which goes if either fact is erased.
		_, err = tx.SupersedeBy(old, by, "the verdict of "+j.name)
		changed = tx.Batch.Put
		return err
	})
	if err == nil && len(changed) > 0 {
		asModel.PublishRevised(memory.ActionSupersede, changed)
	}
	return err
}

// endsAFact reports whether a mark is a model's verdict that one fact replaces or repeats the other.
func endsAFact(m core.Mark) bool {
	return m.Model != "" && (m.Kind == core.MarkUpdate || m.Kind == core.MarkDuplicate)
}

// needsNoPerson reports whether a model's word is enough for one fact to supersede another. It is not if that
// would change who can read a fact, move a key, end a pinned or disputed fact, or leave a time with neither fact in force.
// Nor is it if the model was shown only the start of a fact.
func needsNoPerson(old, by *store.Record, now time.Time) bool {
	if old == nil || by == nil || old.Status != memory.Active || by.Status != memory.Active || core.Dismissed(old, by) {
		return false
	}
	holdsFromNowOn := !by.At.After(now) && by.Until.IsZero() && by.ExpiresAt.IsZero()
	shownWhole := max(len(old.Text), len(by.Text)) <= mostFactBytes
	return holdsFromNowOn && shownWhole && old.Shard() == by.Shard() && old.Key == "" && !old.Pinned
}
