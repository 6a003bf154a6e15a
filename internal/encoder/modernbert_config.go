package encoder

import (
	"cmp"

	"github.com/loam-memory/loam/internal/encoder/bpe"
)

// modernMaxTokens is the most tokens that a ModernBERT model reads. The models allow 8,192 or more,
// but one text of that length would take many seconds.
const modernMaxTokens = 512

// The kinds of layer, as config.json names them.
const (
	globalLayer = "full_attention"
	localLayer  = "sliding_attention"
)

// modernConfig is the config.json of a ModernBERT model.
type modernConfig struct {
	Activation    string  `json:"hidden_activation"`
	Vocabulary    int     `json:"vocab_size"`
	Positions     int     `json:"max_position_embeddings"`
	Hidden        int     `json:"hidden_size"`
	Inner         int     `json:"intermediate_size"`
	Heads         int     `json:"num_attention_heads"`
	Layers        int     `json:"num_hidden_layers"`
	Epsilon       float32 `json:"norm_eps"`
	AttentionBias bool    `json:"attention_bias"`
	MLPBias       bool    `json:"mlp_bias"`
	NormBias      bool    `json:"norm_bias"`
	Window        int     `json:"local_attention"` // both sides together
	GlobalEvery   int     `json:"global_attn_every_n_layers"`
	GlobalTheta   float64 `json:"global_rope_theta"`
	LocalTheta    float64 `json:"local_rope_theta"`

	// Version 5 of the transformers library writes these two, which override the three above.
	LayerTypes []string `json:"layer_types"`
	Rotary     map[string]struct {
		Type  string  `json:"rope_type"`
		Theta float64 `json:"rope_theta"`
	} `json:"rope_parameters"`
}

func readModernConfig(dir string) (modernConfig, error) {
	c := modernConfig{Activation: "gelu", Epsilon: 1e-5, Window: 128, GlobalEvery: 3, GlobalTheta: 160_000, LocalTheta: 10_000}
	if _, err := ReadJSON(dir, "config.json", &c); err != nil {
		return c, err
	}
	c.GlobalTheta = cmp.Or(c.Rotary[globalLayer].Theta, c.GlobalTheta)
	c.LocalTheta = cmp.Or(c.Rotary[localLayer].Theta, c.LocalTheta)
	for _, rotary := range c.Rotary {
		if cmp.Or(rotary.Type, "default") != "default" {
			return c, Unsupported("rope_type %q", rotary.Type)
		}
	}
	for _, kind := range c.LayerTypes {
		if kind != globalLayer && kind != localLayer {
			return c, Unsupported("the layer type %q", kind)
		}
	}
	switch {
	case activations[c.Activation] == nil:
		return c, Unsupported("hidden_activation %q", c.Activation)
	case c.AttentionBias || c.MLPBias || c.NormBias:
		return c, Unsupported("ModernBERT with biases")
	case c.LayerTypes != nil && len(c.LayerTypes) != c.Layers:
		return c, Damaged("config.json has %d layer_types for %d layers", len(c.LayerTypes), c.Layers)
	case !within(c.Window/2, 1<<16) || c.GlobalEvery < 1 || c.GlobalTheta < 1 || c.LocalTheta < 1 || c.Epsilon <= 0:
		return c, errSizeOutOfRange
	}
	return c, c.shape().check()
}

func (c modernConfig) shape() shape {
	return shape{
		vocabulary: c.Vocabulary, maxTokens: min(c.Positions, modernMaxTokens),
		hidden: c.Hidden, inner: c.Inner, heads: c.Heads, layers: c.Layers,
	}
}

func (modernConfig) loadTokenizer(dir, cacheDir string) (tokenizer, error) {
	return bpe.Load(dir, cacheDir)
}

// isGlobal reports whether a layer attends to the whole sequence, and not only to nearby tokens.
func (c modernConfig) isGlobal(layer int) bool {
	if c.LayerTypes != nil {
		return c.LayerTypes[layer] == globalLayer
	}
	return layer%c.GlobalEvery == 0
}
