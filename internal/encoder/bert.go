package encoder

import (
	"fmt"

	"github.com/loam-memory/loam/internal/encoder/simd"
	"github.com/loam-memory/loam/internal/encoder/wordpiece"
)

// bertConfig is the config.json of a BERT model.
type bertConfig struct {
	Type          string            `json:"model_type"`
	Architectures []string          `json:"architectures"`
	Activation    string            `json:"hidden_act"`
	PositionType  string            `json:"position_embedding_type"`
	Decoder       bool              `json:"is_decoder"`
	Labels        map[string]string `json:"id2label"`
	Vocabulary    int               `json:"vocab_size"`
	Positions     int               `json:"max_position_embeddings"`
	TokenTypes    int               `json:"type_vocab_size"`
	Hidden        int               `json:"hidden_size"`
	Inner         int               `json:"intermediate_size"`
	Heads         int               `json:"num_attention_heads"`
	Layers        int               `json:"num_hidden_layers"`
	Epsilon       float32           `json:"layer_norm_eps"`
}

func readBERTConfig(dir string) (bertConfig, error) {
	c := bertConfig{Activation: "gelu", PositionType: "absolute", TokenTypes: 2, Epsilon: 1e-12}
	_, err := ReadJSON(dir, "config.json", &c)
	switch {
	case err != nil:
		return c, err
	case c.Activation != "gelu":
		return c, Unsupported("hidden_act %q", c.Activation)
	case c.PositionType != "absolute":
		return c, Unsupported("position_embedding_type %q", c.PositionType)
	case c.Decoder:
		return c, Unsupported("is_decoder")
	case !within(c.TokenTypes, 1<<8) || c.Epsilon <= 0:
		return c, errSizeOutOfRange
	}
	return c, c.shape().check()
}

func (c bertConfig) shape() shape {
	return shape{
		vocabulary: c.Vocabulary, maxTokens: c.Positions, hidden: c.Hidden, inner: c.Inner, heads: c.Heads, layers: c.Layers,
		crossEncoder: c.crossEncoder(),
	}
}

func (bertConfig) loadTokenizer(dir, _ string) (tokenizer, error) { return wordpiece.Load(dir) }

// bert adds a learned vector for each position, and normalises after each part of a layer.
type bert struct {
	config           bertConfig
	words            wordTable
	positions, types []float32
	norm             norm
	layers           []bertLayer
	classifier       *classifier // of a cross-encoder
}

type bertLayer struct {
	qkv, attended, up, down simd.Matrix
	attendedNorm, downNorm  norm
}

func (c bertConfig) layOut(l *layout) network {
	h := c.Hidden
	n := &bert{
		config:    c,
		words:     l.wordTable("embeddings.word_embeddings.weight", c.Vocabulary, h),
		positions: l.floats("embeddings.position_embeddings.weight", c.Positions, h),
		types:     l.floats("embeddings.token_type_embeddings.weight", c.TokenTypes, h),
		norm:      l.norm("embeddings.LayerNorm", h),
	}
	for i := range c.Layers {
		p := fmt.Sprintf("encoder.layer.%d.", i)
		n.layers = append(n.layers, bertLayer{
			qkv:          l.matrix(h, h, p+"attention.self.query", p+"attention.self.key", p+"attention.self.value"),
			attended:     l.matrix(h, h, p+"attention.output.dense"),
			attendedNorm: l.norm(p+"attention.output.LayerNorm", h),
			up:           l.matrix(c.Inner, h, p+"intermediate.dense"),
			down:         l.matrix(h, c.Inner, p+"output.dense"),
			downNorm:     l.norm(p+"output.LayerNorm", h),
		})
	}
	n.classifier = l.classifier(c)
	return n
}

func (n *bert) embed(b *batch) error {
	h := n.config.Hidden
	for i, id := range b.ids {
		row := b.x[i*h:][:h]
		copy(row, n.types[int(b.types[i])*h:])
		if err := n.words.addTo(row, id); err != nil {
			return err
		}
		simd.AddNorm(row, n.positions[int(b.positions[i])*h:][:h], n.norm.gain, n.norm.bias, n.config.Epsilon)
	}
	return nil
}

func (n *bert) project(w *worker, layer int, qkv, x []float32, _ []int32) {
	simd.Linear(qkv, x, n.layers[layer].qkv, &w.linear)
}

func (n *bert) reach(int) int { return n.config.Positions }

func (n *bert) finishLayer(w *worker, layer int, x, attended []float32) {
	c, l := &n.config, &n.layers[layer]
	delta, inner := resize(&w.delta, len(x)), resize(&w.inner, len(x)/c.Hidden*c.Inner)
	simd.Linear(delta, attended, l.attended, &w.linear)
	simd.AddNorm(x, delta, l.attendedNorm.gain, l.attendedNorm.bias, c.Epsilon)
	simd.Linear(inner, x, l.up, &w.linear)
	simd.GELU(inner)
	simd.Linear(delta, inner, l.down, &w.linear)
	simd.AddNorm(x, delta, l.downNorm.gain, l.downNorm.bias, c.Epsilon)
}
