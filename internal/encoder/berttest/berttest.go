// Package berttest makes tiny BERT and ModernBERT models with seeded random weights, for tests that
// run offline. Texts with words in common get near vectors, but the models know no meanings.
package berttest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The BERT model's sizes. Its tokens are single letters and digits, so a word takes several.
const (
	Hidden    = 64
	Inner     = 96
	Heads     = 2
	Layers    = 2
	MaxTokens = 128
)

// A Tensor is values in row-major order.
type Tensor struct {
	Shape  []int
	Values []float32
}

// Write fills dir with a sentence model, in the layout of Hugging Face.
func Write(dir string) error {
	return write(dir, "BertModel", map[string]string{
		"modules.json": `[{"path": "", "type": "sentence_transformers.models.Transformer"},
			{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`,
		"1_Pooling/config.json":     `{"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}`,
		"sentence_bert_config.json": fmt.Sprintf(`{"max_seq_length": %d}`, MaxTokens),
		"model.safetensors":         string(Safetensors(Tensors(), "")),
	})
}

// WriteCrossEncoder fills dir with a cross-encoder that has the same weights.
func WriteCrossEncoder(dir string) error {
	return write(dir, "BertForSequenceClassification", map[string]string{"model.safetensors": string(Safetensors(Tensors(), "bert."))})
}

func write(dir, architecture string, files map[string]string) error {
	files["vocab.txt"] = strings.Join(vocabulary(), "\n") + "\n"
	files["tokenizer_config.json"] = `{"do_lower_case": true}`
	files["config.json"] = fmt.Sprintf(`{"model_type": "bert", "architectures": [%q], "id2label": {"0": "LABEL_0"},
		"hidden_act": "gelu", "position_embedding_type": "absolute", "vocab_size": %d, "max_position_embeddings": %d,
		"hidden_size": %d, "intermediate_size": %d, "num_attention_heads": %d, "num_hidden_layers": %d}`,
		architecture, len(vocabulary()), MaxTokens, Hidden, Inner, Heads, Layers)
	return writeFiles(dir, files)
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func vocabulary() []string {
	tokens := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
	for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		tokens = append(tokens, string(r), "##"+string(r))
	}
	return tokens
}

// Tensors returns the weights by name. They are the same on every machine.
func Tensors() map[string]Tensor {
	r, all := rand.New(rand.NewPCG(1, 2)), map[string]Tensor{}
	add := func(name string, mean, spread float32, shape ...int) { all[name] = random(r, mean, spread, shape...) }
	linear := func(name string, spread float32, outputs, inputs int) {
		add(name+".weight", 0, spread, outputs, inputs)
		add(name+".bias", 0, 0.0625, outputs)
	}
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, 0.25, Hidden)
		add(name+".LayerNorm.bias", 0, 0.0625, Hidden)
	}
	add("embeddings.word_embeddings.weight", 0, 1, len(vocabulary()), Hidden)
	add("embeddings.position_embeddings.weight", 0, 0.25, MaxTokens, Hidden)
	add("embeddings.token_type_embeddings.weight", 0, 0.125, 2, Hidden)
	norm("embeddings")
	for i := range Layers {
		p := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"query", "key", "value"} {
			linear(p+"attention.self."+name, 0.25, Hidden, Hidden)
		}
		linear(p+"attention.output.dense", 0.125, Hidden, Hidden)
		linear(p+"intermediate.dense", 0.25, Inner, Hidden)
		linear(p+"output.dense", 0.0625, Hidden, Inner)
		norm(p + "attention.output")
		norm(p + "output")
	}
	linear("pooler.dense", 0.25, Hidden, Hidden)
	linear("classifier", 0.5, 1, Hidden)
	return all
}

func random(r *rand.Rand, mean, spread float32, shape ...int) Tensor {
	values := make([]float32, shape[0]*append(shape, 1)[1])
	for i := range values {
		values[i] = mean + spread*float32(r.IntN(2049)-1024)/1024
	}
	return Tensor{shape, values}
}

// Safetensors encodes tensors as F32, with prefix before each name but the classifier's.
func Safetensors(tensors map[string]Tensor, prefix string) []byte {
	header := map[string]any{"__metadata__": map[string]string{"format": "pt"}}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		t, start := tensors[name], len(data)
		for _, v := range t.Values {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
		if !strings.HasPrefix(name, "classifier.") {
			name = prefix + name
		}
		header[name] = map[string]any{"dtype": "F32", "shape": t.Shape, "data_offsets": []int{start, len(data)}}
	}
	text, _ := json.Marshal(header) // strings and integers always encode
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data)
}
