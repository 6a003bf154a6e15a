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
	host.OnClose(s.effects.Drain) // steps run in reverse, so this runs before the binding's teardown
	return s, nil
}

// Fire runs the root conversation's effects for an event. If occasion is not empty, each effect
// happens at most once for that occasion, however often the event is fired.
func (s *Session) Fire(ctx context.Context, event, occasion string) error {
	return s.unlessSealed(ctx, func() error {
		return fire(s.spec.Effects, s.host.State(), event, occasion, func(n Note) error { return s.binding.Remember(ctx, n) })
	})
}

// unlessSealed runs work, and keeps the session from being sealed until it is done. If the session
// is already sealed, it returns [ErrSealed].
func (s *Session) unlessSealed(ctx context.Context, work func() error) error {
	return s.effects.Do(ctx, ErrSealed, work)
}

// fire calls remember with a note for each effect on the event. It skips an effect whose template
// names state that is not set.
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
