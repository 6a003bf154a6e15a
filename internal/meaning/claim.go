package meaning

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// claimLife is how long a claim outlasts a process that has died.
const claimLife = 30 * time.Second

// claims say which of a shard's memories are being embedded, so that no two processes do the same ones.
type claims map[string]claim

type claim struct {
	Seqs  []int64   `json:"seqs"`
	Until time.Time `json:"until"`
}

// update commits what change makes of the live claims on b's shard, with whatever
// it adds to the commit. If another process gets in between, it calls change again.
func (s *Service) update(ctx context.Context, b *batch, change func(store.Snapshot, claims, *store.Batch) error) error {
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{b.space.Name, b.Scope, b.Owner.User, b.Owner.Session})))
	for {
		var commit store.Batch
		err := s.store.View(ctx, b.tenant, func(snap store.Snapshot) error {
			state, err := stateIn(snap, claimKind, key)
			heads, headsErr := snap.Heads([]memory.Owner{b.Owner}, []string{b.Scope})
			if err := errors.Join(err, headsErr); err != nil {
				return err
			}
			for _, h := range heads {
				commit.Seen = map[store.Shard]store.Position{h.Shard: h.Position}
			}
			held, before, now := claims{}, string(state.Value), s.now()
			_ = json.Unmarshal(state.Value, &held) // if there are none, or they are damaged, there are none
			// One too far ahead was made before the clock went back.
			maps.DeleteFunc(held, func(_ string, c claim) bool { return !c.Until.After(now) || c.Until.Sub(now) > 10*claimLife })
			err = change(snap, held, &commit)
			if state.Value = nil; len(held) > 0 && err == nil {
				state.Value, err = json.Marshal(held)
			}
			if string(state.Value) != before {
				commit.States = []store.State{state}
			}
			return err
		})
		if err != nil || len(commit.States)+len(commit.Vectors) == 0 {
			return err
		}
		if err := s.store.Commit(ctx, b.tenant, &commit); !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

// claim fills b with the newest of seqs that need a vector and are nobody else's. It
// returns those that it had no room for.
func (s *Service) claim(ctx context.Context, b *batch, seqs []int64) (later []int64, err error) {
	b.claim = memory.NewID()
	err = s.update(ctx, b, func(snap store.Snapshot, held claims, _ *store.Batch) (err error) {
		if later, err = snap.Unembedded(b.Shard, b.space.Name, seqs[0], seqs[len(seqs)-1]); err != nil {
			return err
		}
		later = slices.DeleteFunc(later, func(seq int64) bool {
			for _, c := range held {
				if slices.Contains(c.Seqs, seq) {
					s.queue.setScan(b.shard, scan{}) // in case its holder dies
					return true
				}
			}
			_, wanted := slices.BinarySearch(seqs, seq)
			return !wanted
		})
		b.records = nil
		for bytes := 0; bytes < batchBytes && len(later) > 0; {
			const few = 16 // since each can be large
			rest := max(0, len(later)-few)
			records, err := snap.BySeq(b.Shard, later[rest:]...)
			if err != nil {
				return err
			}
			if len(records) == 0 {
				return memory.Errorf(memory.ErrUnavailable, "the store lists a memory of scope %s that it lacks; run 'loam doctor'", b.Scope)
			}
			slices.SortFunc(records, func(a, b *store.Record) int { return int(b.Seq - a.Seq) })
			for i := 0; i < len(records) && bytes < batchBytes; i++ {
				b.records, bytes, later = append(b.records, records[i]), bytes+len(records[i].Text), later[:len(later)-1]
			}
		}
		if len(b.records) > 0 {
			held[b.claim] = claim{Seqs: seqsOf(b.records), Until: s.now().Add(claimLife)}
		}
		return nil
	})
	return later, err
}

// keepClaim renews b's claim until stop is called.
func (s *Service) keepClaim(ctx context.Context, b *batch) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped, seqs := make(chan struct{}), seqsOf(b.records)
	go func() {
		defer close(stopped)
		for pause(ctx, claimLife/3); ctx.Err() == nil; pause(ctx, claimLife/3) {
			// If this fails, the worst that can follow is that a batch is embedded twice.
			_ = s.update(ctx, b, func(_ store.Snapshot, held claims, _ *store.Batch) error {
				held[b.claim] = claim{Seqs: seqs, Until: s.now().Add(claimLife)}
				return nil
			})
		}
	}()
	return func() { cancel(); <-stopped }
}
