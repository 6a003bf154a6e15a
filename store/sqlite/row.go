package sqlite

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A place is shard<<seqBits | seq: see the first migration.
const (
	seqBits = 32
	seqMask = 1<<seqBits - 1
)

// columns are those of a record, in the order of encode and decode.
const columns = `id, digest, scope, kind, key, status, private, importance, pinned,
	at, until, recorded_at, retired_at, expires_at, agent, user, session, speaker, ref,
	tags, metadata, links, audit, text`

const (
	columnCount  = 24
	placeholders = "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?"
)

// A codec turns records into rows and back. It remembers the last audit entries it
// met, because the memories of one import all have the same, and their JSON
// would be a third of the cost of reading them.
type codec struct {
	audit     []memory.AuditEntry
	auditJSON any
}

// encode appends r's columns to args.
func (c *codec) encode(args []any, r *store.Record) ([]any, error) {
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
	args = append(args,
		r.ID, orNull(r.Digest), r.Scope, string(r.Kind), orNull(r.Key), string(r.Status), r.Private, int64(r.Importance), r.Pinned,
		micros(r.At), micros(r.Until), micros(r.RecordedAt), micros(r.RetiredAt), micros(r.ExpiresAt),
		orNull(r.Agent), orNull(r.User), orNull(r.Session), orNull(r.Speaker), orNull(r.Ref),
		document(r.Tags, len(r.Tags)), document(r.Metadata, len(r.Metadata)),
		document(r.Links, len(r.Links)), c.auditJSON, r.Text)
	return args, errs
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

// selectRecords reads what decode takes, from memories aliased as m.
const selectRecords = `SELECT ` + columns + `, m.place,
	(SELECT count(*) FROM uses u WHERE u.place = m.place),
	(SELECT max(time) FROM uses u WHERE u.place = m.place) `

// A scanned is a row of selectRecords. Tables are STRICT, so each value is NULL
// or of its column's type.
type scanned [columnCount + 3]any

func (s *scanned) dest() []any {
	dest := make([]any, len(s))
	for i := range s {
		dest[i] = &s[i]
	}
	return dest
}

func (c *codec) decode(s *scanned) (*store.Record, error) {
	i := -1
	next := func() any { i++; return s[i] }
	text := func() string { v, _ := next().(string); return v }
	number := func() int64 { v, _ := next().(int64); return v }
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
	r.Status, r.Private, r.Importance, r.Pinned = memory.Status(text()), number() != 0, int(number()), number() != 0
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
	r.Text, r.Seq, r.Hits, r.LastUsed = text(), number()&seqMask, int(number()), moment()
	if errs != nil {
		return nil, fmt.Errorf("memory %s is damaged in the store: %w", r.ID, errs)
	}
	return r, nil
}
