package sqlite

import (
	"cmp"
	"errors"
	"strings"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

func commit(s *snapshot, b *store.Batch) (err error) {
	var numbered []*store.Record // the new records, which lose their Seq again if the commit fails
	defer func() {
		if err != nil {
			for _, r := range numbered {
				r.Seq = 0
			}
		}
	}()
	for _, r := range b.Put {
		if r.Seq == 0 {
			numbered = append(numbered, r)
		}
	}
	return s.transact(s.ctx, "BEGIN IMMEDIATE", func() error {
		for _, w := range b.ByShard() {
			if err := s.writeShard(w, b.Forget); err != nil {
				return err
			}
		}
		if err := s.writeUses(b); err != nil {
			return err
		}
		for _, st := range b.States {
			if err := s.writeState(st); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *snapshot) writeShard(w *store.Writes, forget bool) error {
	base, head, err := s.openShard(w.Shard)
	if err != nil {
		return err
	}
	if err := w.Check(s, head); err != nil {
		return err
	}
	place := base + head.Seq
	last := place + int64(w.Len())
	if err := sqlrow.CheckRoom(store.Head{Shard: w.Shard, Position: head}, w.Len()); err != nil {
		return err
	}
	for _, r := range w.Put {
		place++
		if err := s.put(r, place); err != nil {
			return err
		}
	}
	for _, v := range w.Vectors {
		place++
		row := s.Seal(place, base+v.Seq, v.Model, v.Data)
		if err := s.exec("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?, ?)", row...); err != nil {
			return err
		}
	}
	for _, r := range w.Erase {
		place++
		if err := errors.Join( // deleting first makes room for the journal's entry in a full store
			s.exec("DELETE FROM vectors WHERE place = ?", base+r.Seq),
			s.exec("DELETE FROM memories WHERE place = ?", base+r.Seq),
			s.exec("DELETE FROM uses WHERE place = ?", base+r.Seq),
			s.exec("INSERT INTO erasures VALUES (?, ?, ?, ?)", s.Seal(place, r.Seq, r.ID)...),
		); err != nil {
			return err
		}
	}
	if err := s.writeMentions(w, base, forget); err != nil {
		return err
	}
	if forget {
		var hasRecords bool
		err := s.row([]any{&hasRecords}, "SELECT true FROM memories WHERE place BETWEEN ? AND ? LIMIT 1", base, last)
		if err != nil {
			return err
		}
		if !hasRecords {
			return s.deleteShard(base)
		}
	}
	return s.addPosition(last, forget)
}

// openShard returns a shard's base and position, and creates it if it is missing.
func (s *snapshot) openShard(shard store.Shard) (base int64, head store.Position, err error) {
	key := []any{s.tenant, shard.Owner.User, shard.Owner.Session, shard.Scope}
	heads, err := s.heads(nil, selectHeads+" AND s.user = ? AND s.session = ? AND s.scope = ?", key...)
	if err != nil {
		return 0, head, err
	}
	if len(heads) == 1 {
		return s.bases[shard], heads[0].Position, nil
	}
	if err := s.exec("INSERT INTO shards (tenant, user, session, scope) VALUES (?, ?, ?, ?)", key...); err != nil {
		return 0, head, err
	}
	base, err = s.base(shard)
	return base, head, err
}

var (
	placeholders = strings.Repeat("?, ", sqlrow.Count)
	updateRecord = "UPDATE memories SET (" + sqlrow.Columns + ", changed) = (" + placeholders + "?) WHERE place = ?"
	insertRecord = "INSERT INTO memories (" + sqlrow.Columns + ", place, tenant) VALUES (" + placeholders + "?, ?)"
)

// put writes r as the shard's write at place.
func (s *snapshot) put(r *store.Record, place int64) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	args, err := s.Encode(r)
	if err != nil {
		return err
	}
	if r.Seq != 0 {
		base := place &^ sqlrow.SeqMask
		return s.exec(updateRecord, append(args, place, base+r.Seq)...)
	}
	r.Seq = place & sqlrow.SeqMask
	err = s.exec(insertRecord, append(args, place, s.tenant)...)
	if code(err) == codes.SQLITE_CONSTRAINT_UNIQUE {
		return store.ErrStale
	}
	return err
}

func (s *snapshot) writeUses(b *store.Batch) error {
	for _, u := range b.DropUses {
		if err := s.exec("DELETE FROM uses WHERE occasion = ? AND place = (SELECT place FROM memories WHERE tenant = ? AND id = ?)",
			u.Occasion(), s.tenant, u.ID); err != nil {
			return err
		}
	}
	for _, u := range b.Uses {
		if err := s.addUse(u); err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) addUse(u store.Use) error {
	var place int64
	err := s.row([]any{&place}, "SELECT place FROM memories WHERE tenant = ? AND id = ?", s.tenant, u.ID)
	if err != nil || place == 0 {
		return err
	}
	err = s.exec(`INSERT INTO uses VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET (user, agent, session, time, checksum) = (?3, ?4, ?5, ?6, ?7) WHERE time < ?6`,
		s.Seal(place, u.Occasion(), u.Actor.User, u.Actor.Agent, u.Actor.Session, u.Time.UnixMicro())...)
	if err != nil {
		return err
	}
	var changed int64
	if err := s.row([]any{&changed}, "SELECT changes()"); err != nil || changed == 0 {
		return err
	}
	return s.journalUse(place)
}

func (s *snapshot) writeState(st store.State) error {
	const where = " FROM states WHERE tenant = ? AND kind = ? AND key = ?"
	var version int64
	if err := s.row([]any{&version}, "SELECT version"+where, s.tenant, st.Kind, st.Key); err != nil || version != st.Version {
		return cmp.Or(err, store.ErrStale)
	}
	if err := s.writeStateMentions(st); err != nil {
		return err
	}
	if st.Value == nil {
		return s.exec("DELETE"+where, s.tenant, st.Kind, st.Key)
	}
	return s.exec("INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		s.Seal(s.tenant, st.Kind, st.Key, st.Owner.User, st.Owner.Session, store.NewToken(), string(st.Value))...)
}
