package bpe

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

const byteLevel = `{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true}`

// tinyJSON is a tokenizer whose tokens are those of tiny. Ġ is a space, and Ã and © are the bytes of é.
const tinyJSON = `{
	"added_tokens": [
		{"id": 12, "content": "<s>"}, {"id": 13, "content": "</s>"}, {"id": 14, "content": "<m>", "lstrip": true},
		{"id": 15, "content": "cc", "single_word": true}, {"id": 16, "content": "e\u0301!", "normalized": true}],
	"normalizer": {"type": "NFC"},
	"pre_tokenizer": ` + byteLevel + `,
	"post_processor": {"type": "TemplateProcessing",
		"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}}],
		"pair": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}},
			{"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "</s>", "type_id": 1}}],
		"special_tokens": {"<s>": {"ids": [12]}, "</s>": {"ids": [13]}}},
	"model": {"type": "BPE", "dropout": null, "ignore_merges": false,
		"vocab": {"a": 0, "b": 1, "c": 2, "Ġ": 3, "bc": 4, "ab": 5, "aa": 6, "Ġa": 7, "abc": 8, "Ã": 9, "©": 10, "Ã©": 11},
		"merges": [["b", "c"], ["a", "b"], "a a", ["Ġ", "a"], ["Ã", "©"]]}}`

var tiny = strings.Fields("a b c _ bc ab aa _a abc Ã © é <s> </s> <m> cc é!")

// writeTiny returns a folder with tinyJSON in it, after pairs of replacements.
func writeTiny(t testing.TB, replacements ...string) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "tokenizer.json"), strings.NewReplacer(replacements...).Replace(tinyJSON))
	return dir
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func spell(ids []int32) string {
	var pieces []string
	for _, id := range ids {
		pieces = append(pieces, tiny[id])
	}
	return strings.Join(pieces, " ")
}

func TestEncodeMergesByRankAndFindsAddedTokens(t *testing.T) {
	tok := mustLoad(t, writeTiny(t), "")
	for text, want := range map[string]string{
		"":           "<s> </s>",
		"abc":        "<s> a bc </s>",
		"aaa":        "<s> aa a </s>",
		"ab  a":      "<s> ab _ _a </s>",
		"axb\xff":    "<s> ab </s>", // bytes that the vocabulary lacks are left out
		"e\u0301":    "<s> é </s>",
		"é!e\u0301!": "<s> é! é! </s>",
		"a</s>b":     "<s> a </s> b </s>",
		"a  <m> ":    "<s> a <m> _ </s>",
		"cc acc":     "<s> cc _a c c </s>",
	} {
		if got := spell(tok.Encode(text, 99)); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	if tok.Size() != 17 {
		t.Errorf("the size is %d, want 17", tok.Size())
	}
}

func TestIgnoreMergesTakesAKnownWordWhole(t *testing.T) {
	tok := mustLoad(t, writeTiny(t, `"ignore_merges": false`, `"ignore_merges": true`), "")
	if got, want := spell(tok.Encode("abc<m>abca", 99)), "<s> abc <m> a bc a </s>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPatternsSplitWords(t *testing.T) {
	for _, c := range []struct{ pattern, words string }{
		{gpt2Pattern, "It|'s| 12345| | camelCase|'|S| ?!|\n\n|\n|e|\u0301|  "},
		{o200kPattern, "It'S| |123|45| | camel|Case|.HTTPServer| ?!\n/| \n| | 中文|ABC|\t|1"},
		{o200kPattern, "\u0301|AB|\n|\U0002EBF0's"},
	} {
		var got []string
		for text := strings.ReplaceAll(c.words, "|", ""); text != ""; {
			size := splitters[c.pattern](text)
			got = append(got, text[:size])
			text = text[size:]
		}
		if strings.Join(got, "|") != c.words {
			t.Errorf("got %q, want %q", got, c.words)
		}
	}
}

func TestNormalizingAddsNothingToALongRunOfMarks(t *testing.T) {
	got := composeNFC("a" + strings.Repeat("\u0301", 40) + "\u0323")
	if want := "\u1ea1" + strings.Repeat("\u0301", 40); got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func TestEncodeStopsAtTheLimit(t *testing.T) {
	tok := mustLoad(t, writeTiny(t), "")
	word := strings.Repeat("a", 1<<20)
	for limit, want := range map[int]string{-1: "<s> </s>", 2: "<s> </s>", 4: "<s> aa aa </s>"} {
		if got := spell(tok.Encode(word, limit)); got != want {
			t.Errorf("in %d tokens: %s, want %s", limit, got, want)
		}
	}
	if got := len(tok.Encode(word, len(word))); got != 1<<19+2 {
		t.Errorf("the whole word has %d tokens", got)
	}
}

func TestLoadSaysWhyItCannot(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"BPE"`, `"Unigram"`, "its model is Unigram"},
		{`"NFC"`, `"NFKC"`, `the normalizer "NFKC"`},
		{`"dropout": null`, `"dropout": 0.1`, "at random"},
		{`"dropout": null`, `"unk_token": "a"`, "unknown token"},
		{`"ByteLevel"`, `"Metaspace"`, "not byte-level"},
		{`"add_prefix_space": false`, `"add_prefix_space": true`, "adds a space"},
		{byteLevel, splitBy(`\w+`), `the pattern "\\w+"`},
		{`"TemplateProcessing"`, `"RobertaProcessing"`, "not one template"},
		{`"id": "A"`, `"id": "B"`, `["B"] in place of ["A"]`},
		{`"ids": [12]`, `"ids": []`, "no id"},
		{`"a": 0`, `"a": 2000000000`, "the id 2000000000"},
		{`"b": 1`, `"b": 0`, "two tokens have the id 0"},
		{`"a a"`, `"c c"`, `the merge of "c" and "c"`},
		{`]]}}`, `]]`, "not the JSON expected"},
	} {
		_, err := Load(writeTiny(t, c.from, c.to), "")
		if !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v, want %s", c.to, err, c.want)
		}
	}
}

func splitBy(pattern string) string {
	return `{"type": "Sequence", "pretokenizers": [
		{"type": "Split", "behavior": "Isolated", "pattern": {"Regex": ` + strconv.Quote(pattern) + `}},
		{"type": "ByteLevel", "use_regex": false}]}`
}

func TestCacheIsUsedOnlyWhenIntactAndCurrent(t *testing.T) {
	dir, cacheDir := writeTiny(t), t.TempDir()
	check := func(when string, wantMapped bool, want string) {
		t.Helper()
		tok := mustLoad(t, dir, cacheDir)
		if got := spell(tok.Encode("abc <m>", 9)); got != want || (tok.mapped != nil) != wantMapped {
			t.Errorf("%s: %s, from the cache: %v", when, got, tok.mapped != nil)
		}
		if err := tok.Close(); err != nil {
			t.Fatal(err)
		}
	}
	check("at first", false, "<s> a bc <m> </s>")
	check("again", true, "<s> a bc <m> </s>")

	paths, _ := filepath.Glob(filepath.Join(cacheDir, "*"))
	good, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(good)
	flipped[len(flipped)-1] ^= 1
	for _, bad := range [][]byte{nil, good[:3], good[:len(good)/2], flipped} {
		writeFile(t, paths[0], string(bad))
		check("after damage", false, "<s> a bc <m> </s>")
		check("after repair", true, "<s> a bc <m> </s>")
	}

	writeFile(t, filepath.Join(dir, "tokenizer.json"), "\ufeff"+strings.Replace(tinyJSON, `["b", "c"], `, "", 1))
	check("after a change", false, "<s> ab c <m> </s>")
	cacheDir = paths[0]
	check("with a file in place of the cache folder", false, "<s> ab c <m> </s>")
}

func FuzzEncode(f *testing.F) {
	tokenizers := []*Tokenizer{mustLoad(f, writeTiny(f), ""), mustLoad(f, writeTiny(f, byteLevel, splitBy(o200kPattern)), "")}
	f.Add("aabc  <m>cc e\u0301!'S\xff\r\n\u0301A12345", uint8(7))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		for _, tok := range tokenizers {
			ids := tok.Encode(text, int(limit))
			if len(ids) > max(int(limit), 2) || ids[0] != 12 || ids[len(ids)-1] != 13 {
				t.Fatalf("in %d tokens: %v", limit, ids)
			}
			if slices.Min(ids) < 0 || int(slices.Max(ids)) >= tok.Size() {
				t.Fatalf("an id is out of range: %v", ids)
			}
		}
	})
}

func FuzzATokenizerIsRefusedOrGivesIDsInRange(f *testing.F) {
	f.Add(tinyJSON)
	f.Add(strings.Replace(tinyJSON, byteLevel, splitBy(o200kPattern), 1))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, file string) {
		const text = "aabc  <m>cc e\u0301!'S\xff\r\n abé"
		writeFile(t, filepath.Join(dir, "tokenizer.json"), file)
		compiled, err := Load(dir, "")
		if err != nil {
			return
		}
		ids := compiled.Encode(text, 30)
		if len(ids) > 0 && (slices.Min(ids) < 0 || int(slices.Max(ids)) >= compiled.Size()) {
			t.Fatalf("an id is out of range: %v", ids)
		}
		cacheDir := t.TempDir()
		mustLoad(t, dir, cacheDir)
		if cached := mustLoad(t, dir, cacheDir).Encode(text, 30); !slices.Equal(cached, ids) {
			t.Fatalf("got %v, and from the cache %v", ids, cached)
		}
	})
}
