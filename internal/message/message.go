// Package message holds what package conversation and the index must agree on about the episodes
// that a chat message is stored as. This is a stored format.
package message

import "github.com/loam-memory/loam/memory"

// Keys of an episode's metadata. Package conversation has the others.
const (
	// FunctionKey is set if the episode's text is the arguments of the function that it names.
	FunctionKey = "function"
	// BlankKey holds the original text, quoted, if it was blank. A memory's text cannot be.
	BlankKey = "blank"

	roleKey = "chat_role" // of the frame envelope
)

// memoriesLeftOut is what an adapter stores as the result of a memory tool.
const memoriesLeftOut = "[memories, not kept here]"

// IsFiller reports whether m is an episode that a conversation needs, but that says nothing: a message
// with no text, a search of memory, or the mark for a memory tool's result. A search would otherwise be
// the best match for its own query.
//
// Saved indexes hold the answer, so a change here must raise their format.
func IsFiller(m *memory.Memory) bool {
	if m.Kind != memory.Episode || m.Metadata[roleKey] == "" {
		return false
	}
	return m.Metadata[BlankKey] != "" || m.Metadata[FunctionKey] == "recall" || m.Text == memoriesLeftOut
}
