package postgres

import (
	"maps"
	"slices"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

// lockUsedShards locks the shards of the memories that the batch uses, so that the positions of a shard's uses have
// no gaps. It locks the written shards among them, because all locks must be taken in one order.
func (c *commit) lockUsedShards(parts []*store.Writes) error {
	if len(c.batch.Uses) == 0 {
		return nil
	}
	ids := make([]string, len(c.batch.Uses))
	for i, u := range c.batch.Uses {
		ids[i] = u.ID
	}
	used, err := c.heads(selectHeads+`(
			SELECT DISTINCT (place >> 32)::integer AS shard
			FROM unnest($2::text[]) v, LATERAL (SELECT place FROM loam_memories WHERE tenant = $1 AND id = v OFFSET 0) m
		) u, LATERAL (SELECT * FROM loam_shards WHERE id = u.shard OFFSET 0) s`, c.tenant, sqlrow.Distinct(ids))
	if err != nil {
		return err
	}
	isWritten := map[store.Shard]bool{}
	for _, head := range used {
		isWritten[head.Shard] = false
	}
	for _, w := range parts {
		isWritten[w.Shard] = true
	}
	for _, shard := range slices.SortedFunc(maps.Keys(isWritten), store.Shard.Compare) {
		if isWritten[shard] {
			_, err = c.lock(shard)
		} else { // if it has been deleted meanwhile, it must not be made again
			_, err = c.heads(lockShard, c.tenant, shard.Owner.User, shard.Owner.Session, shard.Scope)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addUse adds or renews a use, and if that changed anything, moves on the uses of its shard. It ignores a
// memory outside the shards whose bases are $8: one that was not yet there when they were locked.
const addUse = `WITH changed AS (
		INSERT INTO loam_uses SELECT place, $3, $4, $5, $6, $7 FROM loam_memories
		WHERE tenant = $1 AND id = $2 AND place - (place & 4294967295) = ANY($8::bigint[])
		ON CONFLICT (place, occasion) DO UPDATE SET time = excluded.time WHERE loam_uses.time < excluded.time
		RETURNING place - (place & 4294967295) AS base, place & 4294967295 AS seq)
	INSERT INTO loam_use_positions
	SELECT 1 + coalesce(
		(SELECT place FROM loam_use_positions WHERE place BETWEEN base AND base + 4294967295 ORDER BY place DESC LIMIT 1),
		base), $9, seq
	FROM changed`

func (c *commit) writeUses() {
	for _, u := range c.batch.DropUses {
		c.queue.Queue(`DELETE FROM loam_uses
			WHERE occasion = $3 AND place = (SELECT place FROM loam_memories WHERE tenant = $1 AND id = $2)`,
			c.tenant, u.ID, u.Occasion())
	}
	locked := slices.Collect(maps.Values(c.bases))
	for _, u := range c.batch.Uses {
		c.queue.Queue(addUse,
			c.tenant, u.ID, u.Occasion(), u.Actor.User, u.Actor.Agent, u.Actor.Session, u.Time.UnixMicro(), locked, store.NewToken())
	}
}
