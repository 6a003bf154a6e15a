package job

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// maxErrorBytes is how much of an error is kept.
const maxErrorBytes = 500

// A Failure is a job's last error, and when it first gave that error.
type Failure struct {
	Error string    `json:"error"`
	Since time.Time `json:"since"`
}

// Health keeps each job's last error in the store, so that any process can report it.
type Health struct {
	Store store.Store
	Now   func() time.Time
}

// Record stores the outcome of a tenant's job, and writes only if that has changed. Work that
// belongs to no tenant is not recorded. Record has no error of its own: if the store cannot be
// written, its next reader hears of that.
func (h *Health) Record(ctx context.Context, tenant, name string, outcome error) {
	if tenant == "" {
		return
	}
	var record store.State
	err := h.Store.View(ctx, tenant, func(snap store.Snapshot) (err error) {
		record, err = state.JobFailure.Get(snap, name)
		return err
	})
	if err != nil {
		return
	}
	var last Failure
	_ = json.Unmarshal(record.Value, &last) // a missing record is no failure
	message := ""
	if outcome != nil {
		message = outcome.Error()
		message = strings.ToValidUTF8(message[:min(len(message), maxErrorBytes)], "")
	}
	if message == last.Error {
		return
	}
	record.Value = nil
	if outcome != nil {
		record.Value, _ = json.Marshal(Failure{Error: message, Since: h.Now()}) // the clock's time cannot fail
	}
	_ = h.Store.Commit(ctx, tenant, &store.Batch{States: []store.State{record}})
}

// Failures returns the last error of each of a tenant's failing jobs, by name.
func Failures(snap store.Snapshot) (map[string]Failure, error) {
	records, err := state.JobFailure.All(snap)
	failures := make(map[string]Failure, len(records))
	for _, record := range records {
		var f Failure
		if json.Unmarshal(record.Value, &f) == nil {
			failures[record.Key] = f
		}
	}
	return failures, err
}
