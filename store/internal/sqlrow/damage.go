package sqlrow

import (
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Skips is the part of a [storeext.DamageSkipper] that is the same in every driver.
type Skips struct {
	on     bool
	places map[int64]bool
	rows   [][]any // as Decode takes them, and not yet described
	damage []storeext.Damage
}

// SkipDamage implements [storeext.DamageSkipper].
func (s *Skips) SkipDamage() {
	if !s.on {
		s.on, s.places = true, map[int64]bool{}
	}
}

// SkipRecord notes a row that Decode refused, and reports whether the read may go on without it.
func (s *Skips) SkipRecord(row []any) bool {
	if place := placeOf(row); s.on && !s.places[place] {
		s.places[place] = true
		s.rows = append(s.rows, slices.Clone(row))
	}
	return s.on
}

// SkipState notes a damaged state record, and reports whether the read may go on without it.
func (s *Skips) SkipState(state store.State) bool {
	noted := slices.ContainsFunc(s.damage, func(d storeext.Damage) bool {
		return d.State != nil && d.State.Kind == state.Kind && d.State.Key == state.Key
	})
	if s.on && !noted {
		names := []string{"kind", "key", "user", "session", "value"}
		values := []any{state.Kind, state.Key, state.Owner.User, state.Owner.Session, string(state.Value)}
		s.damage = append(s.damage, storeext.Damage{State: &state, Row: rowJSON(names, values)})
	}
	return s.on
}

// Describe returns what has been skipped. A record's shard is looked up by its id, since
// the row's own account of its scope and owner may be what is damaged.
func (s *Skips) Describe(shardOf func(id int64) (store.Shard, error)) ([]storeext.Damage, error) {
	for ; len(s.rows) > 0; s.rows = s.rows[1:] {
		row := s.rows[0]
		shard, err := shardOf(placeOf(row) >> SeqBits)
		if err != nil {
			return nil, err
		}
		s.damage = append(s.damage, storeext.Damage{Record: salvage(row, shard), Row: rowJSON(Names, row)})
	}
	return slices.Clip(s.damage), nil
}

func placeOf(row []any) int64 { return asInteger(row[Count]) }

// salvage returns what can be read of a damaged row, made to belong to its true shard.
func salvage(row []any, shard store.Shard) *store.Record {
	r, _ := new(Codec).decode(row)
	if !memory.ValidID(r.ID) {
		r.ID = fmt.Sprintf("%012x", placeOf(row)&(1<<48-1))
	}
	r.Scope = shard.Scope
	r.Private = shard.Owner.User != ""
	if shard.Owner != (memory.Owner{}) {
		r.User = shard.Owner.User
	}
	if shard.Owner.Session != "" {
		r.Kind, r.Session = memory.Working, shard.Owner.Session
	} else if r.Kind == memory.Working {
		r.Kind = memory.Fact
	}
	return r
}

// rowJSON returns a row as a JSON object, and loses no byte: text that is no longer UTF-8 becomes {"base64": …}.
func rowJSON(names []string, values []any) json.RawMessage {
	columns := map[string]any{}
	for i, name := range names {
		columns[name] = values[i]
		if text, ok := values[i].(string); ok && !utf8.ValidString(text) {
			columns[name] = map[string][]byte{"base64": []byte(text)}
		}
	}
	data, _ := json.Marshal(columns) // text, integers and booleans cannot fail
	return data
}
