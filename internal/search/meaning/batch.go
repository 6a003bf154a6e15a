package meaning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// These limits make a batch about a second's work for a local model. Each batch costs two commits.
const (
	batchMemories = 256
	batchBytes    = 48 << 10
)

// A batch is a group of memories from one shard that are embedded together.
type batch struct {
	shard
	space   Space
	holder  string          // the name on its lease
	records []*store.Record // newest first
	done    int
	stuck   map[string]error // by id: the memories that were set aside until the next full scan
}

// step embeds the next batch of a tenant. It returns the
// zero batch if there is none. What it cannot finish stays queued.
func (s *Service) step(ctx context.Context, tenant string) (b batch, err error) {
	var seqs []int64
	if b.shard, seqs = s.queue.take(tenant, batchMemories); seqs == nil {
		return b, nil
	}
	defer func() { s.queue.add(b.shard, seqs, false) }()
	if b.space, err = s.ensureSpace(ctx, b.tenant); err != nil {
		return b, err
	}
	if err := s.pinName(ctx, b.tenant, false); err != nil {
		return b, err
	}
	later, err := s.claim(ctx, &b, seqs)
	if err == nil && len(b.records) > 0 {
		err = s.finish(ctx, &b)
	}
	if errors.Is(err, errResized) {
		return b, nil
	}
	if err == nil {
		seqs = later
	}
	return b, err
}

var errResized = errors.New("the embedder's vectors have changed size")

// finish embeds a claimed batch, and gives up the lease whatever happens.
func (s *Service) finish(ctx context.Context, b *batch) error {
	record := s.leases(b)
	stop := record.KeepAlive(ctx, b.holder, seqsOf(b.records))
	data, err := s.embedRecords(ctx, b)
	stop()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), job.LeaseLife/3)
	defer cancel()
	var stored int
	commitErr := record.Update(ctx, func(snap store.Snapshot, leases job.Leases, commit *store.Batch) error {
		delete(leases, b.holder)
		if err != nil {
			return nil
		}
		heads, err := snap.Heads([]memory.Owner{b.Owner}, []string{b.Scope})
		if err != nil {
			return err
		}
		for _, h := range heads {
			commit.Seen = map[store.Shard]store.Position{h.Shard: h.Position}
		}
		// Read the records again, so that no vector is stored for one that was erased meanwhile.
		remaining, err := snap.BySeq(b.Shard, seqsOf(b.records)...)
		for _, r := range remaining {
			if data[r.ID] != nil {
				commit.Vectors = append(commit.Vectors, store.Vector{Shard: b.Shard, Seq: r.Seq, Model: b.space.Name, Data: data[r.ID]})
			}
		}
		stored = len(commit.Vectors)
		return err
	})
	if commitErr == nil {
		b.done = stored
	}
	return cmp.Or(err, commitErr)
}

func seqsOf(records []*store.Record) []int64 {
	seqs := make([]int64, len(records))
	for i, r := range records {
		seqs[i] = r.Seq
	}
	return seqs
}

// embedRecords returns the encoded vectors of each record, by id.
func (s *Service) embedRecords(ctx context.Context, b *batch) (map[string][]byte, error) {
	// Another process may have claimed and finished some of the records after this one read them and
	// before it committed its claim.
	if err := s.store.View(ctx, b.tenant, func(snap store.Snapshot) error {
		needed, err := snap.Unembedded(b.Shard, b.space.Name, b.records[len(b.records)-1].Seq, b.records[0].Seq)
		b.records = slices.DeleteFunc(slices.Clone(b.records), func(r *store.Record) bool { return !slices.Contains(needed, r.Seq) })
		return err
	}); err != nil {
		return nil, err
	}
	var texts, owners []string
	for _, r := range b.records {
		for _, passage := range passages(r, s.passageBytes()) {
			if b.space.Reads(passage) { // any other is found by its words alone
				texts = append(texts, passage)
				owners = append(owners, r.ID)
			}
		}
	}
	vectors, errs := make([][]float32, len(texts)), make([]error, len(texts))
	if err := s.embedPassages(ctx, texts, vectors, errs); err != nil {
		return nil, err
	}
	byID := map[string][][]float32{}
	for i, v := range vectors {
		if len(v) == b.space.Dims {
			byID[owners[i]] = append(byID[owners[i]], v)
		} else if v != nil {
			return nil, errResized
		}
	}
	data := map[string][]byte{}
	for _, r := range b.records {
		data[r.ID] = vector.Encode(byID[r.ID])
	}
	// If the embedder refused a passage as invalid, that is final, and the passage is searched by its
	// words alone. Any other failure may be temporary, so the memory is left for a later scan.
	b.stuck = map[string]error{}
	for i, err := range errs {
		if err != nil && !errors.Is(err, memory.ErrInvalid) && data[owners[i]] != nil {
			delete(data, owners[i])
			b.stuck[owners[i]] = fmt.Errorf("the embedder works, but fails on %s: %w", owners[i], err)
		}
	}
	return data, nil
}

// embedPassages fills in a vector or an error for each text. It splits a failing batch in half
// until it finds the bad texts, so that one memory cannot hold up the rest. It returns an error
// only if ctx ends, or the embedder also fails on a text that is known to be good.
func (s *Service) embedPassages(ctx context.Context, texts []string, vectors [][]float32, errs []error) error {
	if len(texts) == 0 {
		return nil
	}
	got, failure := s.embed(ctx, embedding.Passage, texts...)
	copy(vectors, got)
	if failure == nil || ctx.Err() != nil {
		return failure
	}
	if _, err := s.embed(ctx, embedding.Passage, unrelatedPassages[0]); err != nil {
		return err
	}
	half := len(texts) / 2
	if half == 0 {
		errs[0] = failure
		s.log.Warn("the embedder fails on one passage, which will be found by its words alone", "error", failure)
		return nil
	}
	if err := s.embedPassages(ctx, texts[:half], vectors[:half], errs[:half]); err != nil {
		return err
	}
	return s.embedPassages(ctx, texts[half:], vectors[half:], errs[half:])
}
