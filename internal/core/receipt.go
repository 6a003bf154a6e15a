package core

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// receiptLife is how long a request can be retried. The receipt of an effect is kept for good.
const receiptLife = 24 * time.Hour

// A receipt is the stored result of a request that has an id. It holds no text.
type receipt struct {
	Arguments string    `json:"arguments"` // a hash
	Time      time.Time `json:"time"`
	IDs       []string  `json:"ids"`
	Outcomes  []Outcome `json:"outcomes,omitempty"`
}

// An Effect is the records that a write returns, and what became of each.
type Effect struct {
	Records  []*store.Record
	Outcomes []Outcome
}

// Written is the result of [Call.WriteOnce].
type Written struct {
	// Memories are the effect's records, as the caller sees them.
	Memories []memory.Memory
	Outcomes []Outcome
	// Changed is every record that was written. A replayed request has changed none.
	Changed []*store.Record
}

// WriteOnce is Write for an operation that must not be repeated. If the caller gives a
// request id, a receipt is committed with the batch, and a later call with that id and
// the same arguments gets the same memories back, as they now are.
func (c *Call) WriteOnce(arguments []any, plan func(*Tx) (Effect, error)) (Written, error) {
	var effect Effect
	var changed []*store.Record
	var hidden Concealed
	err := c.Write(func(tx *Tx) (err error) {
		if c.RequestID == "" {
			effect, err = plan(tx)
		} else {
			effect, err = tx.planWithReceipt(arguments, plan)
		}
		if err != nil {
			return err
		}
		changed = tx.Batch.Put
		hidden, err = c.ConcealLinks(tx.Snap, effect.Records)
		return err
	})
	if err != nil {
		return Written{}, err
	}
	return Written{Memories: hidden.Present(effect.Records, c.Now()), Outcomes: effect.Outcomes, Changed: changed}, nil
}

func (tx *Tx) planWithReceipt(arguments []any, plan func(*Tx) (Effect, error)) (Effect, error) {
	kind := state.Receipt
	if strings.HasPrefix(tx.RequestID, memory.EffectPrefix) {
		kind = state.Effect
	}
	var earlier receipt
	record, err := kind.Load(tx.Snap, hashOf(tx.User, tx.Agent, tx.Within, tx.RequestID), &earlier)
	if err != nil {
		return Effect{}, err
	}
	hash := hashOf(tx.Session, tx.PrivateOnly, arguments)
	if record.Value != nil {
		return tx.replay(earlier, hash)
	}

	effect, err := plan(tx)
	if err != nil {
		return Effect{}, err
	}
	record.Owner = memory.Owner{User: tx.User}
	record.Value, err = json.Marshal(receipt{Arguments: hash, Time: tx.Time, IDs: IDs(effect.Records), Outcomes: effect.Outcomes})
	tx.PutState(record)
	return effect, err
}

func (tx *Tx) replay(r receipt, hash string) (Effect, error) {
	if r.Arguments != hash {
		return Effect{}, Conflict("the request id %.60q was used before with other arguments; give each request its own", tx.RequestID)
	}
	if _, err := tx.Hold(tx.Snap.ByID(r.IDs...)); err != nil {
		return Effect{}, err
	}
	effect := Effect{Outcomes: r.Outcomes}
	for _, id := range r.IDs {
		if tx.Held(id) == nil {
			return Effect{}, memory.Errorf(memory.ErrNotFound,
				"this request was carried out before, and its memory %s has since been erased", id)
		}
		effect.Records = append(effect.Records, tx.Held(id))
	}
	return effect, nil
}

func hashOf(parts ...any) string {
	data, _ := json.Marshal(parts) // arguments that cannot be marshalled are refused as invalid anyway
	return fmt.Sprintf("%x", sha256.Sum256(data))[:32]
}

// DropOldReceipts deletes the receipts that no retry can still want.
func (c *Call) DropOldReceipts() error {
	return c.Write(func(tx *Tx) error {
		records, err := state.Receipt.All(tx.Snap)
		for _, record := range records {
			var r receipt
			if json.Unmarshal(record.Value, &r) != nil || tx.Time.Sub(r.Time) > receiptLife {
				tx.DeleteState(record)
			}
		}
		return err
	})
}
