package encoder

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loam-memory/loam/internal/encoder/simd"
	"github.com/loam-memory/loam/internal/encoder/wordpiece"
)

// A classifier turns the first token's state into one number.
type classifier struct {
	pooler       simd.Matrix
	weight, bias []float32
}

func (l *layout) classifier(c bertConfig) *classifier {
	if !c.crossEncoder() {
		return nil
	}
	return &classifier{
		pooler: l.matrix(c.Hidden, c.Hidden, "pooler.dense"),
		weight: l.floats("classifier.weight", 1, c.Hidden),
		bias:   l.floats("classifier.bias", 1),
	}
}

func (c bertConfig) crossEncoder() bool {
	return slices.Contains(c.Architectures, "BertForSequenceClassification") && len(c.Labels) == 1 && c.TokenTypes > 1
}

// CrossEncoder reports whether the model scores pairs of texts.
func (m *Model) CrossEncoder() bool { return m.shape.crossEncoder }

// Score returns a cross-encoder's logit for query paired with each text. Every cross-encoder is a BERT model.
func (m *Model) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	h := m.shape.hidden
	scores := make([]float32, len(texts))
	in, out := make([]float32, simd.Rows*h), make([]float32, simd.Rows*h)
	var scratch simd.Scratch
	tokens := func(i int) ([]int32, int) {
		return m.tokenizer.(*wordpiece.Tokenizer).EncodePair(query, texts[i], m.MaxTokens())
	}
	score := func(i int, row []float32) {
		c := m.network.(*bert).classifier
		copy(in, row)
		simd.Linear(out, in, c.pooler, &scratch)
		scores[i] = c.bias[0]
		for j, w := range c.weight {
			scores[i] += w * float32(math.Tanh(float64(out[j])))
		}
	}
	err := m.run(ctx, request{count: len(texts), output: FirstToken, tokens: tokens, each: score})
	if err = cmp.Or(err, Finite(scores)); err != nil {
		return nil, err
	}
	return scores, nil
}
