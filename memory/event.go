package memory

import (
	"sync"
	"sync/atomic"
	"time"
)

// An Event says that something happened. It is published after the commit, and
// never holds a memory's text.
type Event struct {
	Name   string
	Time   time.Time
	Tenant string
	Actor  Actor
	// IDs are the memories concerned.
	IDs []string
	// Detail is a few words on what happened, such as the operation refused.
	Detail string
	// From and To are the old and new states, in an event about a change of state.
	From, To string
}

// The names of events.
const (
	EventWritten          = "memory.written"
	EventRevised          = "memory.revised"
	EventErased           = "memory.erased"
	EventUsed             = "memory.used"
	EventIdentityRejected = "memory.identity_rejected" // a caller lacked a tenant, user or session that was needed
	EventHealthChanged    = "memory.health_changed"    // the health of a conversation's summary changed
	EventRecoveryDropped  = "memory.recovery_dropped"  // a turn was left out of a summary
	EventWriteFailed      = "memory.write_failed"      // a session binding's background write failed
)

// A Bus carries events to subscribers without ever waiting for one. The zero
// Bus is ready to use, and a nil *Bus discards what is published.
type Bus struct {
	mu   sync.RWMutex
	subs map[*Subscription]struct{}
}

// A Subscription receives a bus's events, in order, on C.
type Subscription struct {
	C <-chan Event

	bus     *Bus
	send    chan Event
	dropped atomic.Int64
}

// Subscribe starts a subscription that buffers up to buffer events. While the buffer is full,
// further events are dropped and counted in [Subscription.Dropped].
func (b *Bus) Subscribe(buffer int) *Subscription {
	ch := make(chan Event, max(buffer, 1))
	s := &Subscription{C: ch, bus: b, send: ch}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subs == nil {
		b.subs = map[*Subscription]struct{}{}
	}
	b.subs[s] = struct{}{}
	return s
}

// Publish offers e to every subscription.
func (b *Bus) Publish(e Event) {
	if b == nil {
		return
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	for s := range b.subs {
		select {
		case s.send <- e:
		default:
			s.dropped.Add(1)
		}
	}
}

// Dropped returns how many events s has missed because its buffer was full.
func (s *Subscription) Dropped() int64 { return s.dropped.Load() }

// Close ends the subscription and closes C. It may be called twice.
func (s *Subscription) Close() {
	s.bus.mu.Lock()
	defer s.bus.mu.Unlock()
	if _, ok := s.bus.subs[s]; ok {
		delete(s.bus.subs, s)
		close(s.send)
	}
}
