package postgres

import (
	"context"
	"iter"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

var _ mention.Finder = (*snapshot)(nil)

const (
	addMentions      = "INSERT INTO loam_mentions (block, hash) SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING"
	addStateMentions = "INSERT INTO loam_state_mentions SELECT $1, $2, $3, unnest($4::bigint[])"
)

func (s *snapshot) Mentioning(m mention.Query) iter.Seq2[*store.Record, error] {
	const query = `SELECT found.place FROM (
			SELECT n.block AS place FROM unnest($2::bigint[]) v, LATERAL (SELECT block FROM loam_mentions WHERE hash = v OFFSET 0) n
			UNION
			SELECT u.place FROM unnest($3::text[]) v, LATERAL (SELECT place FROM loam_uses WHERE "user" = v AND "user" != '' OFFSET 0) u
		) found, LATERAL (SELECT tenant FROM loam_shards WHERE id = (found.place >> 32)::integer OFFSET 0) s
		WHERE s.tenant = $1`
	return func(yield func(*store.Record, error) bool) {
		var blocks []int64
		var place int64
		err := s.each([]any{&place}, func() { blocks = append(blocks, sqlrow.BlockOf(place)) },
			query, s.tenant, mention.Sought(s.tenant, m), m.Users)
		if err != nil {
			yield(nil, err)
			return
		}
		s.inBlocks(sqlrow.Distinct(blocks))(yield)
	}
}

// inBlocks yields the records of some blocks, which must be in order. Like Changes, it reads in pages.
func (s *snapshot) inBlocks(blocks []int64) iter.Seq2[*store.Record, error] {
	const (
		blocksInPage = 8
		from         = `unnest($1::bigint[]) b,
			LATERAL (SELECT * FROM loam_memories WHERE place >= greatest(b, $2) AND place < b + $3 OFFSET 0) m ORDER BY m.place`
	)
	return func(yield func(*store.Record, error) bool) {
		for page := range slices.Chunk(blocks, blocksInPage) {
			var read rowsRead
			for more := true; more; more = read.endedEarly {
				var err error
				read, err = s.read(admitPage(), selectRecords+from, page, read.lastPlace+1, sqlrow.BlockPlaces)
				if err != nil {
					yield(nil, err)
					return
				}
				for _, r := range read.records {
					if !yield(r, nil) {
						return
					}
				}
			}
		}
	}
}

func (s *snapshot) StatesMentioning(users, ids []string) ([]store.State, error) {
	const query = `SELECT s.* FROM unnest($2::text[]) v, LATERAL (` + selectStates + ` AND "user" = v AND "user" != '' OFFSET 0) s
		UNION
		SELECT s.* FROM unnest($3::bigint[]) v,
			LATERAL (SELECT kind, key FROM loam_state_mentions WHERE hash = v OFFSET 0) n,
			LATERAL (` + selectStates + ` AND kind = n.kind AND key = n.key OFFSET 0) s`
	return s.states(query, s.tenant, users, mention.Sought(s.tenant, mention.Query{Users: users, IDs: ids}))
}

// rewriteMentions works out the mentions of some blocks of one shard from their records.
func (s *snapshot) rewriteMentions(blocks []int64) error {
	if len(blocks) == 0 {
		return nil
	}
	reader := newSnapshot(s.ctx, s.tx, s.tenant) // it alone skips damage
	rows, err := sqlrow.MentionsOf(s.tenant, blocks[0]&^sqlrow.SeqMask, reader.inBlocks(blocks), reader)
	if err != nil {
		return err
	}
	var queue pgx.Batch
	queue.Queue("DELETE FROM loam_mentions WHERE block = ANY($1)", blocks)
	queue.Queue(addMentions, rows.Blocks, rows.Hashes)
	return s.tx.SendBatch(s.ctx, &queue).Close()
}

// dropOutdatedMentions takes away the mentions that an erasure has left with no record. The queue must have been sent.
func (c *commit) dropOutdatedMentions(parts []*store.Writes) error {
	if !c.batch.Forget {
		return nil
	}
	for _, w := range parts {
		if err := c.rewriteMentions(sqlrow.OutdatedBlocks(w, c.bases[w.Shard])); err != nil {
			return err
		}
	}
	return nil
}

// backfillMentions fills the tables of mentions for a store that was written without them.
func backfillMentions(ctx context.Context, tx pgx.Tx) error {
	rows, _ := tx.Query(ctx, `SELECT s.tenant, block, records
		FROM (SELECT place - place % $1 AS block, count(*) AS records FROM loam_memories GROUP BY 1) b
		JOIN loam_shards s ON s.id = block >> 32 ORDER BY block`, sqlrow.BlockPlaces) // rows carries the error
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[sqlrow.BlockCount])
	if err != nil {
		return err
	}
	var queue pgx.Batch
	var tenant, kind, key, value string
	rows, _ = tx.Query(ctx, "SELECT tenant, kind, key, value FROM loam_states")
	_, err = pgx.ForEachRow(rows, []any{&tenant, &kind, &key, &value}, func() error {
		if hashes := mention.OfState(tenant, store.State{Value: []byte(value)}); len(hashes) > 0 {
			queue.Queue(addStateMentions, tenant, kind, key, hashes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := tx.SendBatch(ctx, &queue).Close(); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, byIndex); err != nil {
		return err
	}
	return sqlrow.Backfill(ctx, all, func(tenant string, blocks []int64) error {
		return newSnapshot(ctx, tx, tenant).rewriteMentions(blocks)
	})
}
