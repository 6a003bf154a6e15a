package storeext

import (
	"encoding/json"

	"github.com/loam-memory/loam/store"
)

// A DamageSkipper is a [store.Snapshot] that can tell a damaged row from a sound one, and read
// past it. Until it is told to, a read that meets one fails.
type DamageSkipper interface {
	// SkipDamage makes later reads leave out damaged records. It does the same for
	// damaged state records, except in a read of one key.
	SkipDamage()

	// Skipped returns what has been left out so far, each once.
	Skipped() ([]Damage, error)
}

// A Damage is a row that is no longer what was written. It has a Record or a State.
type Damage struct {
	// Record is what can still be read of a memory. Only its Seq and its Shard can be
	// trusted, which is enough for a [store.Batch] to erase it. Its ID is valid.
	Record *store.Record
	// State is what can still be read of a state record.
	State *store.State
	// Row is the row as it stands, as a JSON object of its columns.
	Row json.RawMessage
}
