package conversation

import (
	"context"
	"time"

	"github.com/loam-memory/loam/memory"
)

// Health says how a conversation's summary is doing. Each change publishes
// [memory.EventHealthChanged].
type Health string

// The states of health.
const (
	Healthy    Health = "healthy"
	Retry      Health = "retry"      // the summariser has failed, and is tried again soon
	Degraded   Health = "degraded"   // it has failed three times in a row, so the last good summary is served
	Recovering Health = "recovering" // it is working through the backlog after being degraded
)

// Status is where a conversation stands.
type Status struct {
	Health Health `json:"health"`
	// Turns counts the turns added and not taken back, even if they have since been erased.
	Turns int `json:"turns"`
	// Backlog counts the turns that are waiting for the summariser. Dropped counts those that were left
	// out of the summary.
	Backlog int `json:"backlog"`
	Dropped int `json:"dropped"`
}

// Health returns the conversation's status.
func (m *Memory) Health(ctx context.Context, caller memory.Caller) (s Status, err error) {
	err = m.do(ctx, caller, "read a conversation's health", memory.Reader, func(l *log) error {
		s = l.status()
		return nil
	})
	return s, err
}

func (l *log) status() Status {
	return Status{Health: l.progress.Health, Turns: l.End.Turn, Backlog: l.backlog(), Dropped: l.Dropped}
}

func (l *log) setHealth(h Health, reason string) {
	if was := l.progress.Health; was != h {
		l.progress.Health = h
		l.events = append(l.events, memory.Event{Name: memory.EventHealthChanged, From: string(was), To: string(h), Detail: reason})
	}
}

func (l *log) recordSuccess() {
	l.Failures = 0
	switch {
	case l.progress.Health == Retry:
		l.setHealth(Healthy, "the summariser succeeded")
	case l.progress.Health == Recovering && l.backlog() == 0:
		l.setHealth(Healthy, "the backlog is drained")
	}
}

// recordFailure counts a failure of the summariser, and sets the time of the next attempt.
func (l *log) recordFailure() error {
	l.Failures++
	if l.Failures < 3 && l.progress.Health != Recovering {
		l.setHealth(Retry, "the summariser failed")
		l.Due = l.kernel.Now().Add(time.Second << (l.Failures - 1))
		return nil
	}
	reason := "the summariser failed three times in a row"
	if l.progress.Health == Recovering {
		reason = "the summariser failed again"
	}
	l.setHealth(Degraded, reason)
	l.Due = l.kernel.Now().Add(l.opts.RecoveryInterval)
	return l.dropExcessBacklog()
}

// dropExcessBacklog leaves the oldest turns out of the summary, if a degraded conversation's
// backlog is over RecoveryBacklogMax. Nothing is dropped while the summariser is merely slow, or
// while a lost summary is being rebuilt.
func (l *log) dropExcessBacklog() error {
	over := l.backlog() - l.opts.RecoveryBacklogMax
	if l.progress.Health != Degraded || over <= 0 || l.Folded.Turn < l.Redo {
		return nil
	}
	to := l.Folded.Turn + over
	for t, err := range l.turns(l.Folded.Episode, forward) {
		if err != nil {
			return err
		}
		if t.number() >= to {
			break
		}
		l.Folded = t.end()
		l.Dropped++
		l.events = append(l.events, memory.Event{Name: memory.EventRecoveryDropped, IDs: t.ids(), Detail: "the backlog is full"})
	}
	l.Folded.Turn = to
	return nil
}
