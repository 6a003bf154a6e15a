package loam

import (
	"cmp"
	"context"
	"sync"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A Writer is the engine as a [policy.TextWriter] and [policy.Committer], for code
// that is written against any backend. It is safe for concurrent use.
type Writer struct {
	engine   *Engine
	caller   memory.Caller
	template Draft

	mu     sync.Mutex
	staged []*core.Pending
}

var (
	_ policy.TextWriter = (*Writer)(nil)
	_ policy.Committer  = (*Writer)(nil)
)

// Writer returns a writer whose memories are like template but for their text and
// metadata, and their scope if the write names one.
func (e *Engine) Writer(caller memory.Caller, template Draft) *Writer {
	caller.RequestID = "" // one id cannot serve many commits
	return &Writer{engine: e, caller: caller, template: template}
}

// WriteText stages a memory, and returns the id that it will have, or that of the
// memory it repeats. A frame envelope in metadata gives it its kind, speaker and
// ref, so the same frame is stored once.
func (w *Writer) WriteText(ctx context.Context, scope, text string, metadata map[string]string) (string, error) {
	c, err := w.engine.kernel.Begin(ctx, w.caller, "remember", memory.Writer)
	if err != nil {
		return "", err
	}
	defer c.End()
	if w.template.Key != "" {
		return "", core.Invalid("a writer's template cannot have a key: each text would supersede the last")
	}
	m, err := w.draft(scope, text, metadata).prepare(c)
	if err != nil {
		return "", err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, other := range w.staged {
		if other.Digest == m.Digest && other.Shard() == m.Shard() && core.Repeats(&m.Memory, &other.Memory) {
			return other.ID, nil
		}
	}
	var settled *store.Record
	err = c.View(func(snap store.Snapshot) error {
		trial := c.NewTx(snap)
		if err := trial.Load(m); err != nil {
			return err
		}
		settled, _, err = trial.Settle(m, memory.ActionRemember)
		return err
	})
	if err != nil {
		return "", err
	}
	if settled.ID == m.ID {
		w.staged = append(w.staged, m)
	}
	return settled.ID, nil
}

func (w *Writer) draft(scope, text string, metadata map[string]string) Draft {
	d := w.template
	d.Text = text
	d.Metadata = metadata
	d.Scope = cmp.Or(scope, d.Scope)
	if frame, err := policy.ParseEnvelope(metadata); err == nil {
		d.Kind = memory.Episode
		if frame.Kind == policy.CompactionSummary {
			d.Kind = memory.Summary
		}
		d.Speaker = frame.ChatRole
		d.Ref = frame.DedupKey
	}
	return d
}

// Commit stores what is staged, in one transaction. After an error it is still
// staged. A text that another writer has stored meanwhile keeps that writer's id.
func (w *Writer) Commit(ctx context.Context) error {
	c, err := w.engine.kernel.Begin(ctx, w.caller, "remember", memory.Writer)
	if err != nil {
		return err
	}
	defer c.End()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, err := remember(c, w.staged); err != nil {
		return err
	}
	w.staged = nil
	return nil
}
