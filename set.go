package loam

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Changes are what can be altered about a memory in place. Nil leaves a field as it is.
type Changes struct {
	Importance *int  `json:"importance,omitempty"`
	Pinned     *bool `json:"pinned,omitempty"`
	// ExpiresAt is the zero time for never.
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	// Tags replaces the tags; then AddTags and RemoveTags apply.
	Tags       *[]string `json:"tags,omitempty"`
	AddTags    []string  `json:"add_tags,omitempty"`
	RemoveTags []string  `json:"remove_tags,omitempty"`
	// Reason goes in the audit entry.
	Reason string `json:"reason,omitempty"`
}

// Set changes memories in one transaction, with an audit entry for each one that
// it alters, and returns them. It reaches an expired memory only to move its expiry.
func (e *Engine) Set(ctx context.Context, caller memory.Caller, ch Changes, ids ...string) ([]memory.Memory, error) {
	c, err := e.begin(ctx, caller, "change a memory", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.end()
	secrets := c.masker()
	if ch.Reason, err = secrets.note("reason", ch.Reason); err != nil {
		return nil, err
	}
	done, err := c.writeOnce([]any{ch, ids}, func(p *plan) (done effect, err error) {
		done.records, err = p.edit(ids, func(r *store.Record) bool { return c.sees(r) || ch.ExpiresAt != nil && c.mayRead(r.Shard()) })
		for _, r := range done.records {
			before := r.Memory
			if err := ch.apply(&r.Memory, secrets); err != nil {
				return done, err
			}
			if change := describe(&before, &r.Memory); change != "" {
				p.audit(r, memory.AuditEntry{Action: memory.ActionSet, Reason: ch.Reason, Change: change})
			}
		}
		return done, err
	})
	if err != nil {
		return nil, err
	}
	c.publishRevised(memory.ActionSet, done.written)
	return done.hidden.present(done.records, c.now()), nil
}

func (ch Changes) apply(m *memory.Memory, secrets *masker) (err error) {
	m.Importance, m.Pinned = *cmp.Or(ch.Importance, &m.Importance), *cmp.Or(ch.Pinned, &m.Pinned)
	m.ExpiresAt = *cmp.Or(ch.ExpiresAt, &m.ExpiresAt)
	tags := slices.DeleteFunc(slices.Concat(*cmp.Or(ch.Tags, &m.Tags), ch.AddTags), func(tag string) bool {
		return hasTag(ch.RemoveTags, strings.TrimSpace(tag))
	})
	m.Tags, err = secrets.tags(tags)
	return cmp.Or(err, checkImportance(m.Importance), cleanTimes(&m.ExpiresAt))
}

// describe says how the fields that can be set differ.
func describe(before, after *memory.Memory) string {
	fields := func(m *memory.Memory) [4]string {
		expiry := "never"
		if !m.ExpiresAt.IsZero() {
			expiry = m.ExpiresAt.Format(time.RFC3339Nano)
		}
		return [...]string{fmt.Sprint(m.Importance), fmt.Sprint(m.Pinned), fmt.Sprintf("%q", m.Tags), expiry}
	}
	was, is := fields(before), fields(after)
	var changes []string
	for i, name := range [...]string{"importance", "pinned", "tags", "expires"} {
		if was[i] != is[i] {
			changes = append(changes, name+" "+was[i]+" → "+is[i])
		}
	}
	return strings.Join(changes, ", ")
}
