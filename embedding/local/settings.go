package local

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/encoder"
)

// settings are what sentence-transformers adds to an encoder.
type settings struct {
	pooling        string // "mean" or "cls"
	maxTokens      int
	lower          bool
	query, passage string // prefixes
}

// readSettings reads a model's settings. For a missing file, it uses the defaults of
// sentence-transformers.
func readSettings(dir string, m *encoder.Model) (settings, error) {
	var (
		modules  []struct{ Type, Path string }
		sentence struct {
			MaxTokens int  `json:"max_seq_length"`
			Lower     bool `json:"do_lower_case"`
		}
		tokenizer struct {
			MaxTokens float64 `json:"model_max_length"` // 1e30 for no limit
		}
		general struct{ Prompts map[string]string }
		origin  struct {
			Name          string `json:"_name_or_path"`
			Architectures []string
		}
	)
	for name, into := range map[string]any{
		"modules.json": &modules, "sentence_bert_config.json": &sentence, "tokenizer_config.json": &tokenizer,
		"config_sentence_transformers.json": &general, "config.json": &origin,
	} {
		if _, err := encoder.ReadJSON(dir, name, into); err != nil {
			return settings{}, err
		}
	}
	if len(modules) == 0 && slices.ContainsFunc(origin.Architectures, isClassifier) {
		return settings{}, encoder.Unsupported("embedding with a classifier or cross-encoder")
	}

	most := float64(m.MaxTokens())
	s := settings{
		pooling:   "mean",
		maxTokens: int(min(cmp.Or(float64(sentence.MaxTokens), tokenizer.MaxTokens, most), most)),
		lower:     sentence.Lower,
		query:     general.Prompts["query"],
		passage:   cmp.Or(general.Prompts["document"], general.Prompts["passage"]),
	}
	if s.maxTokens < 3 {
		return s, encoder.Damaged("the greatest length is given as %d tokens", s.maxTokens)
	}
	if s.query+s.passage == "" && isE5(origin.Name, m.Digest()) {
		s.query, s.passage = "query: ", "passage: "
	}
	for _, module := range modules {
		switch path.Ext(module.Type) {
		case ".Transformer", ".Normalize":
		case ".Pooling":
			if err := s.readPooling(dir, path.Join(module.Path, "config.json")); err != nil {
				return s, err
			}
		default:
			return s, encoder.Unsupported("the module %s", module.Type)
		}
	}
	return s, nil
}

// readPooling accepts both a mode's name and the older flag for each mode.
func (s *settings) readPooling(dir, name string) error {
	var file map[string]any
	found, err := encoder.ReadJSON(dir, name, &file)
	if err != nil {
		return err
	}
	if !found {
		return encoder.Damaged("there is no %s", name)
	}
	var modes []string
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && file[key] == true {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "_tokens"), "_token"))
		}
	}
	named, _ := file["pooling_mode"].(string)
	s.pooling = cmp.Or(named, strings.Join(modes, "+"))
	switch {
	case s.pooling != "mean" && s.pooling != "cls":
		return encoder.Unsupported("the pooling %q in %s", s.pooling, name)
	case file["include_prompt"] == false && s.query+s.passage != "":
		return encoder.Unsupported("pooling that leaves out the prompt")
	}
	return nil
}

func isClassifier(architecture string) bool {
	return strings.HasSuffix(architecture, "ForSequenceClassification")
}

// isE5 recognises the E5 models, which need prefixes but do not declare them. The files of
// intfloat/e5-small-v2 do not even give its name, so it is recognised by the digest of its weights.
func isE5(name, digest string) bool {
	return digest == "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1" ||
		strings.Contains(name, "e5-") && regexp.MustCompile(`\be5-(small|base|large)`).MatchString(name)
}
