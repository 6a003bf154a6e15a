package meaning

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/job"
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

// Progress reports how far [Service.Drain] has come.
type Progress struct {
	Done, Left int
	// Shards counts the memories embedded in each shard.
	Shards map[store.Shard]int
}

// Drain embeds the memories that this process has written to a tenant. If all is set, it embeds the
// tenant's whole backlog, and also waits for other processes to finish the parts that they have
// claimed.
func (s *Service) Drain(ctx context.Context, tenant string, all bool, report func(Progress)) (p Progress, err error) {
	p.Shards = map[store.Shard]int{}
	if all {
		// Embed one text to learn the size of the embedder's vectors. If it has changed, every memory needs
		// a new vector.
		_, err = s.embed(ctx, embedding.Query, unrelatedQueries[0])
		s.queue.forgetScans(tenant)
		if err == nil {
			err = s.pinName(ctx, tenant, false) // a program that gives the model no name may have left no backlog
		}
	}
	stuck := map[string]error{}
	othersBusy := false // the last batch embedded nothing, as when another process holds its lease
	for err == nil {
		if all && s.queue.len(tenant) == 0 {
			if othersBusy {
				job.Sleep(ctx, time.Second)
			}
			err = s.scan(ctx, tenant)
		}
		p.Left = s.queue.len(tenant)
		if p.Left == 0 || err != nil {
			break
		}
		report(p)
		var b batch
		b, err = s.step(ctx, tenant)
		p.Done += b.done
		p.Shards[b.Shard] += b.done
		othersBusy = b.done == 0
		maps.Copy(stuck, b.stuck)
	}
	if all && err != nil && ctx.Err() == nil {
		err = errors.Join(err, s.scan(ctx, tenant))
	}
	p.Left = s.queue.len(tenant) + len(stuck)
	if err == nil && len(stuck) > 0 {
		err = stuck[slices.Min(slices.Collect(maps.Keys(stuck)))]
	}
	return p, err
}

// Poll is how often [Service.Pass] looks for what other processes have written.
const Poll = 15 * time.Second

// Pass embeds the next batch of a tenant's backlog.
func (s *Service) Pass(ctx context.Context, key job.Key) (job.Next, error) {
	var scanErr error
	if s.queue.startScan(key.Tenant, time.Now()) {
		scanErr = s.scan(ctx, key.Tenant)
	}
	b, err := s.step(ctx, key.Tenant)
	return job.Next{More: b.tenant != ""}, errors.Join(scanErr, err)
}
