package conversation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// A Snapshot is a whole conversation, which can be restored in any store, for any caller.
type Snapshot struct {
	Scope string      `json:"scope,omitempty"`
	Turns []chat.Turn `json:"turns"`
	// Summary covers the first Summarised turns.
	Summary    string `json:"summary,omitempty"`
	Summarised int    `json:"summarised,omitempty"`
	Health     Health `json:"health,omitempty"`
}

// Snapshot returns the conversation: every turn, and not only those in the window.
func (m *Memory) Snapshot(ctx context.Context, caller memory.Caller) (s Snapshot, err error) {
	err = m.do(ctx, caller, "take a snapshot", memory.Reader, func(l *log) error {
		s = Snapshot{Scope: l.Scope, Turns: []chat.Turn{}, Summary: l.summary, Health: l.progress.Health}
		for t, err := range l.turns(0, forward) {
			if err != nil {
				return err
			}
			s.Turns = append(s.Turns, t.decode())
			if t.number() < l.Folded.Turn {
				s.Summarised++
			}
		}
		return nil
	})
	return s, err
}

// Restore replaces the conversation with a snapshot, in one transaction. Its previous turns and
// summary are retracted, not erased. A new conversation goes in the window's scope or, if that is
// unset, in the snapshot's.
func (m *Memory) Restore(ctx context.Context, caller memory.Caller, s Snapshot) error {
	return m.do(ctx, caller, "restore a snapshot", memory.Writer, func(l *log) error {
		if err := s.check(); err != nil {
			return err
		}
		const reason = "replaced by a snapshot"
		for t, err := range l.turns(0, forward) {
			if err != nil {
				return err
			}
			l.tx.Retract(reason, t.ids()...)
		}
		l.tx.Retract(reason, l.Summary)
		if err := l.begin(cmp.Or(m.window.Scope, s.Scope)); err != nil {
			return err
		}
		var sources []string
		for i, t := range s.Turns {
			added, err := l.append(t, 0)
			if err != nil {
				return fmt.Errorf("turn %d: %w", i+1, err)
			}
			if i < s.Summarised && s.Summary != "" {
				l.Folded = l.End
				sources = append(sources, added.IDs...)
			}
		}
		if s.Summary != "" {
			if err := l.addSummary(s.Summary, sources, l.Folded); err != nil {
				return fmt.Errorf("the summary: %w", err)
			}
		}
		l.adoptWindow()
		if l.backlog() > 0 {
			l.progress.Health = cmp.Or(s.Health, Healthy)
		}
		return l.save()
	})
}

func (s Snapshot) check() error {
	for i, t := range s.Turns {
		if err := check(t); err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	switch {
	case s.Turns == nil:
		return memory.Errorf(memory.ErrInvalid, "the snapshot has no list of turns")
	case s.Summarised < 0 || s.Summarised > len(s.Turns):
		return memory.Errorf(memory.ErrInvalid, "the snapshot has %d turns, so it cannot have summarised %d", len(s.Turns), s.Summarised)
	case !slices.Contains([]Health{"", Healthy, Retry, Degraded, Recovering}, s.Health):
		return memory.Errorf(memory.ErrInvalid, "the snapshot has the unknown health %.40q", s.Health)
	}
	return nil
}
