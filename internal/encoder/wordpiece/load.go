package wordpiece

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/memory"
)

// Load reads the tokenizer in a Hugging Face model folder: vocab.txt, or failing that
// the slower tokenizer.json, with the settings in tokenizer_config.json if it is there.
// A tokenizer that is missing, damaged or not WordPiece is [memory.ErrInvalid].
func Load(dir string) (*Tokenizer, error) {
	t := &Tokenizer{prefix: "##", maxWord: 100, clean: true}
	if err := t.load(dir); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "cannot use the tokenizer in %s: %w", dir, err)
	}
	return t, nil
}

// settings is tokenizer_config.json.
type settings struct {
	Class        string               `json:"tokenizer_class"`
	Lower        bool                 `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"` // nil follows Lower
	SplitCJK     bool                 `json:"tokenize_chinese_chars"`
	Unk          tokenName            `json:"unk_token"`
	Cls          tokenName            `json:"cls_token"`
	Sep          tokenName            `json:"sep_token"`
	Pad          tokenName            `json:"pad_token"`
	Mask         tokenName            `json:"mask_token"`
	Added        map[int32]addedToken `json:"added_tokens_decoder"`
}

type addedToken struct {
	ID         int32
	Content    string
	Special    bool
	Normalized bool
}

// A tokenName is written as a string, or as an object that holds one.
type tokenName struct{ Content string }

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Content string })(n))
	}
	return json.Unmarshal(data, &n.Content)
}

func (t *Tokenizer) load(dir string) error {
	s := settings{
		Lower: true, SplitCJK: true, Added: map[int32]addedToken{},
		Unk: tokenName{"[UNK]"}, Cls: tokenName{"[CLS]"}, Sep: tokenName{"[SEP]"}, Pad: tokenName{"[PAD]"}, Mask: tokenName{"[MASK]"},
	}
	err := t.readVocab(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = t.readTokenizerJSON(dir, &s)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no vocab.txt or tokenizer.json; choose a BERT model with a WordPiece tokenizer")
	} else if err != nil {
		return err
	}
	if err := readJSON(dir, "tokenizer_config.json", &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// These have a vocab.txt too, but find words in their own way.
	for _, other := range []string{"Japanese", "RoFormer", "Phobert", "Bertweet"} {
		if strings.Contains(s.Class, other) {
			return unsupported("it is a " + s.Class)
		}
	}
	t.lower = s.Lower
	t.splitCJK = s.SplitCJK
	t.stripAccents = *cmp.Or(s.StripAccents, &s.Lower)
	return t.setSpecial(s)
}

func (t *Tokenizer) setSpecial(s settings) error {
	t.special = []string{s.Unk.Content, s.Cls.Content, s.Sep.Content, s.Pad.Content, s.Mask.Content}
	for id, added := range s.Added {
		if added.Normalized && !added.Special {
			return unsupported("it adds words to its vocabulary")
		}
		if err := t.add(added.Content, id); err != nil {
			return err
		}
		t.special = append(t.special, added.Content)
	}
	missing := func(token string) bool {
		_, known := t.vocab[token]
		return !known || token == ""
	}
	if i := slices.IndexFunc(t.special[:3], missing); i >= 0 {
		return damaged(fmt.Sprintf("the vocabulary lacks %q", t.special[i]))
	}
	t.unk = t.vocab[s.Unk.Content]
	t.cls = t.vocab[s.Cls.Content]
	t.sep = t.vocab[s.Sep.Content]
	t.special = slices.DeleteFunc(t.special, missing)
	slices.SortFunc(t.special, func(a, b string) int { return len(b) - len(a) })
	for _, token := range t.special {
		t.specialStart[token[0]] = true
	}
	return nil
}

func (t *Tokenizer) add(token string, id int32) error {
	if id < 0 {
		return damaged("the vocabulary has a negative id")
	}
	t.vocab[token] = id
	t.size = max(t.size, int(id)+1)
	return nil
}

func (t *Tokenizer) readVocab(dir string) error {
	text, err := readText(dir, "vocab.txt")
	if err != nil {
		return err
	}
	t.vocab = make(map[string]int32, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		t.vocab[strings.TrimRightFunc(line, unicode.IsSpace)] = int32(t.size)
		t.size++
	}
	return nil
}

func (t *Tokenizer) readTokenizerJSON(dir string, s *settings) error {
	var file struct {
		Added      []addedToken `json:"added_tokens"`
		Normalizer struct {
			Type         string
			Lowercase    bool
			Clean        bool  `json:"clean_text"`
			SplitCJK     bool  `json:"handle_chinese_chars"`
			StripAccents *bool `json:"strip_accents"`
		}
		PreTokenizer struct{ Type string } `json:"pre_tokenizer"`
		Model        struct {
			Type    string // older files have none
			Vocab   json.RawMessage
			Unk     string `json:"unk_token"`
			Prefix  string `json:"continuing_subword_prefix"`
			MaxWord int    `json:"max_input_chars_per_word"`
		}
	}
	if err := readJSON(dir, "tokenizer.json", &file); err != nil {
		return err
	}
	model, n := file.Model, file.Normalizer
	switch {
	case model.MaxWord <= 0 || cmp.Or(model.Type, "WordPiece") != "WordPiece":
		return unsupported("it is " + cmp.Or(model.Type, "not WordPiece"))
	case model.MaxWord > 1000: // splitting a word takes cubic time
		return unsupported("it splits words of over 1,000 characters")
	case n.Type != "BertNormalizer" || file.PreTokenizer.Type != "BertPreTokenizer":
		return unsupported("it does not split text as BERT does")
	case json.Unmarshal(model.Vocab, &t.vocab) != nil || t.vocab == nil:
		return damaged("tokenizer.json has no valid vocabulary")
	}
	t.prefix = model.Prefix
	t.maxWord = model.MaxWord
	t.clean = n.Clean
	s.Lower = n.Lowercase
	s.SplitCJK = n.SplitCJK
	s.StripAccents = n.StripAccents
	s.Unk.Content = model.Unk
	for token, id := range t.vocab {
		if err := t.add(token, id); err != nil {
			return err
		}
	}
	for _, added := range file.Added {
		s.Added[added.ID] = added
	}
	return nil
}

func readJSON(dir, name string, into any) error {
	text, err := readText(dir, name)
	if err == nil && json.Unmarshal([]byte(text), into) != nil {
		return damaged(name + " is not the JSON expected")
	}
	return err
}

func readText(dir, name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if !utf8.Valid(data) {
		return "", damaged(name + " is not UTF-8")
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

func damaged(cause string) error {
	return errors.New(cause + "; download the model again")
}

func unsupported(cause string) error {
	return errors.New(cause + "; choose a BERT model with a plain WordPiece tokenizer")
}
