package conversation

import (
	"context"
	"errors"
	"time"

	"github.com/loam-memory/loam/memory"
)

type identity struct{ tenant, user, session string }

// A job is the goroutine that sees to one conversation's backlog, while it has one.
type job struct {
	passed chan struct{} // closed after the next pass; shared.mu guards the field
	wake   chan struct{}
}

// schedule has a pass made over the caller's backlog, and returns a channel that is closed after it, or nil
// if there can be none.
func (m *Memory) schedule(caller memory.Caller) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.life.Err() != nil || m.opts.Summariser == nil {
		return nil
	}
	id := identity{caller.Tenant, caller.User, caller.Session}
	j := m.jobs[id]
	if j == nil {
		j = &job{passed: make(chan struct{}), wake: make(chan struct{}, 1)}
		m.jobs[id] = j
		m.running.Go(func() {
			m.run(j, id, memory.Caller{Tenant: id.tenant, User: id.user, Session: id.session, Agent: caller.Agent, Role: memory.Writer})
		})
	}
	select {
	case j.wake <- struct{}{}:
	default:
	}
	return j.passed
}

// run makes a pass whenever j is woken or the summariser is due, until there is no backlog.
func (m *Memory) run(j *job, id identity, caller memory.Caller) {
	var timer <-chan time.Time
	for {
		select {
		case <-j.wake:
		case <-timer:
		case <-m.life.Done():
			return
		}
		m.mu.Lock()
		passed := j.passed
		j.passed = make(chan struct{})
		m.mu.Unlock()

		wait, more := m.pass(caller)
		close(passed)

		m.mu.Lock()
		if !more && len(j.wake) == 0 {
			delete(m.jobs, id)
			m.mu.Unlock()
			return
		}
		m.mu.Unlock()
		timer = time.After(wait)
	}
}

// pass folds all of the backlog that is due. Its results are those of the last fold.
func (m *Memory) pass(caller memory.Caller) (wait time.Duration, more bool) {
	for more = true; more && wait == 0; {
		select {
		case m.slots <- struct{}{}:
		case <-m.life.Done():
			return 0, false
		}
		var err error
		wait, more, err = m.fold(caller)
		<-m.slots
		if err != nil && m.life.Err() == nil && !errors.Is(err, memory.ErrClosed) {
			m.inside.Logger().Warn("cannot update a summary, and will try again", "error", err)
			return m.opts.RecoveryInterval, true
		}
	}
	return wait, more
}

// Flush returns once the summary is up to date, or can come no further for now: the
// summariser has failed, or another process is calling it. A short-lived program calls it
// before [Memory.Close].
func (m *Memory) Flush(ctx context.Context, caller memory.Caller) (Status, error) {
	s, err := m.Health(ctx, caller)
	if err != nil || s.Backlog == 0 {
		return s, err
	}
	passed := m.schedule(caller)
	if passed == nil {
		return s, nil
	}
	select {
	case <-passed:
	case <-m.life.Done():
	case <-ctx.Done():
	}
	return m.Health(ctx, caller)
}
