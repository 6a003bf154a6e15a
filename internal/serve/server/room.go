package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
)

const (
	// maxExports is how many exports one tenant may have under way.
	maxExports = 2
	// longestWait is how long a request waits for a place.
	longestWait = 30 * time.Second
	// longestTransfer is how long a client may take to send a body, and again to read an answer.
	longestTransfer = time.Minute
)

var errNoPlace = api.NewProblem(http.StatusTooManyRequests, "this node is busy with other requests; try again")

// capacity is all the places of a node, which together bound the memory that requests hold. A request
// holds its places only while the server works on it. While it waits for its client, it has a [spool].
type capacity struct {
	requests *places
	large    *places // for requests that hold more than meter.SmallBytes
	exports  *places
	forms    *places // for long forms, which are read before their sender is admitted
	disk     *spoolDisk
	// transferTime is longestTransfer, except in tests.
	transferTime time.Duration
}

func newCapacity() *capacity {
	return &capacity{
		requests:     newPlaces(64, 32),
		large:        newPlaces(2, 1),
		exports:      newPlaces(4*maxExports, maxExports),
		forms:        newPlaces(8, 2),
		disk:         newSpoolDisk(),
		transferTime: longestTransfer,
	}
}

// A room is the places that one request holds. It is the request's [meter.Meter].
type room struct {
	capacity *capacity
	tenant   string

	mu      sync.Mutex
	entered bool
	large   bool
	hasForm bool
	// formTenant is the tenant in whose share the form counts. It is known before tenant is.
	formTenant string
}

// enter waits for the place that every request needs, unless the request has it already.
func (r *room) enter(ctx context.Context, tenant string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.entered {
		r.tenant = tenant
		r.entered = r.capacity.requests.take(ctx, tenant)
	}
	if !r.entered {
		return errNoPlace
	}
	return nil
}

// enterWithForm waits for a place for a long form, unless the request has one already.
func (r *room) enterWithForm(ctx context.Context, tenant string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.hasForm {
		r.formTenant = tenant
		r.hasForm = r.capacity.forms.take(ctx, tenant)
	}
	if !r.hasForm {
		return errNoPlace
	}
	return nil
}

// TryGrow takes a place for a large request, if one is free.
func (r *room) TryGrow() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entered && !r.large {
		r.large = r.capacity.large.tryTake(r.tenant)
	}
	return r.large
}

// grow waits for a place for a large request. The caller must not be in a transaction.
func (r *room) grow(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entered && !r.large {
		r.large = r.capacity.large.take(ctx, r.tenant)
	}
	if !r.large {
		return errNoPlace
	}
	return nil
}

// run does work. If that is stopped for want of room, run waits for room and does it again,
// so work must not return [meter.ErrBusy] once it has committed anything.
func (r *room) run(ctx context.Context, work func(context.Context) error) error {
	err := work(ctx)
	if !errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err := r.grow(ctx); err != nil {
		return err
	}
	return work(ctx)
}

func (r *room) holdsAny() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entered || r.hasForm
}

// leave gives the places back. It may be called twice.
func (r *room) leave() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.large {
		r.capacity.large.release(r.tenant)
	}
	if r.entered {
		r.capacity.requests.release(r.tenant)
	}
	if r.hasForm {
		r.capacity.forms.release(r.formTenant)
	}
	r.entered = false
	r.large = false
	r.hasForm = false
}
