package bert

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// config is config.json.
type config struct {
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

func readConfig(dir string) (config, error) {
	c := config{Activation: "gelu", PositionType: "absolute", TokenTypes: 2, Epsilon: 1e-12}
	found, err := ReadJSON(dir, "config.json", &c)
	within := func(n, most int) bool { return n > 0 && n <= most }
	switch {
	case err != nil:
		return c, err
	case !found:
		return c, Damaged("there is no config.json")
	case c.Type != "bert":
		return c, Unsupported("model_type %q", c.Type)
	case c.Activation != "gelu":
		return c, Unsupported("hidden_act %q", c.Activation)
	case c.PositionType != "absolute":
		return c, Unsupported("position_embedding_type %q", c.PositionType)
	case c.Decoder:
		return c, Unsupported("is_decoder")
	case !within(c.Vocabulary, 1<<22) || !within(c.Positions-2, 1<<16) || !within(c.TokenTypes, 1<<8) ||
		!within(c.Layers, 1<<8) || !within(c.Heads, 1<<8) || c.Epsilon <= 0:
		return c, Damaged("config.json has a size that is missing or out of range")
	case !within(c.Hidden, simd.MaxDepth) || c.Hidden%(c.Heads*simd.Lanes) != 0:
		return c, Unsupported("hidden_size %d with %d heads", c.Hidden, c.Heads)
	case !within(c.Inner, simd.MaxDepth) || c.Inner%simd.Lanes != 0:
		return c, Unsupported("intermediate_size %d", c.Inner)
	}
	return c, nil
}

// ReadJSON decodes a file of the model in dir, if it is there.
func ReadJSON(dir, name string, into any) (found bool, err error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into); err != nil {
		return true, Damaged("%s is not the JSON expected (%v)", name, err)
	}
	return true, nil
}
