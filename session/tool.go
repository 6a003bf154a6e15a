package session

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// A Tool is something that a model can do.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of its arguments.
	Schema json.RawMessage
	// Policy is set on a binding's tools, and on no others.
	Policy Policy
	// Call runs the tool. Its result must marshal to JSON, and its errors are written for the model to
	// read.
	Call func(context.Context, Call) (any, error)
}

// Policy says what a task's call to a memory tool needs.
type Policy string

// The policies.
const (
	Read   Policy = "read"   // nothing: it runs at once
	Commit Policy = "commit" // a request id, and the host's approval
)

// A Call is one use of a tool. Only its Arguments come from the model.
type Call struct {
	Arguments json.RawMessage
	// RequestID makes a commit happen once in its session, as a [Note]'s ID does.
	RequestID string
	Approved  bool
	// Owner is set by [Task.Call].
	Owner TaskMemory
}

// A toolbox is a list of tools with distinct names.
type toolbox struct{ list[Tool] }

func (b *toolbox) add(t Tool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case t.Name == "" || t.Call == nil:
		return memory.Errorf(memory.ErrInvalid, "a tool needs a name, and a function to call")
	case slices.ContainsFunc(b.items, named(t.Name)):
		return memory.Errorf(memory.ErrConflict, "there is a tool named %s already", t.Name)
	}
	b.items = append(b.items, t)
	return nil
}

func named(name string) func(Tool) bool { return func(t Tool) bool { return t.Name == name } }

func call(ctx context.Context, tools []Tool, name string, c Call) (any, error) {
	i := slices.IndexFunc(tools, named(name))
	if i < 0 {
		return nil, memory.Errorf(memory.ErrNotFound, "there is no tool named %.60q", name)
	}
	return tools[i].Call(ctx, c)
}
