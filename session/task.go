package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// A Task is one run of a [TaskSpec], with its own state. Its loop is like an [Agent]'s. It is
// safe for concurrent use.
type Task struct {
	session *Session
	spec    TaskSpec
	state   State
	toolbox toolbox // the memory tools, and the task's own

	memory     TaskMemory    // nil without a memory section
	projecting chan struct{} // a lock held while refreshing the slots, so that older values never overwrite newer ones
}

// StartTask starts the named task, with its slots filled.
func (s *Session) StartTask(ctx context.Context, name string) (_ *Task, err error) {
	i := slices.IndexFunc(s.spec.Tasks, func(t TaskSpec) bool { return t.Name == name })
	if i < 0 {
		return nil, memory.Errorf(memory.ErrNotFound, "the spec has no task named %.60q", name)
	}
	t := &Task{session: s, spec: s.spec.Tasks[i], projecting: make(chan struct{}, 1)}
	if t.spec.Memory == nil {
		return t, nil
	}
	own, root := *t.spec.Memory, cmp.Or(s.spec.Memory, &MemorySpec{})
	own.Scope = cmp.Or(own.Scope, root.Scope)
	own.Conversation = cmp.Or(own.Conversation, root.Conversation)
	t.spec.Memory = &own
	binding := s.binding.(TaskBinding)
	if t.memory, err = binding.TaskMemory(t.spec); err != nil {
		return nil, err
	}
	t.toolbox.items = slices.Clone(binding.TaskTools())
	if err := t.refresh(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

// State returns the task's own state.
func (t *Task) State() *State { return &t.state }

// AddTool gives the task a tool of its own. It refuses the name of a memory tool.
func (t *Task) AddTool(tool Tool) error { return t.toolbox.add(tool) }

// Tools returns the memory tools, the task's own tools, and the host's tools that the task's spec
// allows. The host's memory tools are never included, because they act for the root conversation.
func (t *Task) Tools() []Tool {
	tools := t.toolbox.all()
	for _, tool := range t.session.host.Tools() {
		isMemoryTool := tool.Policy != ""
		allowed := t.spec.Tools == nil || slices.Contains(t.spec.Tools, tool.Name)
		if !isMemoryTool && allowed && !slices.ContainsFunc(tools, named(tool.Name)) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// checkTools returns an error if the spec lists a tool that nobody has added. Tools may be added
// after the task starts, so this is checked when a turn begins.
func (t *Task) checkTools() error {
	for _, name := range t.spec.Tools {
		if !slices.ContainsFunc(t.Tools(), named(name)) {
			return memory.Errorf(memory.ErrInvalid, "the task %s lists the tool %.60q, which nobody has added", t.spec.Name, name)
		}
	}
	return nil
}

// Begin fills the slots again, and returns the messages for the model, as [Agent.Begin] does.
func (t *Task) Begin(ctx context.Context, input string) ([]chat.Message, error) {
	if err := cmp.Or(t.checkTools(), t.refresh(ctx)); err != nil {
		return nil, err
	}
	var past []chat.Message
	if history, ok := t.memory.(TaskHistory); ok {
		var err error
		if past, err = history.Past(ctx, input); err != nil {
			return nil, err
		}
	}
	return openingMessages(t.state.Fill(t.spec.Instructions), past, input), nil
}

// Call runs the named tool for this task. See [Policy] for what a memory tool needs.
func (t *Task) Call(ctx context.Context, name string, c Call) (any, error) {
	tools := t.Tools()
	c.Owner = t.memory
	result, err := call(ctx, tools, name, c)
	if err == nil && tools[slices.IndexFunc(tools, named(name))].Policy == Commit {
		_ = t.refresh(ctx) // the write succeeded; if the refresh keeps failing, the next Begin reports it
	}
	return result, err
}

// End ingests a finished turn, and fires [OnTurn].
func (t *Task) End(ctx context.Context, turn chat.Turn) error {
	defer t.state.EndTurn()
	return t.session.unlessSealed(ctx, func() error {
		ingestErr := t.project(func() (Projection, error) { return t.memory.Ingest(ctx, turn) })
		return errors.Join(ingestErr, t.fire(ctx, OnTurn, turn.ID))
	})
}

// Fire is [Session.Fire] for the task's effects. They are committed when it returns.
func (t *Task) Fire(ctx context.Context, event, occasion string) error {
	return t.session.unlessSealed(ctx, func() error { return t.fire(ctx, event, occasion) })
}

func (t *Task) fire(ctx context.Context, event, occasion string) error {
	return fire(t.spec.Effects, &t.state, event, occasion, func(n Note) error {
		return t.project(func() (Projection, error) { return t.memory.Remember(ctx, n) })
	})
}

func (t *Task) refresh(ctx context.Context) error {
	return t.project(func() (Projection, error) { return t.memory.Project(ctx) })
}

// project fills the slots from the projection that a call to the task's memory returns.
func (t *Task) project(next func() (Projection, error)) error {
	if t.memory == nil {
		return nil
	}
	t.projecting <- struct{}{}
	defer func() { <-t.projecting }()
	p, err := next()
	if err == nil {
		t.state.Project(p)
	}
	return err
}
