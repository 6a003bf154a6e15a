package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

// A snapshot reads one tenant inside a transaction.
type snapshot struct {
	sqlrow.Codec
	sqlrow.Skips
	ctx      context.Context
	tx       pgx.Tx
	tenant   string
	bases    map[store.Shard]int64
	lookedUp meter.Tally
}

func newSnapshot(ctx context.Context, tx pgx.Tx, tenant string) *snapshot {
	return &snapshot{ctx: ctx, tx: tx, tenant: tenant, bases: map[store.Shard]int64{}}
}

// each scans each row of a query into dest, and calls visit.
func (s *snapshot) each(dest []any, visit func(), query string, args ...any) error {
	rows, _ := s.tx.Query(s.ctx, query, args...) // rows carries the error
	_, err := pgx.ForEachRow(rows, dest, func() error { visit(); return nil })
	return explain(s.ctx, err)
}

// base returns the place before the shard's first. For a missing shard it is 0,
// where there are no rows.
func (s *snapshot) base(shard store.Shard) (base int64, err error) {
	if _, ok := s.bases[shard]; !ok {
		s.bases[shard] = 0
		_, err = s.Heads([]memory.Owner{shard.Owner}, []string{shard.Scope})
	}
	return s.bases[shard], err
}

const selectHeads = `SELECT s.id, s.scope, s."user", s.session, s.seq, s.token FROM `

func (s *snapshot) Heads(owners []memory.Owner, scopes []string) ([]store.Head, error) {
	var users, sessions []string
	for i, o := range owners {
		if !slices.Contains(owners[:i], o) {
			users = append(users, o.User)
			sessions = append(sessions, o.Session)
		}
	}
	// LATERAL with OFFSET 0 keeps a list as the outer loop, here and below.
	const ofOwner = `unnest($2::text[], $3::text[]) o (u, s), LATERAL (SELECT * FROM loam_shards WHERE tenant = $1 AND "user" = o.u AND session = o.s`
	switch {
	case owners == nil:
		return s.heads(selectHeads+"loam_shards s WHERE tenant = $1 AND ($2::text[] IS NULL OR scope = ANY($2))", s.tenant, scopes)
	case scopes == nil:
		return s.heads(selectHeads+ofOwner+" OFFSET 0) s", s.tenant, users, sessions)
	}
	return s.heads(selectHeads+"unnest($4::text[]) c, "+ofOwner+" AND scope = c OFFSET 0) s",
		s.tenant, users, sessions, sqlrow.Distinct(scopes))
}

func (s *snapshot) heads(query string, args ...any) (heads []store.Head, err error) {
	var h store.Head
	var id int64
	err = s.each([]any{&id, &h.Scope, &h.Owner.User, &h.Owner.Session, &h.Seq, &h.Token}, func() {
		heads = append(heads, h)
		s.bases[h.Shard] = id << sqlrow.SeqBits
	}, query, args...)
	return heads, err
}

func (s *snapshot) Knows(h store.Head) (known bool, err error) {
	base, err := s.base(h.Shard)
	if err == nil {
		err = s.each([]any{&known}, func() {}, `SELECT token = $1 AND NOT EXISTS (
				SELECT FROM loam_positions WHERE forgets AND place > $2 AND place <= $2 | 4294967295)
			FROM loam_positions WHERE place = $2`, h.Token, base+h.Seq)
	}
	return known, err
}

// selectRecords reads what Decode takes, from memories aliased as m.
var selectRecords = `SELECT ` + sqlrow.Columns + `, m.place,
	(SELECT count(*) FROM loam_uses u WHERE u.place = m.place),
	(SELECT max(time) FROM loam_uses u WHERE u.place = m.place) FROM `

// Changes reads in pages, since the connection must be free between records.
func (s *snapshot) Changes(shard store.Shard, after int64) iter.Seq2[*store.Record, error] {
	const (
		maxPage   = 256 // records in a page
		rewritten = `(SELECT * FROM loam_memories WHERE changed > $4 AND changed <= $4 | 4294967295 OFFSET 0) m
			WHERE place > $1 AND place <= $2 ORDER BY place LIMIT $3`
		added = "loam_memories m WHERE place > $1 AND place <= $2 ORDER BY place LIMIT $3"
	)
	return func(yield func(*store.Record, error) bool) {
		base, err := s.base(shard)
		// pages yields the records of a query whose places are after done and up to last. It returns false if told to stop.
		pages := func(from string, done, last int64, more ...any) bool {
			limit := maxPage
			for full := true; full && err == nil && done < last; {
				var read rowsRead
				read, err = s.read(admitPage(), selectRecords+from, append([]any{done, last, limit}, more...)...)
				for _, r := range read.records {
					if !yield(r, nil) {
						return false
					}
				}
				done = read.lastPlace
				full = read.count == limit || read.endedEarly
				limit = min(read.count+read.count/2+1, maxPage) // so that few rows are sent only to be dropped
			}
			return true
		}
		if pages(rewritten, base, base+after, base+after) && pages(added, base+after, base+sqlrow.SeqMask) && err != nil {
			yield(nil, err)
		}
	}
}

func (s *snapshot) ByID(ids ...string) ([]*store.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return s.lookUp(selectRecords+"unnest($1::text[]) v, LATERAL (SELECT * FROM loam_memories WHERE tenant = $2 AND id = v OFFSET 0) m",
		sqlrow.Distinct(ids), s.tenant)
}

func (s *snapshot) BySeq(shard store.Shard, seqs ...int64) ([]*store.Record, error) {
	return findIn(s, shard, "bigint", "place = $2 + v", seqs)
}

// inShard bounds the last column of the index that starts with the value. As a row
// comparison led by that value, it cannot tempt the planner to walk the primary key.
func inShard(column string) string {
	return column + " = v AND (" + column + ", place) > (v, $2::bigint) AND (" + column + ", place) <= (v, $2 | 4294967295)"
}

func (s *snapshot) ByDigest(shard store.Shard, digests ...int64) ([]*store.Record, error) {
	return findIn(s, shard, "bigint", inShard("digest"), digests)
}

func (s *snapshot) ByKey(shard store.Shard, all bool, keys ...string) ([]*store.Record, error) {
	if all {
		return findIn(s, shard, "text", inShard("key"), keys)
	}
	return findIn(s, shard, "text", inShard("key")+" AND status IN ('active', 'contested')", keys)
}

// findIn returns the shard's records for which a condition holds of any value v.
func findIn[V string | int64](s *snapshot, shard store.Shard, sqlType, condition string, values []V) ([]*store.Record, error) {
	if len(values) == 0 {
		return nil, nil
	}
	base, err := s.base(shard)
	if err != nil || base == 0 {
		return nil, err
	}
	return s.lookUp(selectRecords+"unnest($1::"+sqlType+"[]) v, LATERAL (SELECT * FROM loam_memories WHERE "+condition+" OFFSET 0) m",
		sqlrow.Distinct(values), base)
}

// lookUp returns the records of a query. The caller keeps them all, so they count against its request's bound.
func (s *snapshot) lookUp(query string, args ...any) ([]*store.Record, error) {
	read, err := s.read(func(r *store.Record) error { return s.lookedUp.Add(s.ctx, r) }, query, args...)
	return read.records, err
}

// errEnough is returned by the admit function of read to take one last record.
var errEnough = errors.New("enough records")

// admitPage returns an admit that takes records until they come to 4 MiB.
func admitPage() func(*store.Record) error {
	size := 0
	return func(r *store.Record) error {
		size += meter.Size(&r.Memory)
		if size > 4<<20 {
			return errEnough
		}
		return nil
	}
}

// rowsRead is the answer to a query of records. Its count and last place include skipped rows.
type rowsRead struct {
	records    []*store.Record
	count      int
	lastPlace  int64
	endedEarly bool
}

// read returns the records of a query, unless admit refuses one.
func (s *snapshot) read(admit func(*store.Record) error, query string, args ...any) (read rowsRead, _ error) {
	rows, _ := s.tx.Query(s.ctx, query, args...) // rows carries the error
	defer rows.Close()
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return rowsRead{}, explain(s.ctx, err)
		}
		read.count++
		read.lastPlace, _ = row[sqlrow.Count].(int64)
		r, err := s.Decode(row)
		if err != nil && s.SkipRecord(row) {
			continue
		}
		if err == nil {
			err = admit(r)
		}
		if errors.Is(err, errEnough) {
			read.records = append(read.records, r)
			read.endedEarly = true
			break
		}
		if err != nil {
			return rowsRead{}, err
		}
		read.records = append(read.records, r)
	}
	if err := rows.Err(); err != nil {
		return rowsRead{}, explain(s.ctx, err)
	}
	return read, nil
}

func (s *snapshot) Skipped() ([]storeext.Damage, error) {
	return s.Describe(func(id int64) (shard store.Shard, err error) {
		err = s.each([]any{&shard.Scope, &shard.Owner.User, &shard.Owner.Session}, func() {},
			`SELECT scope, "user", session FROM loam_shards WHERE id = $1`, id)
		return shard, err
	})
}

func (s *snapshot) Uses(id string) (uses []memory.Use, err error) {
	var actor memory.Actor
	var at int64
	err = s.each([]any{&actor.User, &actor.Agent, &actor.Session, &at}, func() {
		uses = append(uses, memory.Use{Actor: actor, Time: time.UnixMicro(at).UTC()})
	}, `SELECT "user", agent, session, time FROM loam_uses
		WHERE place = (SELECT place FROM loam_memories WHERE tenant = $1 AND id = $2) ORDER BY occasion`, s.tenant, id)
	return uses, err
}

func (s *snapshot) Hits(shard store.Shard) (map[int64]int, error) {
	base, err := s.base(shard)
	if err != nil {
		return nil, err
	}
	hits := map[int64]int{}
	var place int64
	var n int
	return hits, s.each([]any{&place, &n}, func() { hits[place&sqlrow.SeqMask] = n },
		"SELECT place, count(*) FROM loam_uses WHERE place > $1 AND place <= $2 GROUP BY place", base, base+sqlrow.SeqMask)
}

func (s *snapshot) States(kind, key string) ([]store.State, error) {
	equals := func(column, parameter, value string) string {
		if value == "" {
			return " AND " + parameter + " = ''"
		}
		return " AND " + column + " = " + parameter
	}
	where := equals("kind", "$2", kind) + equals("key", "$3", key)
	return s.states(selectStates+where+" ORDER BY kind, key", s.tenant, kind, key)
}

func (s *snapshot) StatesByKey(kind string, keys ...string) ([]store.State, error) {
	return s.states(selectStates+" AND kind = $2 AND key = ANY($3::text[])", s.tenant, kind, keys)
}

const selectStates = `SELECT kind, key, "user", session, version, value FROM loam_states WHERE tenant = $1`

func (s *snapshot) states(query string, args ...any) (states []store.State, err error) {
	var st store.State
	var value string
	err = s.each([]any{&st.Kind, &st.Key, &st.Owner.User, &st.Owner.Session, &st.Version, &value}, func() {
		st.Value = json.RawMessage(value)
		states = append(states, st)
	}, query, args...)
	return states, err
}
