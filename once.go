package loam

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The kinds of state record that hold a receipt. Retention deletes a request's when it is
// older than receiptLife. An effect's is kept, and exported.
const (
	requestKind = "memory.request"
	effectKind  = "memory.effect"
	receiptLife = 24 * time.Hour
)

// A receipt is what a request with an id came to. It holds no text.
type receipt struct {
	Arguments string    `json:"arguments"` // a hash
	Time      time.Time `json:"time"`
	IDs       []string  `json:"ids"`
	Outcomes  []Outcome `json:"outcomes,omitempty"`
}

// An effect is the records that a write returns, and what became of each.
type effect struct {
	records  []*store.Record
	outcomes []Outcome
	// written is those that it changed. A replay has changed none.
	written []*store.Record
	// hidden is what the records link to, and the caller may not read.
	hidden concealed
}

func hashOf(parts ...any) string {
	data, _ := json.Marshal(parts) // arguments that cannot be marshalled are refused as invalid anyway
	return fmt.Sprintf("%x", sha256.Sum256(data))[:32]
}

// writeOnce is write for an operation that must not be repeated. If the caller gives a
// request id, a receipt is committed with the batch, and a later call with that id
// gets the same memories back, as they now are.
func (c *call) writeOnce(arguments []any, build func(*plan) (effect, error)) (result effect, err error) {
	err = c.write(func(p *plan) (err error) {
		var key, hash string
		kind := requestKind
		if strings.HasPrefix(c.RequestID, memory.EffectPrefix) {
			kind = effectKind
		}
		if c.RequestID != "" {
			key, hash = hashOf(c.User, c.Agent, c.Within, c.RequestID), hashOf(c.Session, c.PrivateOnly, arguments)
			held, err := p.snap.States(kind, key)
			if err != nil {
				return err
			}
			if len(held) > 0 {
				if result, err = p.replay(held[0], hash); err != nil {
					return err
				}
				result.hidden, err = p.concealLinks(p.snap, result.records)
				return err
			}
		}
		if result, err = build(p); err != nil {
			return err
		}
		result.written = p.batch.Put
		if result.hidden, err = p.concealLinks(p.snap, result.records); err != nil || key == "" {
			return err
		}
		value, err := json.Marshal(receipt{Arguments: hash, Time: p.now, IDs: idsOf(result.records), Outcomes: result.outcomes})
		p.batch.States = append(p.batch.States, store.State{Kind: kind, Key: key, Owner: memory.Owner{User: c.User}, Value: value})
		return err
	})
	return result, err
}

func (p *plan) replay(s store.State, hash string) (effect, error) {
	var r receipt
	if err := json.Unmarshal(s.Value, &r); err != nil {
		return effect{}, err
	}
	if r.Arguments != hash {
		return effect{}, conflict("the request id %.60q was used before with other arguments; give each request its own", p.RequestID)
	}
	if _, err := p.hold(p.snap.ByID(r.IDs...)); err != nil {
		return effect{}, err
	}
	result := effect{outcomes: r.Outcomes}
	for _, id := range r.IDs {
		if p.records[id] == nil {
			return effect{}, memory.Errorf(memory.ErrNotFound, "this request was carried out before, and its memory %s has since been erased", id)
		}
		result.records = append(result.records, p.records[id])
	}
	return result, nil
}

// dropOldReceipts deletes the receipts that no retry can still want.
func (c *call) dropOldReceipts() error {
	return c.write(func(p *plan) error {
		held, err := p.snap.States(requestKind, "")
		for _, s := range held {
			var r receipt
			if json.Unmarshal(s.Value, &r) != nil || p.now.Sub(r.Time) > receiptLife {
				s.Value = nil
				p.batch.States = append(p.batch.States, s)
			}
		}
		return err
	})
}
