package loam

import (
	"context"
	"sync"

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
	staged []*pending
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
	c, err := w.engine.begin(ctx, w.caller, "remember", memory.Writer)
	if err != nil {
		return "", err
	}
	defer c.end()
	if w.template.Key != "" {
		return "", invalid("a writer's template cannot have a key: each text would supersede the last")
	}
	d := w.template
	d.Text, d.Metadata = text, metadata
	if scope != "" {
		d.Scope = scope
	}
	if frame, err := policy.ParseEnvelope(metadata); err == nil {
		d.Kind, d.Speaker, d.Ref = memory.Episode, frame.ChatRole, frame.DedupKey
		if frame.Kind == policy.CompactionSummary {
			d.Kind = memory.Summary
		}
	}
	m, err := c.draft(d)
	if err != nil {
		return "", err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, other := range w.staged {
		if other.Digest == m.Digest && other.Shard() == m.Shard() && repeats(&m.Memory, &other.Memory) {
			return other.ID, nil
		}
	}
	var settled *store.Record
	err = c.view(func(snap store.Snapshot) (err error) {
		p := c.newPlan(snap)
		if err = p.load(m); err == nil {
			settled, _, err = p.settle(m, memory.ActionRemember)
		}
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

// Commit stores what is staged, in one transaction. After an error it is still
// staged. A text that another writer has stored meanwhile keeps that writer's id.
func (w *Writer) Commit(ctx context.Context) error {
	c, err := w.engine.begin(ctx, w.caller, "remember", memory.Writer)
	if err != nil {
		return err
	}
	defer c.end()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, err := c.remember(w.staged); err != nil {
		return err
	}
	w.staged = nil
	return nil
}
