package berttest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

// The ModernBERT model's settings, beside [Hidden], [Inner] and [Heads]. Its first and last layers
// are global. Its tokens are single bytes, and two that mark the start and the end.
const (
	ModernLayers = 3
	Reach        = 10 // of the local layer, to either side
	GlobalTheta  = 5000
	LocalTheta   = 50

	modernVocabulary = 258
)

// WriteModern fills dir with a ModernBERT sentence model, in the layout of Hugging Face.
func WriteModern(dir string) error {
	return writeFiles(dir, map[string]string{
		"config.json": fmt.Sprintf(`{"model_type": "modernbert", "architectures": ["ModernBertModel"],
			"hidden_activation": "gelu", "mlp_bias": false, "vocab_size": %d, "max_position_embeddings": 8192,
			"hidden_size": %d, "intermediate_size": %d, "num_attention_heads": %d, "num_hidden_layers": %d,
			"global_attn_every_n_layers": 2, "local_attention": %d, "global_rope_theta": %d, "local_rope_theta": %d}`,
			modernVocabulary, Hidden, Inner, Heads, ModernLayers, 2*Reach, GlobalTheta, LocalTheta),
		"modules.json": `[{"path": "", "type": "sentence_transformers.models.Transformer"},
			{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`,
		"1_Pooling/config.json":     `{"pooling_mode_cls_token": true}`,
		"sentence_bert_config.json": `{"max_seq_length": 8192}`,
		"tokenizer.json":            byteTokenizer(),
		"model.safetensors":         string(Safetensors(ModernTensors(), "")),
	})
}

// byteTokenizer returns a tokenizer.json for byte-level BPE, in which a byte's id is its value.
func byteTokenizer() string {
	// The format writes each byte that is not a visible character as one of the characters from U+0100 on.
	vocabulary := map[string]int{}
	substitute := rune(0x100)
	for b := range 256 {
		char := rune(b)
		if b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			char = substitute
			substitute++
		}
		vocabulary[string(char)] = b
	}
	encoded, _ := json.Marshal(vocabulary) // strings and integers always encode
	const (
		flags     = `"single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": true`
		byteLevel = `{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true}`
		cls       = `{"SpecialToken": {"id": "[CLS]", "type_id": 0}}`
		sep       = `{"SpecialToken": {"id": "[SEP]", "type_id": 0}}`
		first     = `{"Sequence": {"id": "A", "type_id": 0}}`
		second    = `{"Sequence": {"id": "B", "type_id": 0}}`
	)
	return `{"version": "1.0",
		"added_tokens": [{"id": 256, "content": "[CLS]", ` + flags + `}, {"id": 257, "content": "[SEP]", ` + flags + `}],
		"normalizer": null, "pre_tokenizer": ` + byteLevel + `, "decoder": ` + byteLevel + `,
		"post_processor": {"type": "TemplateProcessing",
			"single": [` + cls + `,` + first + `,` + sep + `],
			"pair": [` + cls + `,` + first + `,` + sep + `,` + second + `,` + sep + `],
			"special_tokens": {
				"[CLS]": {"id": "[CLS]", "ids": [256], "tokens": ["[CLS]"]},
				"[SEP]": {"id": "[SEP]", "ids": [257], "tokens": ["[SEP]"]}}},
		"model": {"type": "BPE", "vocab": ` + string(encoded) + `, "merges": []}}`
}

// ModernTensors is [Tensors] for the ModernBERT model.
func ModernTensors() map[string]Tensor {
	r, all := rand.New(rand.NewPCG(3, 4)), map[string]Tensor{}
	all["embeddings.tok_embeddings.weight"] = random(r, 0, 1, modernVocabulary, Hidden)
	all["embeddings.norm.weight"] = random(r, 1, 0.25, Hidden)
	all["final_norm.weight"] = random(r, 1, 0.25, Hidden)
	for i := range ModernLayers {
		p := fmt.Sprintf("layers.%d.", i)
		if i > 0 {
			all[p+"attn_norm.weight"] = random(r, 1, 0.25, Hidden)
		}
		all[p+"attn.Wqkv.weight"] = random(r, 0, 0.25, 3*Hidden, Hidden)
		all[p+"attn.Wo.weight"] = random(r, 0, 0.125, Hidden, Hidden)
		all[p+"mlp_norm.weight"] = random(r, 1, 0.25, Hidden)
		all[p+"mlp.Wi.weight"] = random(r, 0, 0.25, 2*Inner, Hidden)
		all[p+"mlp.Wo.weight"] = random(r, 0, 0.0625, Hidden, Inner)
	}
	return all
}
