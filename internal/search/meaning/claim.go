package meaning

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// leases returns the record that says which of a shard's memories are being embedded,
// so that no two processes do the same ones.
func (s *Service) leases(b *batch) job.LeaseRecord {
	key := sha256.Sum256(fmt.Appendf(nil, "%q", []string{b.space.Name, b.Scope, b.Owner.User, b.Owner.Session}))
	return job.LeaseRecord{Store: s.store, Now: s.now, Tenant: b.tenant, Kind: state.EmbeddingLease, Key: fmt.Sprintf("%x", key)}
}

// claim fills b with the newest of seqs that need a vector and are not leased to another process,
// and takes a lease on them. It returns the seqs that did not fit in the batch.
func (s *Service) claim(ctx context.Context, b *batch, seqs []int64) (later []int64, err error) {
	b.holder = memory.NewID()
	record := s.leases(b)
	err = record.Update(ctx, func(snap store.Snapshot, leases job.Leases, _ *store.Batch) error {
		unembedded, err := snap.Unembedded(b.Shard, b.space.Name, seqs[0], seqs[len(seqs)-1])
		if err != nil {
			return err
		}
		free := slices.DeleteFunc(unembedded, func(seq int64) bool {
			for _, lease := range leases {
				if slices.Contains(lease.Seqs, seq) {
					s.queue.setScan(b.shard, scan{}) // look again later, in case its holder dies
					return true
				}
			}
			_, wanted := slices.BinarySearch(seqs, seq)
			return !wanted
		})
		if later, err = b.fill(snap, free); err != nil {
			return err
		}
		if len(b.records) > 0 {
			leases[b.holder] = record.NewLease(seqsOf(b.records))
		}
		return nil
	})
	return later, err
}

// fill reads records into b from the end of seqs, until it is full. It returns the seqs that are left.
func (b *batch) fill(snap store.Snapshot, seqs []int64) ([]int64, error) {
	const perRead = 16 // few, since each can be large
	b.records = nil
	bytes := 0
	for bytes < batchBytes && len(seqs) > 0 {
		records, err := snap.BySeq(b.Shard, seqs[max(0, len(seqs)-perRead):]...)
		if err != nil {
			return nil, err
		}
		if len(records) == 0 {
			return nil, memory.Errorf(memory.ErrUnavailable,
				"the store lists a memory of scope %s that it lacks; run 'loam doctor'", b.Scope)
		}
		slices.SortFunc(records, func(a, b *store.Record) int { return cmp.Compare(b.Seq, a.Seq) })
		for _, r := range records {
			if bytes >= batchBytes {
				break
			}
			b.records = append(b.records, r)
			bytes += len(r.Text)
			seqs = seqs[:len(seqs)-1]
		}
	}
	return seqs, nil
}
