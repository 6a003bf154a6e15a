package local_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder"
	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

const (
	pooling  = "1_Pooling/config.json"
	prompts  = "config_sentence_transformers.json"
	sentence = "sentence_bert_config.json"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// tiny returns a model's folder. files are pairs of a name and what to put there.
func tiny(t *testing.T, files ...string) string {
	dir := t.TempDir()
	check(t, berttest.Write(dir))
	for file := range slices.Chunk(files, 2) {
		check(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644))
	}
	return dir
}

func open(t testing.TB, dir string) *local.Embedder {
	t.Helper()
	e, err := local.Open(dir, local.Options{CacheDir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func embed(t testing.TB, e embedding.Embedder, purpose embedding.Purpose, text string) []float32 {
	t.Helper()
	vectors, err := e.Embed(t.Context(), purpose, []string{text})
	check(t, err)
	return vectors[0]
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func cosine(a, b []float32) float64 { return dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b)) }

func TestPoolingGivesUnitVectors(t *testing.T) {
	m, err := encoder.Open(tiny(t), "", 0)
	check(t, err)
	first, sum := make([]float32, berttest.Hidden), make([]float32, berttest.Hidden)
	check(t, m.Encode(t.Context(), []string{"some text"}, 100, encoder.AllTokens, func(_ int, rows []float32, width int) {
		copy(first, rows)
		for i, v := range rows {
			sum[i%width] += v
		}
	}))
	for file, want := range map[string][]float32{
		`{"pooling_mode_mean_tokens": true}`: sum, `{"pooling_mode_cls_token": true}`: first, `{"pooling_mode": "cls"}`: first,
	} {
		got := embed(t, open(t, tiny(t, pooling, file)), embedding.Passage, "some text")
		if !(cosine(got, want) > 0.99999 && math.Abs(dot(got, got)-1) < 1e-5) {
			t.Errorf("%s: cosine %v, squared length %v", file, cosine(got, want), dot(got, got))
		}
	}
}

func TestSettingsShapeTheInputAndTheID(t *testing.T) {
	dir := tiny(t)
	plain := open(t, dir)
	e5 := strings.Replace(string(read(t, filepath.Join(dir, "config.json"))), "{", `{"_name_or_path": "intfloat/e5-base",`, 1)
	for _, c := range []struct{ file, content, query, passage string }{
		{prompts, `{"prompts": {"query": "q ", "document": "d "}}`, "q text", "d text"},
		{prompts, `{"prompts": {"passage": "p "}}`, "text", "p text"},
		{"config.json", e5, "query: text", "passage: text"},
		{sentence, `{"max_seq_length": 4}`, "te", "te"},
	} {
		e := open(t, tiny(t, c.file, c.content))
		for purpose, want := range map[embedding.Purpose]string{embedding.Query: c.query, embedding.Passage: c.passage} {
			if !slices.Equal(embed(t, e, purpose, "text"), embed(t, plain, purpose, want)) {
				t.Errorf("%s: the input was not %q", c.content, want)
			}
		}
		if e.Model().ID == plain.Model().ID {
			t.Errorf("%s: the ID is unchanged", c.content)
		}
	}
}

func TestIDIsTheSameEverywhere(t *testing.T) {
	if got, want := open(t, tiny(t)).Model(), (embedding.Model{ID: "bert:196b9d8fbc07", MaxTokens: 128}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestModernBERTReadsAtMost512Tokens(t *testing.T) {
	dir := t.TempDir()
	check(t, berttest.WriteModern(dir))
	e := open(t, dir)
	if got := e.Model().MaxTokens; got != 512 {
		t.Errorf("MaxTokens is %d", got)
	}
	// Each letter is a token, and two more mark the start and the end.
	endingMatters := func(letters int) bool {
		text := strings.Repeat("x", letters-1)
		return !slices.Equal(embed(t, e, embedding.Passage, text+"y"), embed(t, e, embedding.Passage, text+"z"))
	}
	if !endingMatters(510) || endingMatters(511) {
		t.Error("the text is not cut after 510 letters")
	}
}

func TestOpenRefusesOtherPipelines(t *testing.T) {
	crossEncoder := t.TempDir()
	check(t, berttest.WriteCrossEncoder(crossEncoder))
	for want, dir := range map[string]string{
		"models.Dense is not supported":  tiny(t, "modules.json", `[{"type": "sentence_transformers.models.Dense"}]`),
		"there is no gone/config.json":   tiny(t, "modules.json", `[{"type": "models.Pooling", "path": "gone"}]`),
		`the pooling "max"`:              tiny(t, pooling, `{"pooling_mode_max_tokens": true}`),
		`the pooling "cls+mean"`:         tiny(t, pooling, `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": true}`),
		"leaves out the prompt":          tiny(t, pooling, `{"pooling_mode": "mean", "include_prompt": false}`, prompts, `{"prompts": {"query": "q"}}`),
		"given as -1 tokens":             tiny(t, sentence, `{"max_seq_length": -1}`),
		sentence + " is not the JSON":    tiny(t, sentence, `{`),
		"there is no config.json":        t.TempDir(),
		"cross-encoder is not supported": crossEncoder,
	} {
		if _, err := local.Open(dir, local.Options{}); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWeightsThatOverflowGiveAnError(t *testing.T) {
	tensors := berttest.Tensors()
	tensors["encoder.layer.1.output.LayerNorm.bias"].Values[5] = math.MaxFloat32
	e := open(t, tiny(t, "model.safetensors", string(berttest.Safetensors(tensors, ""))))
	if _, err := e.Embed(t.Context(), embedding.Query, []string{"a"}); !errors.Is(err, memory.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func realModel(t testing.TB) string {
	dir := os.Getenv("LOAM_TEST_MODEL")
	if dir == "" {
		t.Skip("set LOAM_TEST_MODEL to a folder that holds sentence-transformers/all-MiniLM-L6-v2")
	}
	return dir
}

// bench/encoder/reference.py writes the expected vectors.
func TestRealModelMatchesSentenceTransformers(t *testing.T) {
	matchReference(t, open(t, realModel(t)), "all-MiniLM-L6-v2")
}

func TestGraniteMatchesSentenceTransformers(t *testing.T) {
	dir := os.Getenv("LOAM_TEST_GRANITE")
	if dir == "" {
		t.Skip("set LOAM_TEST_GRANITE to a folder that holds the folders of both Granite models")
	}
	for _, name := range []string{"granite-embedding-small-english-r2", "granite-embedding-97m-multilingual-r2"} {
		t.Run(name, func(t *testing.T) { matchReference(t, open(t, filepath.Join(dir, name)), name) })
	}
}

func matchReference(t *testing.T, e *local.Embedder, name string) {
	var texts []string
	check(t, json.Unmarshal(read(t, "../../internal/encoder/wordpiece/testdata/texts.json"), &texts))
	vectors, err := e.Embed(t.Context(), embedding.Passage, texts)
	check(t, err)
	expected, least := read(t, "testdata/"+name+".int8"), 1.0
	for i, got := range vectors {
		want := make([]float32, 384)
		for j := range want {
			want[j] = float32(int8(expected[i*384+j]))
		}
		c := cosine(got, want)
		if least = min(least, c); !(c >= 0.99) {
			t.Errorf("%.40q has cosine %.4f", texts[i], c)
		}
	}
	t.Logf("the least cosine of %d is %.4f", len(vectors), least)
}

func BenchmarkOpen(b *testing.B) {
	dir, opts := realModel(b), local.Options{CacheDir: b.TempDir()}
	reopen := func() {
		e, err := local.Open(dir, opts)
		check(b, err)
		check(b, e.Close())
	}
	reopen()
	for b.Loop() {
		reopen()
	}
}

func BenchmarkEmbed(b *testing.B) {
	e := open(b, realModel(b))
	for name, texts := range map[string][]string{
		"query": {"which database did we choose for the billing service and why?"},
		"batch": slices.Repeat([]string{strings.Repeat("the queue failed under load ", 25)}, 16),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := e.Embed(b.Context(), embedding.Passage, texts)
				check(b, err)
			}
		})
	}
}
