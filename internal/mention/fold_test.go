package mention_test

import (
	"testing"

	"github.com/loam-memory/loam/internal/mention"
)

func TestFoldLeavesOneSpaceBetweenWords(t *testing.T) {
	for _, text := range []string{"a b", "A B", " a b", "a b ", "a  b", "a\tb", "a\nb", "a\u0085b", "a\u00a0b", "a \u3000b"} {
		if got := mention.Fold(text); got != "a b" {
			t.Errorf("Fold(%q) = %q", text, got)
		}
	}
}
