package encoder

import (
	"math"
	"testing"

	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/internal/encoder/wordpiece"
)

func TestScoreMatchesReference(t *testing.T) {
	dir, r := t.TempDir(), reference(berttest.Tensors())
	check(t, berttest.WriteCrossEncoder(dir))
	m := open(t, dir, "", 0)
	scores, err := m.Score(t.Context(), "which one", texts)
	check(t, err)
	for i, text := range texts {
		pooled := r.linear("pooler.dense", r.states(m.tokenizer.(*wordpiece.Tokenizer).EncodePair("which one", text, berttest.MaxTokens))[0])
		for j, v := range pooled {
			pooled[j] = math.Tanh(v)
		}
		if want := r.linear("classifier", pooled)[0]; !(math.Abs(float64(scores[i])-want) < 0.05) {
			t.Errorf("text %d scores %v, want %v", i, scores[i], want)
		}
	}
}
