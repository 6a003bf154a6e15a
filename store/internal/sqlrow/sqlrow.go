// Package sqlrow is a record as a row, the same in every SQL driver.
package sqlrow

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A place is shard<<SeqBits | seq. Keyed by it, a shard's rows lie together and in order.
const (
	SeqBits = 32
	SeqMask = 1<<SeqBits - 1
)

// Columns are those of a record, in the order of Encode and Decode. An unset value
// is NULL, a time is microseconds since the Unix epoch, and a list or map is JSON.
const Columns = `id, digest, scope, kind, key, status, private, importance, pinned,
	at, until, recorded_at, retired_at, expires_at, agent, "user", session, speaker, ref,
	tags, metadata, links, audit, text, checksum`

// Count is the number of Columns.
const Count = 25

// Distinct returns values in order and once each, which makes a long look-up one pass over an index.
func Distinct[V string | int64](values []V) []V {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// CheckRoom returns an error if a shard at head has no room for n more writes.
func CheckRoom(head store.Head, n int) error {
	if head.Seq+int64(n) > SeqMask {
		return memory.Errorf(memory.ErrTooLarge, "scope %s has had its limit of %d writes; export it to a new store", head.Scope, int64(SeqMask))
	}
	return nil
}

// A Codec turns records into rows and back. It remembers the last audit entries it
// met, because the memories of one import all have the same, and their JSON
// would be a third of the cost of reading them.
type Codec struct {
	audit     []memory.AuditEntry
	auditJSON any
	buffer    []byte
}

// Encode returns r's Columns, with room for two more.
func (c *Codec) Encode(r *store.Record) ([]any, error) {
	var errs error
	document := func(v any, n int) any {
		if n == 0 {
			return nil
		}
		b, err := json.Marshal(v)
		errs = errors.Join(errs, err)
		return string(b)
	}
	if !slices.Equal(r.Audit, c.audit) {
		c.audit, c.auditJSON = slices.Clone(r.Audit), document(r.Audit, len(r.Audit))
	}
	row := append(make([]any, 0, Count+2),
		r.ID, orNull(r.Digest), r.Scope, string(r.Kind), orNull(r.Key), string(r.Status), r.Private, int64(r.Importance), r.Pinned,
		micros(r.At), micros(r.Until), micros(r.RecordedAt), micros(r.RetiredAt), micros(r.ExpiresAt),
		orNull(r.Agent), orNull(r.User), orNull(r.Session), orNull(r.Speaker), orNull(r.Ref),
		document(r.Tags, len(r.Tags)), document(r.Metadata, len(r.Metadata)),
		document(r.Links, len(r.Links)), c.auditJSON, r.Text)
	return c.Seal(row...), errs
}

func orNull[T comparable](v T) any {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

func micros(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UnixMicro()
}

// Decode reads a row of the Columns followed by the record's place, number of uses
// and time of last use. Each value must be nil, a string, an int64 or a bool.
func (c *Codec) Decode(s []any) (*store.Record, error) {
	r, sound := c.decode(s)
	if !sound {
		return nil, Damaged("memory", r.ID)
	}
	return r, nil
}

// decode returns what it can read even of a row that is not sound.
func (c *Codec) decode(s []any) (_ *store.Record, sound bool) {
	i := -1
	next := func() any { i++; return s[i] }
	text := func() string { v, _ := next().(string); return v }
	number := func() int64 { v, _ := next().(int64); return v }
	flag := func() bool { v := next(); return v == true || v == int64(1) }
	moment := func() time.Time {
		if v, ok := next().(int64); ok {
			return time.UnixMicro(v).UTC()
		}
		return time.Time{}
	}
	var errs error
	document := func(into any) {
		if v := text(); v != "" {
			errs = errors.Join(errs, json.Unmarshal([]byte(v), into))
		}
	}

	r := new(store.Record)
	r.ID, r.Digest, r.Scope, r.Kind, r.Key = text(), number(), text(), memory.Kind(text()), text()
	r.Status, r.Private, r.Importance, r.Pinned = memory.Status(text()), flag(), int(number()), flag()
	r.At, r.Until, r.RecordedAt, r.RetiredAt, r.ExpiresAt = moment(), moment(), moment(), moment(), moment()
	r.Agent, r.User, r.Session, r.Speaker, r.Ref = text(), text(), text(), text(), text()
	document(&r.Tags)
	document(&r.Metadata)
	document(&r.Links)
	if audit := s[i+1]; audit == c.auditJSON {
		r.Audit, _ = slices.Clone(c.audit), next()
	} else if document(&r.Audit); errs == nil {
		c.audit, c.auditJSON = slices.Clone(r.Audit), audit
	}
	r.Text = text()
	accepted := next() == nil
	r.Seq, r.Hits, r.LastUsed = number()&SeqMask, int(number()), moment()
	senseless := accepted && (!slices.Contains(memory.Kinds(), r.Kind) || !slices.Contains(memory.Statuses(), r.Status))
	return r, errs == nil && !senseless && c.Sound(s[:Count]...)
}
