package index

import "github.com/loam-memory/loam/memory"

// memoriesLeftOut is what an adapter stores as the result of a memory tool.
const memoriesLeftOut = "[memories, not kept here]"

// isFiller reports whether m is an episode that a conversation needs, but that says nothing: a message
// with no text, a search of memory, or the mark for a memory tool's result. A search would otherwise be
// the best match for its own query. The keys are those that package conversation writes.
func isFiller(m *memory.Memory) bool {
	if m.Kind != memory.Episode || m.Metadata["chat_role"] == "" {
		return false
	}
	return m.Metadata["blank"] != "" || m.Metadata["function"] == "recall" || m.Text == memoriesLeftOut
}
