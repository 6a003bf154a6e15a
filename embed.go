package loam

import (
	"context"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// EmbedOptions configure [Engine.Embed]. The zero value embeds the whole backlog.
type EmbedOptions struct {
	// OwnWrites leaves out what this engine did not write itself.
	OwnWrites bool
	// Progress is called before each batch.
	Progress func(Embedded)
}

// Embedded is how much of the backlog has been embedded.
type Embedded struct {
	Embedded int `json:"embedded"`
	Left     int `json:"left"`
}

// Embed works off the tenant's backlog: the memories that have no vector yet from
// [Options.Embedder], and so are found by their words alone. Engines in any number of
// processes share the work. After an error, the result is what was done and what is left.
//
// The whole backlog takes an admin. Without an embedder there is none.
func (e *Engine) Embed(ctx context.Context, caller memory.Caller, opts EmbedOptions) (Embedded, error) {
	needs := memory.Admin
	if opts.OwnWrites {
		needs = memory.Writer
	}
	c, err := e.kernel.Begin(ctx, caller, "embed", needs)
	if err != nil {
		return Embedded{}, err
	}
	defer c.End()
	if c.Meaning == nil {
		return Embedded{}, nil
	}
	drained, err := drainEmbedding(c, !opts.OwnWrites, func(s core.JobStatus) {
		if opts.Progress != nil {
			opts.Progress(Embedded{Embedded: s.Done, Left: s.Backlog})
		}
	})
	if !opts.OwnWrites {
		if err == nil {
			err = c.Meaning.AcceptModel(ctx, c.Tenant)
		}
		c.Health.Record(ctx, c.Tenant, embeddingJobName, err)
	}
	return Embedded{Embedded: drained.Done, Left: drained.Backlog}, err
}

const embeddingJobName = "embedding"

func embeddingJob(k *core.Kernel) *core.Job {
	return &core.Job{
		Job: job.Job{
			Name:    embeddingJobName,
			Pass:    k.Meaning.Pass,
			Poll:    meaning.Poll,
			Warning: "cannot embed, so new memories are found by their words alone for now",
		},
		Eager:  true,
		Wrote:  k.Meaning.Wrote,
		Status: embeddingStatus,
		Drain: func(c *core.Call, progress func(core.JobStatus)) (core.JobStatus, error) {
			return drainEmbedding(c, true, progress)
		},
	}
}

// drainEmbedding embeds the tenant's whole backlog, or else only what this engine wrote.
func drainEmbedding(c *core.Call, whole bool, progress func(core.JobStatus)) (core.JobStatus, error) {
	drained, err := c.Meaning.Drain(c.Ctx, c.Tenant, whole, func(p meaning.Progress) {
		progress(core.JobStatus{Done: p.Done, Backlog: p.Left})
	})
	if err == nil {
		c.WarmIndexes(drained.Shards)
	}
	return core.JobStatus{Done: drained.Done, Backlog: drained.Left}, err
}

// embeddingStatus counts the memories that the caller may read, and that have no vector yet.
func embeddingStatus(c *core.Call) (core.JobStatus, error) {
	var status core.JobStatus
	source, err := c.VectorSource()
	if err != nil {
		return status, err
	}
	err = search(c, everything, source, func(_ store.Snapshot, views []index.View, f index.Filter) error {
		for _, v := range views {
			passes := v.Matcher(f)
			for doc, mark := range v.Marks {
				if (source.Name == "" || mark.Traits&index.Embedded == 0) && passes.Match(doc) {
					status.Backlog++
				}
			}
		}
		return nil
	})
	return status, err
}
