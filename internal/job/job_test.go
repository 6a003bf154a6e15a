package job_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

var acme = job.Key{Tenant: "acme"}

// A world has a fake clock, and notes the second at which each pass starts.
type world struct {
	*testing.T
	store  store.Store
	runner *job.Runner
	start  time.Time

	mu     sync.Mutex
	passes []int
}

func inWorld(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, store: inmem.New(), start: time.Now()}
		w.runner = job.NewRunner(&job.Health{Store: w.store, Now: time.Now}, slog.New(slog.DiscardHandler))
		defer w.runner.Close()
		test(w)
	})
}

// pass notes a pass, and returns how many there have been.
func (w *world) pass() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.passes = append(w.passes, int(time.Since(w.start).Seconds()))
	return len(w.passes)
}

func (w *world) wantPasses(seconds ...int) {
	w.Helper()
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.passes, seconds) {
		w.Errorf("passes at %v, want %v", w.passes, seconds)
	}
}

func (w *world) wantFailure(want string) {
	w.Helper()
	synctest.Wait()
	err := w.store.View(w.Context(), acme.Tenant, func(snap store.Snapshot) error {
		failures, err := job.Failures(snap)
		if got := failures["test"].Error; got != want {
			w.Errorf("the failure is %q, want %q", got, want)
		}
		return err
	})
	if err != nil {
		w.Fatal(err)
	}
}

func TestAWokenJobRunsUntilItHasNoMoreWork(t *testing.T) {
	inWorld(t, func(w *world) {
		steps := []job.Next{{More: true}, {More: true, After: 5 * time.Second}, {}}
		queue := w.runner.Add(job.Job{Name: "test", Pass: func(context.Context, job.Key) (job.Next, error) {
			return steps[w.pass()-1], nil
		}})
		<-queue.Wake(acme)
		w.wantPasses(0, 0)
		time.Sleep(time.Hour)
		w.wantPasses(0, 0, 5)
	})
}

func TestAFailingJobBacksOffAndIsReportedUntilItSucceeds(t *testing.T) {
	inWorld(t, func(w *world) {
		queue := w.runner.Add(job.Job{Name: "test", Poll: time.Minute, Pass: func(context.Context, job.Key) (job.Next, error) {
			if w.pass() <= 3 {
				return job.Next{}, errors.New("the model is down")
			}
			return job.Next{}, nil
		}})
		queue.Watch(acme)
		time.Sleep(61 * time.Second)
		w.wantFailure("the model is down")
		time.Sleep(70 * time.Second)
		w.wantPasses(60, 61, 63, 67, 127)
		w.wantFailure("")
	})
}

func TestABusyKeyDoesNotStarveAnother(t *testing.T) {
	inWorld(t, func(w *world) {
		queue := w.runner.Add(job.Job{Name: "test", Pass: func(_ context.Context, key job.Key) (job.Next, error) {
			if key == acme {
				time.Sleep(2 * time.Second)
				return job.Next{More: true}, nil
			}
			w.pass()
			return job.Next{}, nil
		}})
		queue.Wake(acme)
		time.Sleep(time.Second)
		<-queue.Wake(job.Key{Tenant: "globex"})
		w.wantPasses(2)
	})
}

func TestALeaseHoldsWhileItIsRenewedAndThenRunsOut(t *testing.T) {
	inWorld(t, func(w *world) {
		record := job.LeaseRecord{Store: w.store, Now: time.Now, Tenant: acme.Tenant, Kind: state.EmbeddingLease, Key: "shard"}
		wantHolders := func(want int) {
			err := record.Update(w.Context(), func(_ store.Snapshot, leases job.Leases, _ *store.Batch) error {
				if len(leases) != want {
					w.Errorf("%d holders after %s, want %d", len(leases), time.Since(w.start), want)
				}
				return nil
			})
			if err != nil {
				w.Fatal(err)
			}
		}
		stop := record.KeepAlive(w.Context(), "holder", nil)
		time.Sleep(5 * time.Minute)
		stop()
		wantHolders(1)
		time.Sleep(job.LeaseLife)
		wantHolders(0)
	})
}
