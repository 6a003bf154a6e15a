package replica

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Page is some of what a shard has to tell.
type Page struct {
	Copies []Copy
	Next   Cursor
	More   bool
	// Restarted says that the shard does not know the cursor, as after a restore from a backup, and so has started again.
	Restarted bool
}

// Changes returns the copies of a shard's memories that were written, used or erased after a cursor, about mostBytes of them.
// It checks that the caller may read the shard, and conceals what the caller may not know of. Working memories never travel.
//
// It cannot tell of an erasure that emptied the shard, which deletes the shard, nor of one made by the first release.
// So when a page is Restarted, when a transport starts from the zero Cursor, or when a shard is no longer among
// [Shards], the transport must [Lookup] the ids that it holds of that shard.
func Changes(c *core.Call, shard store.Shard, after Cursor, mostBytes int) (Page, error) {
	if !c.MayRead(shard) {
		return Page{}, memory.Errorf(memory.ErrForbidden, "the caller may not read those memories of scope %s", shard.Scope)
	}
	if !travels(shard) {
		return Page{}, nil
	}
	var page Page
	err := c.View(func(snap store.Snapshot) error {
		journal, err := journalOf(snap)
		if err != nil {
			return err
		}
		reader := &pageReader{call: c, snap: snap, journal: journal, shard: shard, room: max(mostBytes, 1), taken: map[int64]bool{}}
		page, err = reader.read(after)
		return err
	})
	return page, err
}

// Shards returns the cursor at the end of each shard that the caller may read and that passes. It takes no time per memory.
func Shards(c *core.Call, passes func(store.Shard) bool) (map[store.Shard]Cursor, error) {
	ends := map[store.Shard]Cursor{}
	err := c.View(func(snap store.Snapshot) error {
		journal, err := journalOf(snap)
		if err != nil {
			return err
		}
		heads, err := snap.Heads(c.Owners(), nil)
		if err != nil {
			return err
		}
		for _, head := range heads {
			if !travels(head.Shard) || !c.MayRead(head.Shard) || !passes(head.Shard) {
				continue
			}
			if ends[head.Shard], err = endOf(journal, head); err != nil {
				return err
			}
		}
		return nil
	})
	return ends, err
}

// travels reports whether a shard is synced. Those of a session hold its working memories.
func travels(shard store.Shard) bool { return shard.Owner.Session == "" }

func journalOf(snap store.Snapshot) (store.Journal, error) {
	journal, ok := snap.(store.Journal)
	if !ok {
		return nil, core.Invalid("this store cannot sync, because its driver does not implement store.Journal; " +
			"export the memories, and import them into SQLite or PostgreSQL")
	}
	return journal, nil
}

// endOf returns the cursor of a peer that has heard all of a shard.
func endOf(journal store.Journal, head store.Head) (Cursor, error) {
	uses, err := journal.UsePosition(head.Shard)
	return Cursor{writes: upTo(head.Position), uses: upTo(uses)}, err
}

// A pageReader fills one page from one snapshot.
type pageReader struct {
	call    *core.Call
	snap    store.Snapshot
	journal store.Journal
	shard   store.Shard

	copies []Copy
	room   int            // the bytes that are left
	taken  map[int64]bool // the Seq of each record in copies
}

func (p *pageReader) read(after Cursor) (Page, error) {
	known, err := p.journal.HasBeenAt(p.shard, after.writes.end, after.uses.end)
	if err != nil {
		return Page{}, err
	}
	if !known {
		after = Cursor{}
	}
	heads, err := p.snap.Heads([]memory.Owner{p.shard.Owner}, []string{p.shard.Scope})
	if err != nil || len(heads) == 0 {
		return Page{Restarted: !known}, err
	}
	end, err := endOf(p.journal, heads[0])
	if err != nil {
		return Page{}, err
	}
	if after == (Cursor{}) { // every record is still to be told, and will bring its uses with it
		after.uses = end.uses
	}
	next := end
	if next.writes.told, err = p.follow(p.writes, after.writes.told, end.writes.told); err != nil {
		return Page{}, err
	}
	if next.uses.told, err = p.follow(p.uses, after.uses.told, end.uses.told); err != nil {
		return Page{}, err
	}
	return Page{Copies: p.copies, Next: next, More: next != end, Restarted: !known}, nil
}

// An entryLister lists in order the entries at the positions numbered from first to last.
type entryLister func(first, last int64) ([]store.JournalEntry, error)

func (p *pageReader) writes(first, last int64) ([]store.JournalEntry, error) {
	written, err := p.journal.Written(p.shard, first, last)
	if err != nil {
		return nil, err
	}
	erased, err := p.journal.Erased(p.shard, first, last)
	entries := slices.Concat(written, erased)
	slices.SortFunc(entries, func(a, b store.JournalEntry) int { return cmp.Compare(a.At, b.At) })
	return entries, err
}

func (p *pageReader) uses(first, last int64) ([]store.JournalEntry, error) {
	return p.journal.Used(p.shard, first, last)
}

// follow adds the entries after the position numbered told, until the page is full or it comes to end.
// It returns the number of the position that it reached.
func (p *pageReader) follow(list entryLister, told, end int64) (int64, error) {
	const firstSpan = 1024
	span := int64(firstSpan)
	for told < end && p.room > 0 {
		last := min(told+span, end)
		entries, err := list(told+1, last)
		if err != nil {
			return 0, err
		}
		for batch := range slices.Chunk(entries, core.RecordsPerRead) {
			copies, err := p.copiesOf(batch)
			if err != nil {
				return 0, err
			}
			for _, entry := range batch {
				if p.room <= 0 {
					return entry.At - 1, nil
				}
				p.add(entry.Seq, copies)
			}
		}
		told = last
		span *= 2 // so that a long run of vectors, which have no entries, takes few steps
	}
	return min(told, end), nil
}

// add puts the copy of the record at seq in the page, if there is one and it is not there yet.
func (p *pageReader) add(seq int64, copies map[int64]Copy) {
	one, found := copies[seq]
	if !found || p.taken[seq] {
		return
	}
	p.taken[seq] = true
	p.copies = append(p.copies, one)
	p.room -= bytesOf(one)
}

// copiesOf returns the copies that some entries stand for, by Seq.
func (p *pageReader) copiesOf(entries []store.JournalEntry) (map[int64]Copy, error) {
	var seqs []int64
	var erasedIDs []string
	seqOf := map[string]int64{}
	for _, entry := range entries {
		switch {
		case entry.ID != "":
			erasedIDs = append(erasedIDs, entry.ID)
			seqOf[entry.ID] = entry.Seq
		case !p.taken[entry.Seq]:
			seqs = append(seqs, entry.Seq)
		}
	}
	// Only an id with a tombstone is told as erased. A repair also takes a damaged memory out of its shard,
	// and the sound copies that peers have of that one must stay.
	erased, err := lookUp(p.call, p.snap, erasedIDs)
	if err != nil {
		return nil, err
	}
	copies := map[int64]Copy{}
	for _, one := range erased {
		if one.Erased {
			copies[seqOf[one.ID]] = one
		}
	}
	records, err := p.snap.BySeq(p.shard, seqs...)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		seqOf[r.ID] = r.Seq
	}
	live, err := outgoingCopies(p.call, p.snap, records)
	for _, one := range live {
		copies[seqOf[one.ID]] = one
	}
	return copies, err
}

// bytesOf estimates the size of a copy as JSON.
func bytesOf(one Copy) int {
	const fixedBytes = 96 // the names of an entry's or a use's fields, and its time
	actorBytes := func(a memory.Actor) int { return len(a.User) + len(a.Agent) + len(a.Session) }
	size := meter.Size(&one.Memory)
	for _, entry := range one.Audit {
		size += fixedBytes + actorBytes(entry.Actor) + len(entry.Reason) + len(entry.Ref) + len(entry.Change)
	}
	for _, use := range one.Uses {
		size += fixedBytes + actorBytes(use.Actor)
	}
	return size
}
