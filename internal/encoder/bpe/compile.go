package bpe

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxID keeps a wrong id from exhausting memory. The largest vocabularies have about 260,000 tokens.
const maxID = 1 << 21

// tokenizerFile is tokenizer.json.
type tokenizerFile struct {
	Added         []addedToken `json:"added_tokens"`
	Normalizer    *step        `json:"normalizer"`
	PreTokenizer  *step        `json:"pre_tokenizer"`
	PostProcessor *step        `json:"post_processor"`
	Model         struct {
		Type         string         `json:"type"`
		Dropout      float64        `json:"dropout"`
		Unknown      string         `json:"unk_token"`
		Prefix       string         `json:"continuing_subword_prefix"`
		Suffix       string         `json:"end_of_word_suffix"`
		ByteFallback bool           `json:"byte_fallback"`
		IgnoreMerges bool           `json:"ignore_merges"`
		Vocab        jsontext.Value `json:"vocab"` // other kinds of model give it other forms
		Merges       []mergePair    `json:"merges"`
	} `json:"model"`
}

// A mergePair is written as two strings, or in older files as one with a space in it.
type mergePair [2]string

func (p *mergePair) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '[' {
		return json.UnmarshalDecode(decoder, (*[2]string)(p))
	}
	var both string
	err := json.UnmarshalDecode(decoder, &both)
	p[0], p[1], _ = strings.Cut(both, " ")
	return err
}

// compile makes a tokenizer's settings and tables from the content of tokenizer.json.
func compile(source []byte) (*Tokenizer, error) {
	var file tokenizerFile
	if err := json.Unmarshal(bytes.TrimPrefix(source, []byte("\ufeff")), &file); err != nil {
		return nil, damaged("tokenizer.json is not the JSON expected")
	}
	model := file.Model
	switch {
	case model.Type != "BPE":
		return nil, unsupported("its model is %s", cmp.Or(model.Type, "of no stated type"))
	case model.Dropout != 0:
		return nil, unsupported("it drops merges at random")
	case model.Prefix != "" || model.Suffix != "":
		return nil, unsupported("it marks the parts of a word with a prefix or suffix")
	case model.ByteFallback:
		return nil, unsupported("it falls back to byte tokens")
	}
	t := &Tokenizer{settings: settings{IgnoreMerges: model.IgnoreMerges, LongestToken: 1}}
	if err := t.readSteps(&file); err != nil {
		return nil, err
	}
	if err := t.readTables(&file); err != nil {
		return nil, err
	}
	for _, token := range file.Added {
		if token.Content == "" {
			continue
		}
		if err := t.countID(token.ID); err != nil {
			return nil, err
		}
		if token.Normalized && t.NFC {
			token.Content = composeNFC(token.Content)
		}
		t.LongestToken = max(t.LongestToken, len(token.Content))
		t.Added = append(t.Added, token)
	}
	return t, nil
}

// countID checks an id, and makes sure that Size covers it.
func (s *settings) countID(id int32) error {
	if id < 0 || id > maxID {
		return damaged("tokenizer.json has the id %d, which is not between 0 and %d", id, maxID)
	}
	s.IDCount = max(s.IDCount, int(id)+1)
	return nil
}

func (t *Tokenizer) readTables(file *tokenizerFile) error {
	var ids map[string]int32
	if err := json.Unmarshal(file.Model.Vocab, &ids); err != nil || len(ids) == 0 {
		return damaged("tokenizer.json has no valid vocabulary")
	}
	for _, id := range ids {
		if err := t.countID(id); err != nil {
			return err
		}
	}
	alphabet := byteAlphabet()
	tokens := make([]string, t.IDCount)
	for spelling, id := range ids {
		if tokens[id] != "" {
			return damaged("two tokens have the id %d", id)
		}
		tokens[id] = spelledBytes(spelling, alphabet)
		t.LongestToken = max(t.LongestToken, len(tokens[id]))
	}
	t.vocabulary = newVocabulary(tokens)
	for b := range t.ByteIDs {
		t.ByteIDs[b] = t.vocabulary.find(string([]byte{byte(b)}))
		if t.ByteIDs[b] == noID && file.Model.Unknown != "" {
			return unsupported("it reads some bytes as an unknown token")
		}
	}

	merges := make([]merge, len(file.Model.Merges))
	for rank, pair := range file.Model.Merges {
		left, hasLeft := ids[pair[0]]
		right, hasRight := ids[pair[1]]
		joined, hasJoined := ids[pair[0]+pair[1]]
		if !hasLeft || !hasRight || !hasJoined {
			return damaged("the merge of %q and %q needs a token that the vocabulary lacks", pair[0], pair[1])
		}
		merges[rank] = merge{left: left, right: right, rank: int32(rank), joined: joined}
	}
	t.merges = newMergeTable(merges, len(tokens))
	return nil
}

// byteAlphabet maps the characters in which a vocabulary is spelled to the bytes that they stand for.
// A byte that is a visible Latin-1 character stands for itself. The others take the code points from 256 up.
func byteAlphabet() map[rune]byte {
	alphabet := make(map[rune]byte, 256)
	substitute := rune(256)
	for b := range rune(256) {
		if '!' <= b && b <= '~' || b >= '¡' && b != '\u00ad' {
			alphabet[b] = byte(b)
		} else {
			alphabet[substitute] = byte(b)
			substitute++
		}
	}
	return alphabet
}

// spelledBytes returns the bytes of a token, or "" if it is not spelled in the alphabet.
// No word can match such a token.
func spelledBytes(spelling string, alphabet map[rune]byte) string {
	token := make([]byte, 0, len(spelling))
	for _, r := range spelling {
		b, known := alphabet[r]
		if !known {
			return ""
		}
		token = append(token, b)
	}
	return string(token)
}
