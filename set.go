package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Changes are what [Engine.Set] alters about a memory in place. Nil leaves a field as it is.
// What [Engine.Changes] returns is a [ChangeLog].
type Changes struct {
	Importance *int  `json:"importance,omitempty"`
	Pinned     *bool `json:"pinned,omitempty"`
	// ExpiresAt is the zero time for never.
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	// Tags replaces the tags; then AddTags and RemoveTags apply.
	Tags       *[]string `json:"tags,omitempty"`
	AddTags    []string  `json:"add_tags,omitempty"`
	RemoveTags []string  `json:"remove_tags,omitempty"`
	// Anchors replaces a fact's anchors.
	Anchors *memory.Anchors `json:"anchors,omitempty"`
	// Reason goes in the audit entry.
	Reason string `json:"reason,omitempty"`
}

// Set changes memories in one transaction, with an audit entry for each one that
// it alters, and returns them. It reaches an expired memory only to move its expiry.
func (e *Engine) Set(ctx context.Context, caller memory.Caller, ch Changes, ids ...string) ([]memory.Memory, error) {
	c, err := e.kernel.Begin(ctx, caller, "change a memory", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.End()
	secrets := c.Masker()
	if ch.Reason, err = secrets.Note("reason", ch.Reason); err != nil {
		return nil, err
	}
	inReach := func(r *store.Record) bool { return c.Sees(r) || ch.ExpiresAt != nil && c.MayRead(r.Shard()) }
	written, err := c.WriteOnce([]any{ch, ids}, func(tx *core.Tx) (core.Effect, error) {
		records, err := tx.Edit(ids, inReach)
		for _, r := range records {
			before := r.Memory
			if err := ch.apply(&r.Memory, secrets); err != nil {
				return core.Effect{}, err
			}
			if change := core.DescribeChange(&before, &r.Memory); change != "" {
				tx.Audit(r, memory.AuditEntry{Action: memory.ActionSet, Reason: ch.Reason, Change: change})
			}
		}
		return core.Effect{Records: records}, err
	})
	if err != nil {
		return nil, err
	}
	c.PublishRevised(memory.ActionSet, written.Changed)
	return written.Memories, nil
}

func (ch Changes) apply(m *memory.Memory, secrets *core.Masker) (err error) {
	m.Importance = valueOr(ch.Importance, m.Importance)
	m.Pinned = valueOr(ch.Pinned, m.Pinned)
	m.ExpiresAt = valueOr(ch.ExpiresAt, m.ExpiresAt)
	m.Anchors = cmp.Or(ch.Anchors, m.Anchors)
	tags := slices.Concat(valueOr(ch.Tags, m.Tags), ch.AddTags)
	tags = slices.DeleteFunc(tags, func(tag string) bool { return core.HasTag(ch.RemoveTags, strings.TrimSpace(tag)) })
	m.Tags, err = secrets.Tags(tags)
	return cmp.Or(err, core.CheckImportance(m.Importance), core.CleanTimes(&m.ExpiresAt), core.CleanAnchors(m))
}
