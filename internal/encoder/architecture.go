package encoder

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// An architecture is a kind of encoder, with the settings that one model's config.json gives it.
// A packed copy of the weights is valid for as long as its architecture prints the same.
type architecture interface {
	shape() shape
	loadTokenizer(dir, cacheDir string) (tokenizer, error)
	// layOut takes all the parts of a packed model from l, in order. Any change needs a new formatVersion.
	layOut(l *layout) network
}

// A network is an architecture with its weights. It supplies the steps of [Model.forward] that work
// on each token alone. Their matrices have a row for each token, in multiples of [simd.Rows].
type network interface {
	// embed sets b.x, which is all zeros, to the tokens' first states.
	embed(b *batch) error
	// project sets each row of qkv to the query, key and value that a layer makes of that row of x.
	project(w *worker, layer int, qkv, x []float32, positions []int32)
	// reach is how many tokens to either side a token attends to in a layer.
	reach(layer int) int
	// finishLayer applies the rest of a layer, after attention, to x.
	finishLayer(w *worker, layer int, x, attended []float32)
}

// A shape is what the shared code needs to know of a model.
type shape struct {
	vocabulary, maxTokens        int
	hidden, inner, heads, layers int
	crossEncoder                 bool // it has a classifier that scores pairs of texts
}

// readArchitecture reads config.json.
func readArchitecture(dir string) (architecture, error) {
	var file struct {
		Type string `json:"model_type"`
	}
	found, err := ReadJSON(dir, "config.json", &file)
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, Damaged("there is no config.json")
	case file.Type == "bert":
		return readBERTConfig(dir)
	case file.Type == "modernbert":
		return readModernConfig(dir)
	}
	return nil, Unsupported("model_type %q", file.Type)
}

var errSizeOutOfRange = Damaged("config.json has a size that is missing or out of range")

// check returns an error unless the kernels can run a model of this shape.
func (s shape) check() error {
	switch {
	case !within(s.vocabulary, 1<<22) || !within(s.maxTokens-2, 1<<16) || !within(s.layers, 1<<8) || !within(s.heads, 1<<8):
		return errSizeOutOfRange
	case !within(s.hidden, simd.MaxDepth) || s.hidden%(s.heads*simd.Lanes) != 0:
		return Unsupported("hidden_size %d with %d heads", s.hidden, s.heads)
	case !within(s.inner, simd.MaxDepth) || s.inner%simd.Lanes != 0:
		return Unsupported("intermediate_size %d", s.inner)
	}
	return nil
}

func within(n, most int) bool { return n > 0 && n <= most }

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
