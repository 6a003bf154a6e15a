package sqlite

import (
	"context"
	"iter"
	"slices"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

var _ mention.Finder = (*snapshot)(nil)

func (s *snapshot) Mentioning(m mention.Query) iter.Seq2[*store.Record, error] {
	return func(yield func(*store.Record, error) bool) {
		blocks, err := s.blocksMentioning(m)
		if err != nil {
			yield(nil, err)
			return
		}
		s.inBlocks(blocks)(yield)
	}
}

// blocksMentioning returns, in order, the tenant's blocks that have any of the mentions.
func (s *snapshot) blocksMentioning(m mention.Query) ([]int64, error) {
	const (
		hashesAtOnce = 4096
		byHash       = `SELECT n.block FROM json_each(?1) j CROSS JOIN mentions n ON n.hash = j.value
			CROSS JOIN shards s ON s.id = n.block >> 32 AND s.tenant = ?2`
		byUse = `SELECT u.place FROM json_each(?1) j CROSS JOIN uses u INDEXED BY uses_user ON u.user = j.value AND u.user != ''
			CROSS JOIN shards s ON s.id = u.place >> 32 AND s.tenant = ?2`
	)
	var blocks []int64
	collect := func(query, list string) error {
		var place int64
		for err := range s.rows([]any{&place}, query, list, s.tenant) {
			if err != nil {
				return err
			}
			blocks = append(blocks, sqlrow.BlockOf(place))
		}
		return s.ctx.Err()
	}
	for hashes := range slices.Chunk(mention.Sought(s.tenant, m), hashesAtOnce) {
		if err := collect(byHash, jsonArray(hashes)); err != nil {
			return nil, err
		}
	}
	if len(m.Users) > 0 {
		if err := collect(byUse, jsonArray(m.Users)); err != nil {
			return nil, err
		}
	}
	return sqlrow.Distinct(blocks), nil
}

// inBlocks yields the records of some blocks, in order.
func (s *snapshot) inBlocks(blocks []int64) iter.Seq2[*store.Record, error] {
	const from = "FROM memories m WHERE m.place >= ? AND m.place < ? ORDER BY m.place"
	query := selectRecords + from
	return func(yield func(*store.Record, error) bool) {
		for _, block := range blocks {
			for r, err := range s.records(query, block, block+sqlrow.BlockPlaces) {
				if !yield(r, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *snapshot) StatesMentioning(users, ids []string) ([]store.State, error) {
	const query = `SELECT kind, key, user, session, version, value, checksum FROM states WHERE rowid IN (
		SELECT s.rowid FROM json_each(?2) j
		CROSS JOIN states s INDEXED BY states_user ON s.user = j.value AND s.user != '' AND s.tenant = ?1
		UNION ALL
		SELECT s.rowid FROM json_each(?3) j
		CROSS JOIN state_mentions n INDEXED BY state_mentions_hash ON n.hash = j.value AND n.tenant = ?1
		CROSS JOIN states s ON s.tenant = n.tenant AND s.kind = n.kind AND s.key = n.key)`
	hashes := mention.Sought(s.tenant, mention.Query{Users: users, IDs: ids})
	return s.states(query, []any{s.tenant, jsonArray(users), jsonArray(hashes)}, true)
}

// writeMentions brings the mentions of the shard at base up to date, once w has been written.
func (s *snapshot) writeMentions(w *store.Writes, base int64, forget bool) error {
	if forget {
		return s.rewriteMentions(sqlrow.OutdatedBlocks(w, base))
	}
	var rows sqlrow.MentionRows
	for _, r := range w.Put {
		rows.Add(base+r.Seq, mention.OfRecord(s.tenant, r))
	}
	return s.addMentions(&rows)
}

// rewriteMentions works out the mentions of some blocks of one shard from their records.
func (s *snapshot) rewriteMentions(blocks []int64) error {
	if len(blocks) == 0 {
		return nil
	}
	reader := newSnapshot(s.ctx, s.conn, s.tenant) // it alone skips damage
	rows, err := sqlrow.MentionsOf(s.tenant, blocks[0]&^sqlrow.SeqMask, reader.inBlocks(blocks), reader)
	if err != nil {
		return err
	}
	if err := s.exec("DELETE FROM mentions WHERE block IN (SELECT value FROM json_each(?))", jsonArray(blocks)); err != nil {
		return err
	}
	return s.addMentions(rows)
}

func (s *snapshot) addMentions(rows *sqlrow.MentionRows) error {
	for i, block := range rows.Blocks {
		if err := s.exec("INSERT OR IGNORE INTO mentions VALUES (?, ?)", block, rows.Hashes[i]); err != nil {
			return err
		}
	}
	return nil
}

// writeStateMentions replaces the mentions of a state record.
func (s *snapshot) writeStateMentions(st store.State) error {
	if st.Version != 0 {
		if err := s.exec("DELETE FROM state_mentions WHERE tenant = ? AND kind = ? AND key = ?", s.tenant, st.Kind, st.Key); err != nil {
			return err
		}
	}
	for _, hash := range mention.OfState(s.tenant, st) {
		if err := s.exec("INSERT OR IGNORE INTO state_mentions VALUES (?, ?, ?, ?)", s.tenant, st.Kind, st.Key, hash); err != nil {
			return err
		}
	}
	return nil
}

// backfillMentions fills the tables of mentions for a store that was written without them.
func backfillMentions(ctx context.Context, c *conn) error {
	var all []sqlrow.BlockCount
	var b sqlrow.BlockCount
	for err := range c.rows([]any{&b.Tenant, &b.Block, &b.Records}, `SELECT s.tenant, block, records
		FROM (SELECT place - place % ? AS block, count(*) AS records FROM memories GROUP BY 1)
		CROSS JOIN shards s ON s.id = block >> 32 ORDER BY block`, sqlrow.BlockPlaces) {
		if err != nil {
			return err
		}
		all = append(all, b)
	}
	err := sqlrow.Backfill(ctx, all, func(tenant string, blocks []int64) error {
		return newSnapshot(ctx, c, tenant).rewriteMentions(blocks)
	})
	if err != nil {
		return err
	}
	var tenant string
	var st store.State
	for err := range c.rows([]any{&tenant, &st.Kind, &st.Key, (*[]byte)(&st.Value)}, "SELECT tenant, kind, key, value FROM states") {
		if err == nil {
			err = newSnapshot(ctx, c, tenant).writeStateMentions(st)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
