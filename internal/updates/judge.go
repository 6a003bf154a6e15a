package updates

import (
	"context"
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
	apply  bool
}

// VerdictJob returns the job that records a language model's verdict on each mark. With apply,
// it also supersedes the facts that the model finds to be replaced or repeated.
func VerdictJob(k *core.Kernel, model chat.Model, apply bool) *core.Job {
	j := &judge{kernel: k, model: model, apply: apply}
	return &core.Job{
		Job: job.Job{
			Name:    "verdicts",
			Pass:    j.pass,
			Poll:    time.Minute,
			Warning: "cannot ask the language model about likely updates, so they keep the rules' marks for now",
		},
		Status: func(c *core.Call) (core.JobStatus, error) {
			pairs, err := unjudged(c, c.Sees, -1)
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
	waiting, err := unjudged(c, isUnexpired(c), -1)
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
	pairs, err := unjudged(c, isUnexpired(c), 1)
	if err != nil || len(pairs) == 0 {
		return 0, false, err
	}
	lease := job.LeaseRecord{Store: c.Store, Now: c.Now, Tenant: c.Tenant, Kind: state.VerdictLease, Key: "verdicts"}
	held, err := lease.Alone(c.Ctx, func() error {
		pairs, err := unjudged(c, isUnexpired(c), verdictsPerPass)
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

// unjudged returns the pairs that stand and have no verdict. It stops once it has enough, unless that is negative.
func unjudged(c *core.Call, readable func(*store.Record) bool, enough int) (found []core.Pair, err error) {
	err = c.View(func(snap store.Snapshot) error {
		states, err := state.Marks.All(snap)
		if err != nil {
			return err
		}
		var ids []string
		for _, s := range states {
			if slices.ContainsFunc(core.DecodeMarks(s).Marks, func(m core.Mark) bool { return m.Model == "" }) {
				ids = append(ids, s.Key)
			}
		}
		for batch := range slices.Chunk(ids, verdictsPerPass) {
			records, err := snap.ByID(batch...)
			if err != nil {
				return err
			}
			pairs, err := core.Pairs(snap, records, readable)
			if err != nil {
				return err
			}
			for _, p := range pairs {
				isMirror := p.Kind == core.MarkConflict && !core.YieldsTo(p.Fact, p.OtherFact)
				if p.Model == "" && !isMirror && readable(p.Fact) {
					found = append(found, p)
				}
			}
			if enough >= 0 && len(found) >= enough {
				break
			}
		}
		return nil
	})
	return found, err
}

// judge asks about one pair, and records the verdict.
func (j *judge) judge(c *core.Call, p core.Pair) error {
	v, err := ask(c.Ctx, j.model, p)
	if err != nil {
		return err
	}
	kind, answered := v.kindOf(p)
	mark := core.Mark{Other: p.OtherFact.ID, Kind: kind, Model: j.model.Name(), Reason: c.Masker().Text(v.Reason)}
	if !answered {
		mark.Reason = "the model gave no verdict; a rule guessed this"
	}
	err = c.Write(func(tx *core.Tx) error {
		w, err := newMarkWriter(tx, []string{p.Fact.ID, p.Other, mark.Other})
		if err != nil {
			return err
		}
		w.unset(p.Fact.ID, p.Other) // it may name a former version of the other fact
		w.set(p.Fact.ID, mark)
		return w.flush()
	})
	if err != nil || !j.apply || !answered || kind != core.MarkUpdate && kind != core.MarkDuplicate {
		return err
	}
	return j.supersede(c, p)
}

// supersede applies a verdict in the model's name. It leaves to a person whatever would change who can
// read a fact, move a key, or end a pinned or disputed fact.
func (j *judge) supersede(c *core.Call, p core.Pair) error {
	asModel, err := j.kernel.Begin(c.Ctx, memory.Caller{Tenant: c.Tenant, Agent: j.model.Name()}, "apply a verdict", memory.Admin)
	if err != nil {
		return err
	}
	defer asModel.End()
	var changed []*store.Record
	err = asModel.Write(func(tx *core.Tx) error {
		changed = nil
		if _, err := tx.Hold(tx.Snap.ByID(p.Fact.ID, p.OtherFact.ID)); err != nil {
			return err
		}
		old, by := tx.Held(p.Fact.ID), tx.Held(p.OtherFact.ID)
		if old == nil || by == nil || old.Status != memory.Active || by.Status != memory.Active || core.Dismissed(old, by) {
			return nil
		}
		if old.Shard() != by.Shard() || old.Key != "" || old.Pinned {
			return nil
		}
		// The model's own reason stays in the mark, which goes if either fact is erased.
		_, err := tx.SupersedeBy(old, by, "the verdict of "+j.model.Name())
		changed = tx.Batch.Put
		return err
	})
	if err == nil {
		asModel.PublishRevised(memory.ActionSupersede, changed)
	}
	return err
}
