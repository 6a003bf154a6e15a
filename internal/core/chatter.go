package core

import (
	"slices"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// WithoutChatter leaves out the episodes that are not worth a place in a prompt: small talk, and those
// that one of the other results was learned from. It reuses the slice.
func WithoutChatter[T any](results []T, memoryOf func(T) memory.Memory) []T {
	learnedFrom := map[string]bool{}
	for _, r := range results {
		m := memoryOf(r)
		for _, link := range m.Links {
			if link.Type == memory.DerivedFrom && slices.Contains(m.Tags, LearnedTag) {
				learnedFrom[link.To] = true
			}
		}
	}
	return slices.DeleteFunc(results, func(r T) bool {
		m := memoryOf(r)
		return m.Kind == memory.Episode && (learnedFrom[m.ID] || text.IsSmallTalk(m.Text))
	})
}

// IsUnverified reports whether a memory is something that an assistant said, which may have been a guess.
func IsUnverified(m memory.Memory) bool { return m.Kind == memory.Episode && m.Speaker == "assistant" }
