// Package conversation keeps a conversation inside its token budget without losing a turn.
//
// Make one [Memory] for all conversations. Add each finished [chat.Turn], and before each call
// to the model, ask for the [Context]: chat messages that fit the budget. Every turn is
// stored as private episodes, so what has left the window can still be recalled.
//
// A conversation is named by its caller's tenant, user and session, which are all required.
// Nothing about it lives only in the process, so any number of processes may serve it at once.
//
// A program that keeps its own window can store what leaves it with [Frames].
package conversation

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
)

// A Strategy decides what is in the context.
type Strategy string

// The strategies.
const (
	None           Strategy = "none"            // nothing is stored, and the context is empty
	Truncation     Strategy = "truncation"      // the latest turns that fit
	RollingSummary Strategy = "rolling_summary" // the last few turns, and a summary of all before them
)

// Strategies lists every strategy.
func Strategies() []Strategy { return []Strategy{None, Truncation, RollingSummary} }

// ErrStrategyNotImplemented is the error for an unknown strategy. It is also [memory.ErrInvalid].
var ErrStrategyNotImplemented = errors.New("strategy not implemented")

// A Window says how conversations are kept. The zero value works if the caller is confined to a
// scope. Otherwise Scope is required.
type Window struct {
	// Scope is where a new conversation is stored, and where it recalls from. An existing conversation
	// keeps the scope that it began in.
	Scope string `json:"scope,omitempty"`
	// Strategy defaults to [RollingSummary] if there is a summariser, and else to [Truncation].
	Strategy Strategy `json:"strategy,omitempty"`
	// Budget is the most tokens that a context takes; the default is 4,000. A summary is
	// given a quarter of it.
	Budget int `json:"budget,omitempty"`
	// Recent is how many turns [RollingSummary] keeps word for word; the default is 4.
	Recent int `json:"recent,omitempty"`
	// Learn has private facts learned from what the user says, in the conversation's scope. It also puts
	// the user's profile in every context, where it takes up to half of the budget.
	Learn bool `json:"learn,omitempty"`
	// Extras has a context keep each message's Extra. A turn that has any is then given as it was stored,
	// even if a call in it has no result.
	Extras bool `json:"extras,omitempty"`
}

// Options configure a [Memory]. The zero value works.
type Options struct {
	Window
	// Summariser is required by [RollingSummary].
	Summariser Summariser
	// RecoveryInterval is how long a degraded conversation waits before it tries the summariser again;
	// the default is 10 seconds.
	RecoveryInterval time.Duration
	// RecoveryBacklogMax is how many batches, of a turn each, a degraded conversation keeps
	// for the summariser; the default is 16. Older ones are left out of the summary.
	RecoveryBacklogMax int
}

// A Memory keeps any number of conversations. It is safe for concurrent use.
type Memory struct {
	window Window
	*shared
}

// shared is what a Memory has in common with those made from it by With.
type shared struct {
	opts   Options
	engine *loam.Engine
	kernel *core.Kernel

	life       context.Context // cancelled by Close
	runner     *job.Runner
	summaries  *job.Queue // nil without a summariser
	unregister func()
}

// New returns a conversation memory that uses the engine's store, clock, bus and token counter.
// Close it before the engine.
func New(engine *loam.Engine, opts Options) (*Memory, error) {
	if opts.RecoveryInterval < 0 || opts.RecoveryBacklogMax < 0 {
		return nil, memory.Errorf(memory.ErrInvalid, "the recovery interval or backlog is negative; leave it zero for the default")
	}
	opts.RecoveryInterval = cmp.Or(opts.RecoveryInterval, 10*time.Second)
	opts.RecoveryBacklogMax = cmp.Or(opts.RecoveryBacklogMax, 16)
	s := &shared{opts: opts, engine: engine, kernel: core.Of(engine)}
	standard := Window{Strategy: Truncation, Budget: 4000, Recent: 4}
	if opts.Summariser != nil {
		standard.Strategy = RollingSummary
	}
	m, err := (&Memory{standard, s}).With(opts.Window)
	if err != nil {
		return nil, err
	}
	m.startJob()
	return m, nil
}

// With returns a Memory like m, with the fields that are set in w overridden. Closing either closes
// both.
func (m *Memory) With(w Window) (*Memory, error) {
	w.Scope = cmp.Or(w.Scope, m.window.Scope)
	w.Strategy = cmp.Or(w.Strategy, m.window.Strategy)
	w.Budget = cmp.Or(w.Budget, m.window.Budget)
	w.Recent = cmp.Or(w.Recent, m.window.Recent)
	w.Learn = w.Learn || m.window.Learn
	w.Extras = w.Extras || m.window.Extras
	switch {
	case w.Strategy != None && w.Strategy != Truncation && w.Strategy != RollingSummary:
		return nil, memory.Errorf(memory.ErrInvalid, "%w: %.40q; use none, truncation or rolling_summary",
			ErrStrategyNotImplemented, w.Strategy)
	case w.Strategy == RollingSummary && m.opts.Summariser == nil:
		return nil, memory.Errorf(memory.ErrInvalid, "the strategy rolling_summary needs a summariser; Extractive needs no model")
	case w.Budget < 0 || w.Recent < 0:
		return nil, memory.Errorf(memory.ErrInvalid, "the budget or the number of recent turns is negative; leave it zero for the default")
	}
	return &Memory{w, m.shared}, nil
}

// Close stops summarising in the background. Unfinished summaries resume the next time that each
// conversation is used. Later calls return [memory.ErrClosed]. Close may be called twice.
func (m *Memory) Close() error {
	m.runner.Close()
	m.unregister()
	return nil
}

// do checks the caller, and runs work on its conversation in one transaction. If any turns then
// need summarising, it schedules that.
func (m *Memory) do(ctx context.Context, caller memory.Caller, operation string, needs memory.Role, work func(*log) error) error {
	for _, part := range [][2]string{{"tenant", caller.Tenant}, {"user", caller.User}, {"session", caller.Session}} {
		if strings.TrimSpace(part[1]) == "" {
			m.kernel.PublishFor(caller, memory.Event{Name: memory.EventIdentityRejected, Detail: operation})
			return memory.Errorf(memory.ErrIdentityRequired, "cannot %s without a %s", operation, part[0])
		}
	}
	if m.life.Err() != nil {
		return memory.Errorf(memory.ErrClosed, "cannot %s: the conversation memory is closed", operation)
	}
	l, err := m.transact(ctx, caller, operation, needs, work)
	if err == nil && l.backlog() > 0 {
		m.schedule(caller)
	}
	return err
}

// transact runs work on the caller's conversation in one transaction, and publishes its events
// after the commit. It returns the conversation as work left it.
func (m *Memory) transact(
	ctx context.Context, caller memory.Caller, operation string, needs memory.Role, work func(*log) error,
) (*log, error) {
	var l *log
	err := m.kernel.Do(ctx, caller, operation, needs, func(tx *core.Editor) (err error) {
		l, err = m.open(tx, caller)
		if err != nil {
			return err
		}
		return work(l)
	})
	if err != nil {
		return nil, err
	}
	for _, e := range l.events {
		m.kernel.PublishFor(caller, e)
	}
	return l, nil
}
