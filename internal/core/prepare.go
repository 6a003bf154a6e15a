package core

import (
	"cmp"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	defaultImportance = 3
	workingLife       = 24 * time.Hour
)

// A Pending is a memory that is valid and masked, and has its id. Each attempt to
// commit it makes a record from it, and gives that the times it lacks.
type Pending struct {
	store.Record
	// Masked names each secret that was masked.
	Masked []string
	// Reason is for its first audit entry.
	Reason string
	// Learn has it queued for learning, if it is stored.
	Learn bool
}

// Prepare is the one way in for a new memory: defaults, checks, then masking.
func (c *Call) Prepare(m memory.Memory) (*Pending, error) {
	m.Kind = cmp.Or(m.Kind, memory.Fact)
	m.Status = cmp.Or(m.Status, memory.Active)
	m.Importance = cmp.Or(m.Importance, defaultImportance)
	m.Key = strings.TrimSpace(m.Key)
	m.Speaker = strings.TrimSpace(m.Speaker)
	m.Private = m.Private || c.PrivateOnly
	m.Newer = nil // these are never stored, but a row that is imported may have come from a read
	m.Conflicts = nil
	m.Duplicates = nil
	m.Stale = nil
	if m.Kind == memory.Working {
		m.Private = m.User != ""
	}
	var err error
	if m.Scope, err = c.scope(m.Scope); err != nil {
		return nil, err
	}
	err = cmp.Or(c.CheckWrite(m.Scope), checkMemory(&m), CleanTimes(&m.At, &m.Until, &m.RecordedAt, &m.RetiredAt, &m.ExpiresAt))
	if err != nil {
		return nil, err
	}

	secrets := c.Masker()
	if err := secrets.memory(&m); err != nil {
		return nil, err
	}
	if secrets.Found != nil { // a mask can be longer than its secret
		if err := checkMemory(&m); err != nil {
			return nil, err
		}
	}
	if err := CleanAnchors(&m); err != nil {
		return nil, err
	}
	return &Pending{Record: store.Record{Memory: m, Digest: Digest(&m)}, Masked: secrets.Found}, nil
}

// RecordAt returns p as it would be written at now.
func (p *Pending) RecordAt(now time.Time) *store.Record {
	r := p.Clone()
	r.RecordedAt = cmp.Or(r.RecordedAt, now)
	r.At = cmp.Or(r.At, r.RecordedAt)
	if r.Kind == memory.Working && p.RecordedAt.IsZero() {
		r.ExpiresAt = cmp.Or(r.ExpiresAt, now.Add(workingLife))
	}
	return r
}

// Predates reports whether p says that it is from before the holder of its key. One that
// gives no date is the newest, whatever the writers' clocks say.
func (p *Pending) Predates(holder *store.Record) bool {
	return holder != nil && !p.At.IsZero() && p.At.Before(holder.At)
}
