// Package session binds memory to an agent from a declarative spec.
//
// An agent's author writes a [Spec], which says what the agent should remember. [Apply] connects
// the spec to a [Host], which owns the agent's instructions, tools, state and turns, and to a
// [Binding], which adapts a memory engine. [Agent] is a host that is ready to use, and package
// binding has Loam's binding. Nothing here imports an engine.
package session

import _ "embed" // for the schema

// Schema is the JSON Schema of a spec.
//
//go:embed spec.schema.json
var Schema string

// A Spec describes an agent. It is pure data; see [Load].
type Spec struct {
	Name string `json:"name,omitempty"`
	// Instructions may name state, as in "They eat {user:diet}".
	Instructions string      `json:"instructions,omitempty"`
	Memory       *MemorySpec `json:"memory,omitempty"`
	Effects      []Effect    `json:"effects,omitempty"`
	Tasks        []TaskSpec  `json:"tasks,omitempty"`

	lines map[string]int // the line of each path, if the spec was loaded from text
}

// A MemorySpec is what an agent or a task remembers.
type MemorySpec struct {
	// Scope is where it reads and writes. A task's defaults to the agent's.
	Scope string `json:"scope,omitempty"`
	// Shared lets a session that has a user write and revise shared memories. By default all
	// that it writes is private.
	Shared       bool              `json:"shared,omitempty"`
	Conversation *ConversationSpec `json:"conversation,omitempty"`
	Slots        []Slot            `json:"slots,omitempty"`
}

// A ConversationSpec says how the turns are kept. A task's defaults to the agent's.
type ConversationSpec struct {
	// Strategy is rolling_summary, which is the default, truncation or none.
	Strategy string `json:"strategy,omitempty"`
	// Budget is in tokens, and Recent is the turns that are kept beside a summary.
	Budget int `json:"budget,omitempty"`
	Recent int `json:"recent,omitempty"`
}

// A Slot keeps a piece of state filled with the text of the current memory that has Key, from the
// nearest scope that has one.
type Slot struct {
	Key string `json:"key"`
	// To names the state, such as "user:diet". The prefix is user, app, session or turn.
	To string `json:"to"`
}

// An Effect is what happens on an event.
type Effect struct {
	// Name is part of the id that makes the effect happen once, so it should not change.
	Name string `json:"name"`
	// On is [OnTurn], or any event that the host fires.
	On       string        `json:"on"`
	Remember *NoteTemplate `json:"remember"`
}

// OnTurn is the event that is fired when a turn ends.
const OnTurn = "turn"

// A NoteTemplate is a [Note] that is yet to be filled from state. Until all the state that it
// names is set, its effect does nothing.
type NoteTemplate struct {
	Text string `json:"text"`
	Key  string `json:"key,omitempty"`
}

// A TaskSpec describes a part of the agent's work, with its own instructions, state and tools.
type TaskSpec struct {
	Name         string `json:"name"`
	Instructions string `json:"instructions,omitempty"`
	// Tools, unless it is nil, limits the task to these of the host's tools. The memory tools are
	// always available.
	Tools   []string    `json:"tools,omitzero"`
	Memory  *MemorySpec `json:"memory,omitempty"`
	Effects []Effect    `json:"effects,omitempty"`
}
