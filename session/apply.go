package session

import (
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/gate"
)

// A Session is a spec that has been applied to a host. It is safe for concurrent use.
type Session struct {
	spec    *Spec
	host    Host
	binding Binding
	effects gate.Gate
}

// Apply checks a spec, and wires it into a host. The binding may be nil if the spec has no
// memory. Closing the host seals the session: effects that have started finish, and later ones
// return [ErrSealed].
func Apply(ctx context.Context, host Host, spec *Spec, binding Binding) (*Session, error) {
	c := checker{lines: spec.lines}
	c.spec(spec)
	c.binding(spec, binding)
	if err := c.err(); err != nil {
		return nil, err
	}
	s := &Session{spec: spec, host: host, binding: binding}
	if spec.Instructions != "" {
		host.Instruct(spec.Instructions)
	}
	if spec.Memory != nil {
		if err := binding.Install(ctx, host, spec); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(spec.Tasks, func(t TaskSpec) bool { return t.Memory != nil }) {
		if err := binding.(TaskBinding).InstallTaskLifecycle(host); err != nil {
			return nil, err
		}
	}
	host.AfterTurn(func(ctx context.Context, t chat.Turn) error { return s.Fire(ctx, OnTurn, t.ID) })
	host.OnClose(s.effects.Drain) // after the binding's, so that it runs first
	return s, nil
}

// Fire runs the root conversation's effects that are on an event. If the occasion is named,
// each happens once for it, however often it is fired.
func (s *Session) Fire(ctx context.Context, event, occasion string) error {
	return s.unlessSealed(ctx, func() error {
		return fire(s.spec.Effects, s.host.State(), event, occasion, func(n Note) error { return s.binding.Remember(ctx, n) })
	})
}

// unlessSealed runs work to its end before the session is sealed, or else not at all.
func (s *Session) unlessSealed(ctx context.Context, work func() error) error {
	return s.effects.Do(ctx, ErrSealed, work)
}

// fire gives remember a note for each effect that is on the event, and whose state is all set.
func fire(effects []Effect, state *State, event, occasion string, remember func(Note) error) (err error) {
	values := state.All()
	for _, e := range effects {
		text, hasText := fill(e.Remember.Text, values)
		key, hasKey := fill(e.Remember.Key, values)
		if e.On != event || !hasText || !hasKey {
			continue
		}
		note := Note{Text: text, Key: key}
		if occasion != "" {
			note.ID = e.Name + "/" + occasion
		}
		err = errors.Join(err, remember(note))
	}
	return err
}
