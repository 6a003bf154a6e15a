package loam

import (
	"context"
	"time"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/meaning"
	"github.com/loam-memory/loam/memory"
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
	c, err := e.begin(ctx, caller, "embed", needs)
	if err != nil {
		return Embedded{}, err
	}
	defer c.end()
	if e.meaning == nil {
		return Embedded{}, nil
	}
	done, err := e.meaning.Drain(ctx, c.Tenant, !opts.OwnWrites, func(p meaning.Progress) {
		if opts.Progress != nil {
			opts.Progress(Embedded{Embedded: p.Done, Left: p.Left})
		}
	})
	if err == nil {
		c.index(done.Shards)
	}
	return Embedded{Embedded: done.Done, Left: done.Left}, err
}

// model returns the name that the tenant's vectors have, or "" if it has none.
func (c *call) model() (string, error) {
	if c.meaning == nil {
		return "", nil
	}
	space, err := c.meaning.Space(c.ctx, c.Tenant)
	return space.Name, err
}

// embedQuery returns the zero Query if there is nothing to compare one with.
func (c *call) embedQuery(text string, patience time.Duration) (meaning.Query, error) {
	if c.meaning == nil {
		return meaning.Query{}, nil
	}
	c.masker().mask(&text)
	return c.meaning.Query(c.ctx, c.Tenant, text, patience)
}

// backlog counts the memories of the views that have no vector of the model.
func (c *call) backlog(views []index.View, model string) (n int) {
	for _, v := range views {
		switch {
		case c.meaning == nil:
		case model == "":
			n += len(v.Docs)
		default:
			n += len(v.Docs) - int(v.Totals.Embedded)
		}
	}
	return n
}
