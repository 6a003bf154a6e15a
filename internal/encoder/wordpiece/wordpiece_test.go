package wordpiece

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

var tiny = strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] a b ##a ##b un ##able ##ab cafe café Café Cafe 中 文 ##文 , $ [ ]")

type files map[string]string

func (f files) load(t testing.TB) (*Tokenizer, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir)
}

func loadTiny(t *testing.T, config string) *Tokenizer {
	t.Helper()
	tok, err := files{"vocab.txt": strings.Join(tiny, "\n") + "\n", "tokenizer_config.json": config}.load(t)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func spell(ids []int32) string {
	var pieces []string
	for _, id := range ids {
		pieces = append(pieces, tiny[id])
	}
	return strings.Join(pieces, " ")
}

func TestEncodeSplitsAsBERTDoes(t *testing.T) {
	for _, c := range []struct{ config, text, want string }{
		{`{}`, " \t\n", ""},
		{`{}`, "UNABLE,unaba$", "un ##able , un ##ab ##a $"},
		{`{}`, "unx a", "[UNK] a"},
		{`{}`, "Café cafe\u0301", "cafe cafe"},
		{`{}`, "a中文b", "a 中 文 b"},
		{`{}`, "a\x00\u200b\xff\fb\u00a0b", "a ##b b"},
		{`{}`, "a[SEP]b [sep]", "a [SEP] b [ [UNK] ]"},
		{`{}`, strings.Repeat("a", 100), "a" + strings.Repeat(" ##a", 99)},
		{`{}`, strings.Repeat("a", 101), "[UNK]"},
		{`{}`, "a\u2e43b a\u1ac0", "[UNK] [UNK]"}, // newer than the reference's tables
		{`{"do_lower_case": false}`, "Café", "Café"},
		{`{"do_lower_case": false, "strip_accents": true}`, "Café", "Cafe"},
		{`{"strip_accents": false}`, "Café", "café"},
		{`{"tokenize_chinese_chars": false}`, "中文", "中 ##文"},
		{`{"unk_token": {"content": "[MASK]"}, "pad_token": null}`, "x", "[MASK]"},
	} {
		want := strings.Join(strings.Fields("[CLS] "+c.want+" [SEP]"), " ")
		if got := spell(loadTiny(t, c.config).Encode(c.text, 512)); got != want {
			t.Errorf("with %s, %q is %s, want %s", c.config, c.text, got, want)
		}
	}
}

func TestEncodeTruncatesWithinAWord(t *testing.T) {
	tok := loadTiny(t, `{}`)
	for limit, want := range map[int]string{-1: "[CLS] [SEP]", 2: "[CLS] [SEP]", 4: "[CLS] a un [SEP]", 5: "[CLS] a un ##able [SEP]"} {
		if got := spell(tok.Encode("a unable b", limit)); got != want {
			t.Errorf("in %d tokens: %s, want %s", limit, got, want)
		}
	}
}

func TestEncodePairShortensTheLongerText(t *testing.T) {
	tok := loadTiny(t, `{}`)
	for _, c := range []struct{ a, b, limit, keptA, keptB int }{
		{2, 3, 10, 2, 3}, {0, 0, 10, 0, 0}, {2, 30, 10, 2, 5}, {30, 2, 10, 5, 2},
		{30, 20, 10, 4, 3}, {20, 30, 10, 3, 4}, {20, 20, 10, 3, 4}, {30, 20, 9, 3, 3}, {5, 5, 0, 0, 0},
	} {
		ids, firstLen := tok.EncodePair(strings.Repeat("a ", c.a), strings.Repeat("b ", c.b), c.limit)
		want := "[CLS] " + strings.Repeat("a ", c.keptA) + "[SEP] " + strings.Repeat("b ", c.keptB) + "[SEP]"
		if got := spell(ids); got != want || firstLen != c.keptA+2 {
			t.Errorf("%+v: %s, with %d of type 0", c, got, firstLen)
		}
	}
}

const tokenizerJSON = `{
	"added_tokens": [{"id": 5, "content": "<x>", "special": true}],
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "##b": 4}}}`

func TestLoadReadsEachForm(t *testing.T) {
	for _, f := range []files{
		{"tokenizer.json": tokenizerJSON},
		{
			"vocab.txt":             "\ufeff[UNK]\r\n[CLS]\r\n[SEP]\r\na\r\n##b",
			"tokenizer_config.json": "\ufeff" + `{"added_tokens_decoder": {"5": {"content": "<x>", "special": true}}}`,
		},
	} {
		tok, err := f.load(t)
		if err != nil {
			t.Fatal(err)
		}
		if got := tok.Encode("AB c<x>", 9); !slices.Equal(got, []int32{1, 3, 4, 0, 5, 2}) || tok.Size() != 6 {
			t.Errorf("%q gives %v, and size %d", f, got, tok.Size())
		}
	}
}

func TestLoadSaysWhyItCannot(t *testing.T) {
	const vocab = "[UNK]\n[CLS]\n[SEP]\n"
	for want, f := range map[string]files{
		"no vocab.txt":                 {},
		`lacks "[CLS]"`:                {"vocab.txt": "[UNK]\n"},
		"not UTF-8":                    {"vocab.txt": vocab + "\xff"},
		"tokenizer_config.json is not": {"vocab.txt": vocab, "tokenizer_config.json": "{"},
		"BertJapaneseTokenizer":        {"vocab.txt": vocab, "tokenizer_config.json": `{"tokenizer_class": "BertJapaneseTokenizer"}`},
		"adds words":                   {"vocab.txt": vocab, "tokenizer_config.json": `{"added_tokens_decoder": {"3": {"content": "x", "normalized": true}}}`},
		"it is Unigram":                {"tokenizer.json": `{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`},
		"tokenizer.json is not":        {"tokenizer.json": tokenizerJSON[:100]},
		"words of over":                {"tokenizer.json": strings.Replace(tokenizerJSON, `_word": `, `_word": 1000`, 1)},
		"negative id":                  {"tokenizer.json": strings.Replace(tokenizerJSON, ": 3", ": -3", 1)},
		"as BERT does":                 {"tokenizer.json": strings.Replace(tokenizerJSON, "BertNormalizer", "NFKC", 1)},
	} {
		if _, err := f.load(t); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
}

func realModel(tb testing.TB) string {
	dir := os.Getenv("LOAM_TEST_MODEL")
	if dir == "" {
		tb.Skip("set LOAM_TEST_MODEL to a folder that holds sentence-transformers/all-MiniLM-L6-v2")
	}
	return dir
}

// testdata/ids.json is the output of tokenizers 0.23.3, unpadded and truncated to 256.
func TestIDsEqualTheReference(t *testing.T) {
	tok, err := Load(realModel(t))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	var want [][]int32
	for name, into := range map[string]any{"testdata/texts.json": &texts, "testdata/ids.json": &want} {
		data, err := os.ReadFile(name)
		if err := errors.Join(err, json.Unmarshal(data, into)); err != nil {
			t.Fatal(err)
		}
	}
	for i, text := range texts {
		if got := tok.Encode(text, 256); !slices.Equal(got, want[i]) {
			t.Errorf("%q is %v, want %v", text, got, want[i])
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	dir := realModel(b)
	for b.Loop() {
		if _, err := Load(dir); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzEncode(f *testing.F) {
	tok, err := files{"vocab.txt": strings.Join(tiny, "\n")}.load(f)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("UNABLE,unaba$ Café", "a中文[SEP]\xff\u200bİ", uint8(9))
	f.Fuzz(func(t *testing.T, a, b string, n uint8) {
		inner := func(s string) []int32 {
			ids := tok.Encode(s, 1<<20)
			return ids[1 : len(ids)-1]
		}
		first, second, most := inner(a), inner(b), int(n)+3
		if both := inner(a + " " + b); !slices.Equal(both, slices.Concat(first, second)) {
			t.Errorf("together they are %s", spell(both))
		}
		if cut := tok.Encode(a, most); !slices.Equal(cut[1:len(cut)-1], first[:min(len(first), most-2)]) {
			t.Errorf("cut, it is %s", spell(cut))
		}
		pair, at := tok.EncodePair(a, b, most)
		if len(pair) != min(most, len(first)+len(second)+3) || !slices.Equal(pair[1:at-1], first[:at-2]) || !slices.Equal(pair[at:len(pair)-1], second[:len(pair)-1-at]) {
			t.Errorf("the pair is %s", spell(pair))
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(tokenizerJSON, `{"do_lower_case": false, "unk_token": {"content": "a"}}`, "AB c<x>")
	f.Add("[UNK]\n[CLS]\n[SEP]\na\n##b\n\n", `{"added_tokens_decoder": {"5": {"content": "<x>", "special": true}}}`, "ab <x>")
	f.Fuzz(func(t *testing.T, vocabulary, config, text string) {
		name := "vocab.txt"
		if strings.HasPrefix(vocabulary, "{") {
			name = "tokenizer.json"
		}
		tok, err := files{name: vocabulary, "tokenizer_config.json": config}.load(t)
		if err != nil {
			if !errors.Is(err, memory.ErrInvalid) {
				t.Fatal(err)
			}
			return
		}
		if ids := tok.Encode(text, 16); len(ids) < 2 || len(ids) > 16 || slices.Min(ids) < 0 || int(slices.Max(ids)) >= tok.Size() {
			t.Errorf("got %v from a vocabulary of %d", ids, tok.Size())
		}
	})
}
