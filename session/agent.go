package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/loam-memory/loam/chat"
)

// An Agent is a [Host] for a program that runs its own loop: Begin, call the model and
// its tools, End. The zero Agent is ready to use, and it is safe for concurrent use.
type Agent struct {
	state        State
	toolbox      toolbox
	instructions list[string]
	before       list[func(context.Context, string) ([]chat.Message, error)]
	after        list[func(context.Context, chat.Turn) error]
	teardown     list[func(context.Context) error]
}

var _ Host = (*Agent)(nil)

// Instruct implements [Host].
func (a *Agent) Instruct(template string) { a.instructions.add(template) }

// AddTool implements [Host].
func (a *Agent) AddTool(t Tool) error { return a.toolbox.add(t) }

// Tools implements [Host].
func (a *Agent) Tools() []Tool { return a.toolbox.all() }

// State implements [Host].
func (a *Agent) State() *State { return &a.state }

// BeforeTurn implements [Host].
func (a *Agent) BeforeTurn(step func(context.Context, string) ([]chat.Message, error)) {
	a.before.add(step)
}

// AfterTurn implements [Host].
func (a *Agent) AfterTurn(step func(context.Context, chat.Turn) error) { a.after.add(step) }

// OnClose implements [Host].
func (a *Agent) OnClose(step func(context.Context) error) { a.teardown.add(step) }

// Instructions returns the instructions, filled from the state as it is.
func (a *Agent) Instructions() string {
	return a.state.Fill(strings.TrimSpace(strings.Join(a.instructions.all(), "\n\n")))
}

// Begin starts a turn, and returns the messages for the model. The last is the user's input.
func (a *Agent) Begin(ctx context.Context, input string) ([]chat.Message, error) {
	var messages []chat.Message
	for _, step := range a.before.all() {
		more, err := step(ctx, input)
		if err != nil {
			return nil, err
		}
		messages = append(messages, more...)
	}
	return openingMessages(a.Instructions(), messages, input), nil
}

func openingMessages(instructions string, past []chat.Message, input string) []chat.Message {
	if instructions != "" {
		past = slices.Insert(past, 0, chat.Message{Role: chat.System, Content: instructions})
	}
	return append(past, chat.Message{Role: chat.User, Content: input})
}

// Call runs the named tool.
func (a *Agent) Call(ctx context.Context, name string, c Call) (any, error) {
	return call(ctx, a.Tools(), name, c)
}

// End finishes a turn, which holds the user's input and all that followed it.
func (a *Agent) End(ctx context.Context, turn chat.Turn) (err error) {
	defer a.state.EndTurn()
	for _, step := range a.after.all() {
		err = errors.Join(err, step(ctx, turn))
	}
	return err
}

// Close runs the teardown steps, which seal the agent's memory, and returns the errors of any
// background writes that failed. It may be called again, for example if ctx ended before it
// finished.
func (a *Agent) Close(ctx context.Context) (err error) {
	for _, step := range slices.Backward(a.teardown.all()) {
		if failed := step(ctx); !errors.Is(err, failed) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// A list is an append-only slice that is safe for concurrent use.
type list[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *list[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (l *list[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}
