package web

import "github.com/loam-memory/loam/memory"

// A side is one of two memories that are compared, with its half of their word diff.
type side struct {
	memory.Memory
	Diff []stretch
}

// sideBySide compares the whole of two memories. Since a list shows many pairs, it leaves out the
// text that is far from any change, and cuts a side short if the rest is still long.
func sideBySide(first, second memory.Memory) []side {
	var left, right []stretch
	for _, s := range diff(first.Text, second.Text) {
		if s.Folded != "" {
			s.Same = " … "
		}
		left = append(left, stretch{Same: s.Same, Removed: s.Removed})
		right = append(right, stretch{Same: s.Same, Added: s.Added})
	}
	return []side{{first, shorten(left)}, {second, shorten(right)}}
}

func shorten(stretches []stretch) []stretch {
	room := 2000 // bytes
	for i, s := range stretches {
		size := len(s.Same) + len(s.Removed) + len(s.Added)
		if size > room {
			return append(stretches[:i], stretch{Same: clip(room, s.Same), Removed: clip(room, s.Removed), Added: clip(room, s.Added)})
		}
		room -= size
	}
	return stretches
}
