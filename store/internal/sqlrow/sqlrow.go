// Package sqlrow turns records into rows and back, in the same way for every SQL driver.
package sqlrow

import (
	"errors"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A row's primary key is its "place": shard<<SeqBits | seq. So a shard's rows lie together and in order.
const (
	SeqBits = 32
	SeqMask = 1<<SeqBits - 1
)

// Distinct returns values in order and once each, which makes a long look-up one pass over an index.
func Distinct[V string | int64](values []V) []V {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// CheckRoom returns an error if a shard at head has no room for n more writes.
func CheckRoom(head store.Head, n int) error {
	if head.Seq+int64(n) > SeqMask {
		return memory.Errorf(memory.ErrTooLarge,
			"scope %s has had its limit of %d writes; export it to a new store", head.Scope, int64(SeqMask))
	}
	return nil
}

// A Codec turns records into rows and back. It remembers the last audit entries it
// met, because the memories of one import all have the same, and their JSON
// would be a third of the cost of reading them.
type Codec struct {
	audit     []memory.AuditEntry
	auditJSON string
	buffer    []byte
}

// Encode returns the values of r's [Columns], with capacity for a driver to append two more.
func (c *Codec) Encode(r *store.Record) ([]any, error) {
	row := make([]any, 0, Count+2)
	for _, column := range columns {
		value, err := column.encode(c, r)
		if err != nil {
			return nil, err
		}
		row = append(row, value)
	}
	return append(row, c.recordChecksum(row)), nil
}

// Decode reads a row of the [Columns] followed by the record's place, number of uses
// and time of last use. Each value must be nil, a string, an int64 or a bool.
func (c *Codec) Decode(row []any) (*store.Record, error) {
	r, sound := c.decode(row)
	if !sound {
		return nil, Damaged("memory", r.ID)
	}
	return r, nil
}

// decode returns what it can read even of a row that is not sound.
func (c *Codec) decode(row []any) (_ *store.Record, sound bool) {
	r := new(store.Record)
	var errs error
	for i, column := range columns {
		if err := column.decode(c, r, row[i]); err != nil {
			errs = errors.Join(errs, err)
		}
	}
	r.Seq = placeOf(row) & SeqMask
	r.Hits = int(asInteger(row[Count+1]))
	r.LastUsed = asTime(row[Count+2])
	if errs != nil {
		return r, false
	}
	if row[Count-1] == nil { // a person has cleared the checksum to accept the row, which must still make sense
		return r, slices.Contains(memory.Kinds(), r.Kind) && slices.Contains(memory.Statuses(), r.Status)
	}
	return r, c.SoundRecord(row[:Count]...)
}

func (c *Codec) encodeAudit(r *store.Record) (any, error) {
	if len(r.Audit) == 0 {
		return nil, nil
	}
	if !slices.Equal(r.Audit, c.audit) {
		value, err := encodeJSON(r.Audit, len(r.Audit))
		if err != nil {
			return nil, err
		}
		c.rememberAudit(r.Audit, value)
	}
	return c.auditJSON, nil
}

func (c *Codec) decodeAudit(r *store.Record, value any) error {
	if asString(value) == c.auditJSON {
		r.Audit = slices.Clone(c.audit)
		return nil
	}
	if err := decodeJSON(value, &r.Audit); err != nil {
		return err
	}
	c.rememberAudit(r.Audit, value)
	return nil
}

func (c *Codec) rememberAudit(audit []memory.AuditEntry, value any) {
	c.audit = slices.Clone(audit)
	c.auditJSON = asString(value)
}

// Places returns the first and last place of a range of position numbers, kept inside the shard at base.
func Places(base, first, last int64) (firstPlace, lastPlace int64) {
	return base + min(max(first, 1), SeqMask+1), base + min(max(last, 0), SeqMask)
}
