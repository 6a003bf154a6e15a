package loam_test

import (
	"errors"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (w world) upkeep() map[string]loam.JobStatus {
	w.Helper()
	return byName(must(w.Upkeep(w.Context(), memory.Caller{Tenant: w.who.Tenant}, loam.UpkeepOptions{})).Jobs)
}

func byName(jobs []loam.JobStatus) map[string]loam.JobStatus {
	named := map[string]loam.JobStatus{}
	for _, j := range jobs {
		named[j.Name] = j
	}
	return named
}

func TestAFailingJobIsReportedByEveryProcessUntilItSucceeds(t *testing.T) {
	t.Parallel()
	model := &toy{err: errors.New("the model is down")}
	w := onSQLite(t, loam.Options{Embedder: model, EmbedOnDemand: true})
	w.note("Releases are weekly", "Invoices are monthly")
	w.equal(w.upkeep()["embedding"], loam.JobStatus{Name: "embedding", Backlog: 2, Error: "the model is down"})

	other := w.another(loam.Options{})
	failing := loam.JobStatus{Name: "embedding", Error: "the model is down", FailingSince: w.Now()}
	w.equal(byName(must(other.Stats(w.Context(), ana)).Jobs)["embedding"], failing)
	w.equal(byName(must(other.Check(w.Context(), ana)).Jobs)["embedding"], failing)
	reader := memory.Caller{Tenant: "acme", Role: memory.Reader}
	w.equal(byName(must(w.Stats(w.Context(), reader)).Jobs)["embedding"], loam.JobStatus{Name: "embedding", Backlog: 2})

	model.set(func() { model.err = nil })
	w.equal(w.upkeep()["embedding"], loam.JobStatus{Name: "embedding", Done: 2})
	w.equal(byName(must(other.Stats(w.Context(), ana)).Jobs)["embedding"], loam.JobStatus{})
}
