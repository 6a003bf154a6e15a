package session

import (
	"context"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// ErrSealed is the error for a write after the session has been sealed. It is [memory.ErrClosed].
var ErrSealed = memory.Errorf(memory.ErrClosed, "the session is sealed, and takes no more writes")

// A Host owns an agent's instructions, tools, state and turn loop. It must be safe for concurrent
// use. Like the other interfaces here it will gain no methods: anything new will be an optional
// interface, as [TaskBinding] is.
type Host interface {
	// Instruct adds to the instructions. The host fills them from its state for each turn.
	Instruct(template string)
	// AddTool refuses a name that is taken.
	AddTool(Tool) error
	Tools() []Tool
	State() *State
	// BeforeTurn adds a step before the first call to the model. The messages that it returns
	// go between the instructions and the user's input.
	BeforeTurn(func(ctx context.Context, input string) ([]chat.Message, error))
	// AfterTurn adds a step for each finished turn, before the state's turn ends.
	AfterTurn(func(context.Context, chat.Turn) error)
	// OnClose adds a teardown step. Steps run in reverse order, and may be run more than once.
	OnClose(func(context.Context) error)
}

// A Binding plugs a memory engine into a host.
type Binding interface {
	// Install adds the tools, has each finished turn ingested, fills the slots, and registers
	// teardown. [Apply] calls it once, if the spec has a memory section.
	Install(context.Context, Host, *Spec) error
	// Remember accepts a note from the root conversation, and commits it in the background. It blocks
	// only while its queue is full. If an accepted note cannot be stored, teardown returns the error.
	Remember(context.Context, Note) error
}

// A TaskBinding is a binding that also has memory for tasks.
type TaskBinding interface {
	Binding
	// InstallTaskLifecycle registers one teardown for all the tasks, and adds no tools or
	// ingestion to the host. [Apply] calls it once, if any task has a memory section.
	InstallTaskLifecycle(Host) error
	// TaskMemory returns a task's own slots over the same backend.
	TaskMemory(TaskSpec) (TaskMemory, error)
	// TaskTools returns the memory tools, which act for the Owner of each [Call].
	TaskTools() []Tool
}

// A TaskMemory is one task's view of memory. Each method returns the whole projection as it is
// after the call. A TaskMemory never holds or changes the task's state.
type TaskMemory interface {
	Project(context.Context) (Projection, error)
	Ingest(context.Context, chat.Turn) (Projection, error)
	Remember(context.Context, Note) (Projection, error)
}

// A TaskHistory is a task memory that also gives the task's earlier turns back.
type TaskHistory interface {
	// Past returns the messages that go between the task's instructions and the user's input.
	Past(ctx context.Context, input string) ([]chat.Message, error)
}

// A Note is something to remember.
type Note struct {
	// ID, if set, makes the write happen only once in its session, even across restarts. Reusing an ID
	// with another text or key returns [memory.ErrConflict].
	ID   string
	Text string
	// Key, if set, makes the note supersede the last with that key.
	Key string
}
