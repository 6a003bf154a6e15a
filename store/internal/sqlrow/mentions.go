package sqlrow

import (
	"context"
	"iter"
	"slices"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/internal/upgrade"
	"github.com/loam-memory/loam/store"
)

// BlockPlaces is how many neighbouring places make a block, which is named by the first of them.
//
// A mention is stored once for a block, and not for each record. Neighbours mostly have the same
// user and session, so most writes add no row. In return, a search reads whole blocks.
const BlockPlaces = 32

// MentionsFormat is the format whose migration adds the tables of mentions, and must fill them.
const MentionsFormat = 2

// BlockOf returns the block that a place is in.
func BlockOf(place int64) int64 { return place &^ (BlockPlaces - 1) }

// MentionRows collects rows for the table of mentions, as two columns. The zero value is empty.
type MentionRows struct {
	Blocks, Hashes []int64

	block   int64
	inBlock map[int64]bool // the hashes of the latest block
}

// Add adds the hashes of the record at a place.
func (m *MentionRows) Add(place int64, hashes []int64) {
	if len(hashes) == 0 {
		return
	}
	if block := BlockOf(place); block != m.block {
		m.block = block
		m.inBlock = map[int64]bool{}
	}
	for _, hash := range hashes {
		if !m.inBlock[hash] {
			m.inBlock[hash] = true
			m.Blocks = append(m.Blocks, m.block)
			m.Hashes = append(m.Hashes, hash)
		}
	}
}

// OutdatedBlocks returns the blocks whose mentions must be worked out afresh after w, since it
// may take some away. An ordinary write only adds to them.
func OutdatedBlocks(w *store.Writes, base int64) []int64 {
	var blocks []int64
	for _, r := range slices.Concat(w.Put, w.Erase) {
		if r.Seq != 0 {
			blocks = append(blocks, BlockOf(base+r.Seq))
		}
	}
	return Distinct(blocks)
}

// MentionsOf returns the rows for some records of the shard at base, and for the damaged
// ones that the skipper met in reading them.
func MentionsOf(tenant string, base int64, records iter.Seq2[*store.Record, error], skipper storeext.DamageSkipper) (*MentionRows, error) {
	rows := new(MentionRows)
	skipper.SkipDamage()
	for r, err := range records {
		if err != nil {
			return nil, err
		}
		rows.Add(base+r.Seq, mention.OfRecord(tenant, r))
	}
	damage, err := skipper.Skipped()
	for _, d := range damage {
		rows.Add(base+d.Record.Seq, mention.OfDamage(tenant))
	}
	return rows, err
}

// A BlockCount is a block, its tenant, and the number of records in it.
type BlockCount struct {
	Tenant  string
	Block   int64
	Records int
}

// Backfill calls index with all the blocks of a store, a few of one shard at a time, and reports its progress.
// The blocks must be in order.
func Backfill(ctx context.Context, all []BlockCount, index func(tenant string, blocks []int64) error) error {
	const blocksAtOnce = 64
	var done, total int
	for _, b := range all {
		total += b.Records
	}
	var blocks []int64
	for i, b := range all {
		blocks = append(blocks, b.Block)
		done += b.Records
		endsShard := i == len(all)-1 || all[i+1].Block>>SeqBits != b.Block>>SeqBits
		if !endsShard && len(blocks) < blocksAtOnce {
			continue
		}
		if err := index(b.Tenant, blocks); err != nil {
			return err
		}
		blocks = nil
		upgrade.Report(ctx, done, total)
	}
	return nil
}
