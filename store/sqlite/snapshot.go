package sqlite

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

// A snapshot reads one tenant inside a transaction. Lists are bound as JSON
// arrays, so that one prepared statement serves any length; CROSS JOIN keeps the
// list as the outer loop.
type snapshot struct {
	*conn
	sqlrow.Codec
	sqlrow.Skips
	ctx      context.Context
	tenant   string
	bases    map[store.Shard]int64
	lookedUp meter.Tally
}

func newSnapshot(ctx context.Context, c *conn, tenant string) *snapshot {
	return &snapshot{conn: c, ctx: ctx, tenant: tenant, bases: map[store.Shard]int64{}}
}

// base returns the place before the shard's first. For a missing shard it is 0,
// where there are no rows.
func (s *snapshot) base(shard store.Shard) (int64, error) {
	base, ok := s.bases[shard]
	if ok {
		return base, nil
	}
	err := s.row([]any{&base}, "SELECT id << 32 FROM shards WHERE tenant = ? AND user = ? AND session = ? AND scope = ?",
		s.tenant, shard.Owner.User, shard.Owner.Session, shard.Scope)
	s.bases[shard] = base
	return base, err
}

// selectRecords reads what Decode takes, from memories aliased as m.
var selectRecords = `SELECT ` + sqlrow.Columns + `, m.place,
	(SELECT count(*) FROM uses u WHERE u.place = m.place),
	(SELECT max(time) FROM uses u WHERE u.place = m.place) `

const (
	headColumns = "SELECT s.scope, s.user, s.session, p.place, p.token FROM "
	shardHeads  = `shards s CROSS JOIN commits p
		ON p.place = (SELECT max(place) FROM commits WHERE place < (s.id + 1) << 32)
		WHERE s.tenant = ?`
	selectHeads = headColumns + shardHeads
)

func (s *snapshot) Heads(owners []memory.Owner, scopes []string) ([]store.Head, error) {
	query, args := selectHeads, []any{s.tenant}
	switch {
	case len(scopes) == 1:
		query += " AND s.scope = ?"
		args = append(args, scopes[0])
	case scopes != nil && owners != nil: // each shard can be looked up, and IN would cost a temporary table
		query = headColumns + "json_each(?) j CROSS JOIN " + shardHeads + " AND s.scope = j.value"
		args = []any{jsonArray(sqlrow.Distinct(scopes)), s.tenant}
	case scopes != nil:
		query += " AND s.scope IN (SELECT value FROM json_each(?))"
		args = append(args, jsonArray(scopes))
	}
	if owners == nil {
		return s.heads(nil, query, args...)
	}
	var heads []store.Head
	for i, o := range owners {
		if slices.Contains(owners[:i], o) {
			continue
		}
		var err error
		if heads, err = s.heads(heads, query+" AND s.user = ? AND s.session = ?", append(args, o.User, o.Session)...); err != nil {
			return nil, err
		}
	}
	return heads, nil
}

func (s *snapshot) heads(heads []store.Head, query string, args ...any) ([]store.Head, error) {
	var h store.Head
	var place int64
	for err := range s.rows([]any{&h.Scope, &h.Owner.User, &h.Owner.Session, &place, &h.Token}, query, args...) {
		if err != nil {
			return nil, err
		}
		h.Seq = place & sqlrow.SeqMask
		s.bases[h.Shard] = place &^ sqlrow.SeqMask
		heads = append(heads, h)
	}
	return heads, nil
}

func (s *snapshot) Knows(h store.Head) (known bool, err error) {
	base, err := s.base(h.Shard)
	if err == nil {
		err = s.row([]any{&known}, `SELECT token = ?1 AND NOT EXISTS (
				SELECT 1 FROM commits INDEXED BY commits_forgetting WHERE forgets AND place > ?2 AND place <= ?2 | 0xffffffff)
			FROM commits WHERE place = ?2`, h.Token, base+h.Seq)
	}
	return known, err
}

func (s *snapshot) Changes(shard store.Shard, after int64) iter.Seq2[*store.Record, error] {
	const (
		rewritten = "FROM memories m INDEXED BY memories_changed WHERE changed > ?1 AND changed <= ?2 AND m.place <= ?1 ORDER BY m.place"
		added     = "FROM memories m WHERE m.place > ?1 AND m.place <= ?2 ORDER BY m.place"
	)
	return func(yield func(*store.Record, error) bool) {
		base, err := s.base(shard)
		if err != nil {
			yield(nil, err)
			return
		}
		queries := []string{selectRecords + rewritten, selectRecords + added}
		if after == 0 {
			queries = queries[1:]
		}
		for _, query := range queries {
			for r, err := range s.records(query, base+after, base+sqlrow.SeqMask) {
				if !yield(r, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *snapshot) ByID(ids ...string) ([]*store.Record, error) {
	const from = "FROM (SELECT value FROM json_each(?1)) j CROSS JOIN memories m ON m.tenant = ?2 AND m.id = j.value"
	return find(s, selectRecords+from, ids, s.tenant)
}

func (s *snapshot) BySeq(shard store.Shard, seqs ...int64) ([]*store.Record, error) {
	const from = "FROM (SELECT value FROM json_each(?1)) j CROSS JOIN memories m ON m.place = ?2 + j.value"
	return findIn(s, shard, selectRecords+from, seqs)
}

const inShard = " AND m.place > ?2 AND m.place <= ?2 + 0xffffffff"

func (s *snapshot) ByDigest(shard store.Shard, digests ...int64) ([]*store.Record, error) {
	const from = "FROM (SELECT value FROM json_each(?1)) j CROSS JOIN memories m INDEXED BY memories_digest ON m.digest = j.value"
	if len(digests) == 1 { // most texts are new, and this finds that out far more cheaply
		var isKnown bool
		if err := s.row([]any{&isKnown}, "SELECT true FROM memories WHERE digest = ?", digests[0]); err != nil || !isKnown {
			return nil, err
		}
	}
	return findIn(s, shard, selectRecords+from+inShard, digests)
}

func (s *snapshot) ByKey(shard store.Shard, all bool, keys ...string) ([]*store.Record, error) {
	const from = `FROM (SELECT value FROM json_each(?1)) j CROSS JOIN memories m INDEXED BY memories_key
		ON m.key = j.value AND m.status IN ('active', 'contested'`
	if all {
		return findIn(s, shard, selectRecords+from+", 'superseded', 'retracted', 'archived')"+inShard, keys)
	}
	return findIn(s, shard, selectRecords+from+")"+inShard, keys)
}

func findIn[V string | int64](s *snapshot, shard store.Shard, query string, values []V) ([]*store.Record, error) {
	if len(values) == 0 {
		return nil, nil
	}
	base, err := s.base(shard)
	if err != nil || base == 0 {
		return nil, err
	}
	return find(s, query, values, base)
}

func find[V string | int64](s *snapshot, query string, values []V, within any) ([]*store.Record, error) {
	if len(values) == 0 {
		return nil, nil
	}
	var found []*store.Record
	for r, err := range s.records(query, jsonArray(sqlrow.Distinct(values)), within) {
		if err != nil {
			return nil, err
		}
		if err := s.lookedUp.Add(s.ctx, r); err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, nil
}

func jsonArray[V string | int64](values []V) string {
	b, _ := json.Marshal(values) // strings and integers cannot fail
	return string(b)
}

func (s *snapshot) records(query string, args ...any) iter.Seq2[*store.Record, error] {
	return func(yield func(*store.Record, error) bool) {
		row, dest := newRow(sqlrow.Count + 3)
		for err := range s.rows(dest, query, args...) {
			var r *store.Record
			if err == nil {
				err = s.ctx.Err()
			}
			if err == nil {
				r, err = s.Decode(row)
				if err != nil && s.SkipRecord(row) {
					continue
				}
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

func (s *snapshot) Skipped() ([]storeext.Damage, error) {
	return s.Describe(func(id int64) (shard store.Shard, err error) {
		err = s.row([]any{&shard.Scope, &shard.Owner.User, &shard.Owner.Session},
			"SELECT scope, user, session FROM shards WHERE id = ?", id)
		return shard, err
	})
}

func (s *snapshot) Uses(id string) ([]memory.Use, error) {
	var uses []memory.Use
	var actor memory.Actor
	var at int64
	for err := range s.rows([]any{&actor.User, &actor.Agent, &actor.Session, &at}, `
		SELECT user, agent, session, time FROM uses
		WHERE place = (SELECT place FROM memories WHERE tenant = ? AND id = ?) ORDER BY occasion`, s.tenant, id) {
		if err != nil {
			return nil, err
		}
		uses = append(uses, memory.Use{Actor: actor, Time: time.UnixMicro(at).UTC()})
	}
	return uses, nil
}

func (s *snapshot) Hits(shard store.Shard) (map[int64]int, error) {
	base, err := s.base(shard)
	if err != nil {
		return nil, err
	}
	hits := map[int64]int{}
	var place int64
	var n int
	for err := range s.rows([]any{&place, &n},
		"SELECT place, count(*) FROM uses WHERE place > ? AND place <= ? GROUP BY place", base, base+sqlrow.SeqMask) {
		if err != nil {
			return nil, err
		}
		hits[place&sqlrow.SeqMask] = n
	}
	return hits, nil
}

func (s *snapshot) States(kind, key string) ([]store.State, error) {
	query, args := "SELECT kind, key, user, session, version, value, checksum FROM states WHERE tenant = ?", []any{s.tenant}
	if kind != "" {
		query += " AND kind = ?"
		args = append(args, kind)
	}
	if key != "" {
		query += " AND key = ?"
		args = append(args, key)
	}
	return s.states(query+" ORDER BY kind, key", args, key == "")
}

func (s *snapshot) StatesByKey(kind string, keys ...string) ([]store.State, error) {
	const query = `SELECT s.kind, s.key, s.user, s.session, s.version, s.value, s.checksum
		FROM json_each(?1) j CROSS JOIN states s ON s.tenant = ?2 AND s.kind = ?3 AND s.key = j.value`
	return s.states(query, []any{jsonArray(sqlrow.Distinct(keys)), s.tenant, kind}, true)
}

// states runs a query of state records. A damaged one is an error, unless it may be skipped.
func (s *snapshot) states(query string, args []any, maySkip bool) ([]store.State, error) {
	var states []store.State
	var st store.State
	var value string
	var checksum any
	dest := []any{&st.Kind, &st.Key, &st.Owner.User, &st.Owner.Session, &st.Version, &value, &checksum}
	for err := range s.rows(dest, query, args...) {
		st.Value = json.RawMessage(value)
		if err == nil && !s.Sound(s.tenant, st.Kind, st.Key, st.Owner.User, st.Owner.Session, st.Version, value, checksum) {
			if maySkip && s.SkipState(st) {
				continue
			}
			err = sqlrow.Damaged("state record of the kind", st.Kind)
		}
		if err != nil {
			return nil, err
		}
		states = append(states, st)
	}
	return states, nil
}
