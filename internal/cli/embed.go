package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
)

// embedStore opens the store, even if a server is set, and embeds its whole backlog.
func embedStore(ctx context.Context, term *terminal, s *settings) (loam.Embedded, error) {
	conn, err := connectToStore(ctx, term, s, embedOnDemand)
	if err != nil {
		return loam.Embedded{}, err
	}
	done, err := embedAll(ctx, term, conn)
	return done, errors.Join(err, conn.close(ctx, term))
}

// embedAll embeds the whole backlog of a local store.
func embedAll(ctx context.Context, term *terminal, conn *connection) (loam.Embedded, error) {
	done, err := embedWithProgress(ctx, term, conn, loam.EmbedOptions{})
	if err != nil && done.Left > 0 {
		err = fmt.Errorf("%s left to embed: %w", describe.Number(done.Left, "memory is", "memories are"), err)
	}
	return done, err
}

// embedOwnWrites embeds what a short-lived command wrote, before it exits.
// A failure is only noted, since the memories are stored already.
func embedOwnWrites(ctx context.Context, term *terminal, conn *connection) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	done, err := embedWithProgress(ctx, term, conn, loam.EmbedOptions{OwnWrites: true})
	if done.Left == 0 {
		return
	}
	if ctx.Err() == nil {
		term.notef("cannot embed: %v", err)
	}
	term.notef("%s found by words alone until 'loam model embed' is run", describe.Number(done.Left, "memory is", "memories are"))
}

func embedWithProgress(ctx context.Context, term *terminal, conn *connection, opts loam.EmbedOptions) (loam.Embedded, error) {
	bar := newProgress(term, "embedding")
	defer bar.end()
	opts.Progress = func(p loam.Embedded) { bar.set(int64(p.Embedded), int64(p.Embedded+p.Left)) }
	return conn.local.Embed(ctx, conn.caller, opts)
}
