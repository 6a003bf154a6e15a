package text_test

import (
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/search/text"
)

func TestACutSplitsNoCharacter(t *testing.T) {
	for s, want := range map[string][]int{
		"aé😀z":                 {0, 1, 1, 3, 3, 3, 3, 7},
		"\x80\x80\x80\x80\x80": {0, 0, 0, 0, 1},
	} {
		var starts []int
		for at := range len(s) {
			starts = append(starts, text.RuneStart(s, at))
		}
		if !slices.Equal(starts, want) {
			t.Errorf("the characters of %q start at %v, want %v", s, starts, want)
		}
	}
	for bytes, want := range map[int]string{0: "", 2: "a", 3: "aé", 6: "aé", 99: "aé😀z"} {
		if got := text.Opening("aé😀z", bytes); got != want {
			t.Errorf("the first %d bytes give %q, want %q", bytes, got, want)
		}
	}
}
