package binding

import (
	"context"
	"fmt"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// InstallTaskLifecycle implements [session.TaskBinding].
func (b *Binding) InstallTaskLifecycle(host session.Host) error {
	b.teardown.Do(func() { host.OnClose(b.Seal) })
	return nil
}

// TaskMemory implements [session.TaskBinding]. The task's turns are a conversation of their
// own, whose session is the binding's, a slash, and the task's name.
func (b *Binding) TaskMemory(spec session.TaskSpec) (session.TaskMemory, error) {
	if spec.Name == "" {
		return nil, memory.Errorf(memory.ErrInvalid, "a task needs a name")
	}
	v, err := b.newView(spec.Name, spec.Memory)
	if err != nil {
		return nil, err
	}
	return task{v}, nil
}

type task struct{ v *view }

func (t task) Project(ctx context.Context) (session.Projection, error) {
	if err := t.v.writes.wait(ctx); err != nil {
		return nil, err
	}
	return t.v.project(ctx)
}

func (t task) Ingest(ctx context.Context, turn chat.Turn) (session.Projection, error) {
	return t.after(ctx, func(ctx context.Context) error { return t.v.ingest(ctx, turn) })
}

func (t task) Remember(ctx context.Context, n session.Note) (session.Projection, error) {
	return t.after(ctx, func(ctx context.Context) error {
		if err := t.v.remember(ctx, n); err != nil {
			return fmt.Errorf("cannot store %s: %w", nameOf(n), err)
		}
		return nil
	})
}

func (t task) Past(ctx context.Context, input string) ([]chat.Message, error) {
	return t.v.past(ctx, input)
}

// after runs write, and returns the projection that results.
func (t task) after(ctx context.Context, write func(context.Context) error) (p session.Projection, err error) {
	err = t.v.writeNow(ctx, func(ctx context.Context) error {
		if err = write(ctx); err == nil {
			p, err = t.v.project(ctx)
		}
		return err
	})
	return p, err
}

// TaskTools implements [session.TaskBinding].
func (b *Binding) TaskTools() (all []session.Tool) {
	for _, t := range tools.All() {
		all = append(all, adapt(t, func(ctx context.Context, c session.Call) (any, error) {
			switch owner, ok := c.Owner.(task); {
			case !ok || owner.v.Binding != b:
				return nil, memory.Errorf(memory.ErrForbidden, "no task of this session owns the call to %s", t.Name)
			case !t.ReadOnly && c.RequestID == "":
				return nil, memory.Errorf(memory.ErrInvalid, "the host gave the call to %s no request id", t.Name)
			case !t.ReadOnly && !c.Approved:
				return nil, memory.Errorf(memory.ErrForbidden, "the host has not approved the call to %s", t.Name)
			default:
				return owner.v.call(ctx, t, c)
			}
		}))
	}
	return all
}
