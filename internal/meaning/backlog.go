package meaning

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/store"
)

// Wrote queues memories that this process has just added.
func (s *Service) Wrote(tenant string, added []*store.Record) {
	seqs := map[store.Shard][]int64{}
	for _, r := range added {
		seqs[r.Shard()] = append(seqs[r.Shard()], r.Seq)
	}
	for in, seqs := range seqs {
		s.queue.add(shard{tenant, in}, seqs, true)
		s.queue.signal()
	}
}

// Watch has [Service.Run] look after a tenant's whole backlog, whoever wrote it.
func (s *Service) Watch(tenant string) {
	s.queue.mu.Lock()
	defer s.queue.mu.Unlock()
	if _, watched := s.queue.watched[tenant]; !watched {
		s.queue.watched[tenant] = false
		s.queue.signal()
	}
}

// scan queues what the tenant's shards have gained since they were last scanned.
func (s *Service) scan(ctx context.Context, tenant string) error {
	space, err := s.Space(ctx, tenant)
	if err != nil {
		return err
	}
	return s.store.View(ctx, tenant, func(snap store.Snapshot) error {
		heads, err := snap.Heads(nil, nil)
		s.queue.keepScans(tenant, heads)
		for _, h := range heads {
			in, now := shard{tenant, h.Shard}, scan{space.Name, h.Position}
			last := s.queue.lastScan(in)
			if last == now {
				continue
			}
			known, err := snap.Knows(store.Head{Shard: h.Shard, Position: last.Position})
			if err != nil {
				return err
			}
			if !known || last.space != space.Name {
				last = scan{}
			}
			seqs, err := snap.Unembedded(h.Shard, space.Name, last.Seq+1, h.Seq)
			if err != nil {
				return err
			}
			s.queue.add(in, seqs, true)
			s.queue.setScan(in, now)
		}
		return err
	})
}

// Progress is how far a drain has come.
type Progress struct {
	Done, Left int
	// Shards counts what is done in each.
	Shards map[store.Shard]int
}

// Drain embeds what this process has written to a tenant, or if all is set, its whole
// backlog. Then it also waits for other processes to finish their parts.
func (s *Service) Drain(ctx context.Context, tenant string, all bool, report func(Progress)) (p Progress, err error) {
	p.Shards = map[store.Shard]int{}
	if all { // the embedder may have changed size, which would make everything backlog
		if _, err = s.embed(ctx, embedding.Query, strayQueries[0]); err == nil {
			err = s.pinName(ctx, tenant, true)
		}
		s.queue.forgetScans()
	}
	stuck := map[string]error{}
	for busy := false; err == nil; {
		if all && s.queue.len(tenant) == 0 {
			if busy {
				pause(ctx, time.Second)
			}
			err = s.scan(ctx, tenant)
		}
		if p.Left = s.queue.len(tenant); p.Left == 0 || err != nil {
			break
		}
		report(p)
		var b batch
		b, err = s.step(ctx, tenant)
		p.Done, p.Shards[b.Shard], busy = p.Done+b.done, p.Shards[b.Shard]+b.done, b.done == 0
		maps.Copy(stuck, b.stuck)
	}
	if all && err != nil && ctx.Err() == nil {
		err = errors.Join(err, s.scan(ctx, tenant))
	}
	if p.Left = s.queue.len(tenant) + len(stuck); err == nil && len(stuck) > 0 {
		err = stuck[slices.Min(slices.Collect(maps.Keys(stuck)))]
	}
	return p, err
}

// Run works off the backlog until ctx is done: this process's writes at once, and
// other processes' within a poll.
func (s *Service) Run(ctx context.Context) {
	const poll, longestPause = 15 * time.Second, time.Minute
	tick, hourly := time.NewTicker(poll), time.NewTicker(time.Hour)
	defer tick.Stop()
	defer hourly.Stop()
	var backOff time.Duration
	for polled := false; ctx.Err() == nil; {
		var err error
		for _, tenant := range s.queue.due(polled) {
			err = errors.Join(err, s.scan(ctx, tenant))
		}
		b, stepErr := s.step(ctx, "")
		switch err = errors.Join(err, stepErr); {
		case err != nil && ctx.Err() == nil:
			if backOff == 0 {
				s.log.Warn("cannot embed, so new memories are found by their words alone for now", "error", err)
			}
			backOff = min(max(2*backOff, time.Second), longestPause)
			pause(ctx, backOff)
		case b.done > 0:
			backOff = 0
		}
		if b.tenant != "" { // there may be more
			s.queue.signal()
		}
		select {
		case <-tick.C:
			polled = true
		case <-hourly.C:
			s.queue.forgetScans()
		case <-s.queue.wake:
			polled = false
		case <-ctx.Done():
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
