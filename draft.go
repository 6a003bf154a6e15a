package loam

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Draft is a memory that is yet to be stored. Its fields mean what those of
// [memory.Memory] do, and its agent, user and session are the caller's.
type Draft struct {
	// Text is required, and so is Scope unless the caller is confined to one.
	Text  string `json:"text"`
	Scope string `json:"scope,omitempty"`
	// Kind defaults to [memory.Fact].
	Kind memory.Kind `json:"kind,omitempty"`
	// Key, if some current memory has it, makes this one supersede that.
	Key      string            `json:"key,omitempty"`
	Private  bool              `json:"private,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Importance defaults to 3.
	Importance int  `json:"importance,omitempty"`
	Pinned     bool `json:"pinned,omitempty"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
	// ExpiresAt defaults to never, or for a working memory to a day from now.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Speaker   string    `json:"speaker,omitempty"`
	Ref       string    `json:"ref,omitempty"`
	// Reason goes in the audit entry.
	Reason string `json:"reason,omitempty"`
	// DerivedFrom names the memories that this one was made from, such as episodes. What
	// is derived from something private must be private too.
	DerivedFrom []string `json:"derived_from,omitempty"`
}

const (
	defaultImportance = 3
	workingLife       = 24 * time.Hour
)

// A pending is a memory that is valid and masked, and has its id. Each attempt to
// commit it makes a record from it, and gives that the times it lacks.
type pending struct {
	store.Record
	masked []string
	reason string
}

func (c *call) draft(d Draft) (*pending, error) {
	if _, err := cleanLimit(len(d.DerivedFrom), 0); err != nil {
		return nil, tooLarge("the memory has %d sources; the limit is %d", len(d.DerivedFrom), memory.MaxResults)
	}
	var links []memory.Link
	for _, id := range d.DerivedFrom {
		if link := (memory.Link{Type: memory.DerivedFrom, To: cleanID(id)}); !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	reason, err := c.masker().note("reason", d.Reason)
	if err != nil {
		return nil, err
	}
	p, err := c.prepare(memory.Memory{
		ID: memory.NewID(), Text: d.Text, Scope: d.Scope, Kind: d.Kind, Key: d.Key, Private: d.Private,
		Tags: d.Tags, Metadata: d.Metadata, Importance: d.Importance, Pinned: d.Pinned, At: d.At, ExpiresAt: d.ExpiresAt,
		Agent: c.Agent, User: c.User, Session: c.Session, Speaker: d.Speaker, Ref: d.Ref, Links: links,
	})
	if err == nil {
		p.reason = reason
	}
	return p, err
}

// prepare is the one way in for a new memory: defaults, checks, then masking.
func (c *call) prepare(m memory.Memory) (_ *pending, err error) {
	m.Kind, m.Status = cmp.Or(m.Kind, memory.Fact), cmp.Or(m.Status, memory.Active)
	m.Importance = cmp.Or(m.Importance, defaultImportance)
	m.Key, m.Speaker = strings.TrimSpace(m.Key), strings.TrimSpace(m.Speaker)
	if m.Private = m.Private || c.PrivateOnly; m.Kind == memory.Working {
		m.Private = m.User != ""
	}
	if m.Scope, err = c.scope(m.Scope); err != nil {
		return nil, err
	}
	if err := cmp.Or(c.mayWrite(m.Scope), checkMemory(&m), cleanTimes(&m.At, &m.Until, &m.RecordedAt, &m.RetiredAt, &m.ExpiresAt)); err != nil {
		return nil, err
	}

	secrets := c.masker()
	said := m.Text
	if m.Text = secrets.value(m.Key, said); m.Text != said {
		rekey(&m, said)
	}
	secrets.mask(&m.Key, &m.Speaker, &m.Ref)
	m.Metadata = secrets.metadata(m.Metadata)
	if m.Tags, err = secrets.tags(m.Tags); err != nil {
		return nil, err
	}
	if secrets.found != nil { // a mask can be longer than its secret
		if err := checkMemory(&m); err != nil {
			return nil, err
		}
	}
	return &pending{Record: store.Record{Memory: m, Digest: digest(&m)}, masked: secrets.found}, nil
}

// record returns p as written at now.
func (p *pending) record(now time.Time) *store.Record {
	r := p.Clone()
	r.RecordedAt = cmp.Or(r.RecordedAt, now)
	r.At = cmp.Or(r.At, r.RecordedAt)
	if r.Kind == memory.Working && p.RecordedAt.IsZero() {
		r.ExpiresAt = cmp.Or(r.ExpiresAt, now.Add(workingLife))
	}
	return r
}
