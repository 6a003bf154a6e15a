package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

// A commit is the state of writing one batch, which may take several attempts.
type commit struct {
	*snapshot
	batch *store.Batch
	// receipt is stored with the batch, so an attempt can tell whether an earlier one,
	// whose answer was lost with its connection, took effect.
	receipt int64
	// unsure says that the last attempt sent its COMMIT and got no answer.
	unsure bool
	// seqs is what the last attempt that reached the server gave the new records.
	seqs map[*store.Record]int64

	queue pgx.Batch
	added [][]any
}

func (d *db) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	c := &commit{batch: b, receipt: store.NewToken()}
	err := d.retry(ctx, func() error {
		tx, err := d.beginWrite(ctx, len(b.Put)+len(b.Erase)+len(b.Vectors))
		if err != nil {
			return err
		}
		defer rollback(ctx, tx)
		c.snapshot = newSnapshot(ctx, tx, tenant)
		c.queue = pgx.Batch{}
		c.added = nil
		return c.attempt()
	})
	switch {
	case sqlState(err) == uniqueViolation:
		return store.ErrStale
	case err != nil && c.unsure:
		return fmt.Errorf("the write may or may not have been stored: %w", err)
	case err != nil:
		return err
	}
	for r, seq := range c.seqs {
		r.Seq = seq
	}
	return nil
}

func (c *commit) attempt() error {
	const keepReceipt = "INSERT INTO loam_receipts (id, format) VALUES ($1, $2) ON CONFLICT DO NOTHING"
	if c.unsure { // this waits for the earlier attempt, if the server is still at it
		tag, err := c.tx.Exec(c.ctx, keepReceipt, c.receipt, len(migrations))
		if err != nil {
			return err
		}
		if tag.RowsAffected() == 0 { // the earlier attempt took effect
			return c.awaitStandbys()
		}
		c.unsure = false
	}
	c.queue.Queue(keepReceipt, c.receipt, len(migrations))
	if c.receipt%4096 == 1 { // now and then, clear away old receipts
		c.queue.Queue(`DELETE FROM loam_receipts
			WHERE id IN (SELECT id FROM loam_receipts WHERE at < now() - interval '1 day' FOR UPDATE SKIP LOCKED)`)
	}
	c.seqs = map[*store.Record]int64{}
	parts := c.batch.ByShard()
	if err := c.lockUsedShards(parts); err != nil {
		return err
	}
	for _, w := range parts {
		if err := c.writeShard(w); err != nil {
			return err
		}
	}
	if err := c.insert(); err != nil {
		return err
	}
	c.writeUses()
	for _, s := range c.batch.States {
		c.writeState(s)
	}
	if err := c.tx.SendBatch(c.ctx, &c.queue).Close(); err != nil {
		return err
	}
	if err := c.dropOutdatedMentions(parts); err != nil {
		return err
	}
	err := commitPromptly(c.ctx, c.tx)
	c.unsure = err != nil
	return err
}

// awaitStandbys returns once an earlier attempt is as durable as the server's settings ask. Giving up on
// its connection cancelled any wait for a synchronous standby, so this commits a later write, which waits too.
func (c *commit) awaitStandbys() error {
	if _, err := c.tx.Exec(c.ctx, "UPDATE loam_receipts SET at = now() WHERE id = $1", c.receipt); err != nil {
		return err
	}
	return commitPromptly(c.ctx, c.tx)
}

const (
	lockShard = selectHeads + `loam_shards s WHERE tenant = $1 AND "user" = $2 AND session = $3 AND scope = $4 FOR UPDATE`
	moveShard = `WITH moved AS (UPDATE loam_shards SET seq = $2, token = $3 WHERE id = $1 RETURNING id)
		INSERT INTO loam_positions SELECT $4, $3, $5 FROM moved`
)

// lock returns a shard's head, which is then this transaction's alone. It creates
// the shard if it is missing.
func (c *commit) lock(s store.Shard) (store.Head, error) {
	key := []any{c.tenant, s.Owner.User, s.Owner.Session, s.Scope}
	for {
		heads, err := c.heads(lockShard, key...)
		if len(heads) == 1 {
			return heads[0], err
		}
		if err == nil {
			_, err = c.tx.Exec(c.ctx, `INSERT INTO loam_shards (tenant, "user", session, scope) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, key...)
		}
		if err != nil {
			return store.Head{}, err
		}
	}
}

var (
	insertedNames = slices.Concat(sqlrow.Names, []string{"place", "tenant"})
	// Each statement takes the columns of a record and two more. In an update, the last is the row's place.
	parameters   = numberedParameters(sqlrow.Count + 2)
	insertRecord = fmt.Sprintf("INSERT INTO loam_memories (%s, place, tenant) VALUES (%s)", sqlrow.Columns, parameters)
	updateRecord = fmt.Sprintf("UPDATE loam_memories SET (%s, changed, place) = (%s) WHERE place = $%d",
		sqlrow.Columns, parameters, sqlrow.Count+2)
)

// numberedParameters returns "$1, $2, …, $n".
func numberedParameters(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint("$", i+1)
	}
	return strings.Join(list, ", ")
}

func (c *commit) writeShard(w *store.Writes) error {
	head, err := c.lock(w.Shard)
	if err != nil {
		return err
	}
	if err := errors.Join(w.Check(c, head.Position), sqlrow.CheckRoom(head, w.Len())); err != nil {
		return err
	}
	base, seq := c.bases[w.Shard], head.Seq
	id := base >> sqlrow.SeqBits
	var mentions sqlrow.MentionRows
	for _, r := range w.Put {
		seq++
		mentions.Add(base+cmp.Or(r.Seq, seq), mention.OfRecord(c.tenant, r))
		row, err := c.Encode(r)
		if err != nil {
			return err
		}
		if r.Seq == 0 {
			c.added = append(c.added, append(row, base+seq, c.tenant))
			c.seqs[r] = seq
		} else {
			c.queue.Queue(updateRecord, append(row, base+seq, base+r.Seq)...)
		}
	}
	if len(mentions.Blocks) > 0 {
		c.queue.Queue(addMentions, mentions.Blocks, mentions.Hashes)
	}
	for _, v := range w.Vectors {
		seq++
		c.queue.Queue("INSERT INTO loam_vectors VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", base+seq, base+v.Seq, v.Model, v.Data)
	}
	var erased []int64
	var erasedIDs []string
	for _, r := range w.Erase {
		erased = append(erased, base+r.Seq)
		erasedIDs = append(erasedIDs, r.ID)
	}
	if len(erased) > 0 {
		c.queue.Queue(`INSERT INTO loam_erasures
			SELECT $1 + number, place & 4294967295, id FROM unnest($2::bigint[], $3::text[]) WITH ORDINALITY e (place, id, number)`,
			base+seq, erased, erasedIDs)
		seq += int64(len(erased))
	}
	if c.batch.Forget {
		c.queue.Queue("DELETE FROM loam_memories WHERE place = ANY($1)", erased)
	}
	if len(w.Erase) > 0 && len(w.Put) == 0 {
		c.queue.Queue(deleteShardIfEmpty, id, base, base+sqlrow.SeqMask)
	}
	c.queue.Queue(moveShard, id, seq, store.NewToken(), base+seq, c.batch.Forget)
	return nil
}

// insert stores the new records: a few with the queue, and many by COPY.
func (c *commit) insert() error {
	const many = 50
	if len(c.added) < many {
		for _, row := range c.added {
			c.queue.Queue(insertRecord, row...)
		}
		return nil
	}
	_, err := c.tx.CopyFrom(c.ctx, pgx.Identifier{"loam_memories"}, insertedNames, pgx.CopyFromRows(c.added))
	return err
}

// writeState deletes the version that was read, and inserts the new one. A version
// that should not be there makes the insert fail, as a duplicate.
func (c *commit) writeState(s store.State) {
	if s.Version != 0 || s.Value == nil {
		c.queue.Queue("DELETE FROM loam_states WHERE tenant = $1 AND kind = $2 AND key = $3 AND $4::bigint IN (version, 0)",
			c.tenant, s.Kind, s.Key, s.Version).
			Exec(func(tag pgconn.CommandTag) error {
				if (tag.RowsAffected() == 1) != (s.Version != 0) {
					return store.ErrStale
				}
				return nil
			})
	}
	if s.Value != nil {
		c.queue.Queue("INSERT INTO loam_states VALUES ($1, $2, $3, $4, $5, $6, $7)",
			c.tenant, s.Kind, s.Key, s.Owner.User, s.Owner.Session, store.NewToken(), string(s.Value))
	}
	if hashes := mention.OfState(c.tenant, s); len(hashes) > 0 {
		c.queue.Queue(addStateMentions, c.tenant, s.Kind, s.Key, hashes)
	}
}
