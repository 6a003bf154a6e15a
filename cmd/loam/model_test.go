package main

import (
	"crypto/sha1"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/internal/eval"
)

func TestModelScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/model",
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			model := filepath.Join(env.WorkDir, "tiny")
			service := httptest.NewServer(fakeServices(model))
			env.Defer(service.Close)
			env.Vars = append(append(env.Vars, environment(env.WorkDir)...), "HF_ENDPOINT="+service.URL, "SERVICE="+service.URL)
			return errors.Join(berttest.Write(model), berttest.WriteCrossEncoder(filepath.Join(env.WorkDir, "cross")))
		},
	})
}

// fakeServices is a hub with one model, acme/tiny, and an embeddings API that fails its
// requests under /down. Its vectors tell only whether a text is about shipping.
func fakeServices(model string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/acme/tiny/revision/main", func(w http.ResponseWriter, _ *http.Request) {
		var files []map[string]string
		for _, name := range []string{
			"config.json", "model.safetensors", "vocab.txt", "tokenizer_config.json",
			"modules.json", "1_Pooling/config.json", "sentence_bert_config.json",
		} {
			files = append(files, map[string]string{"rfilename": name})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"sha": strings.Repeat("a", 40), "siblings": files})
	})
	mux.HandleFunc("/acme/tiny/resolve/{commit}/{name...}", func(w http.ResponseWriter, r *http.Request) {
		path := filepath.Join(model, r.PathValue("name"))
		data, _ := os.ReadFile(path)
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
		http.ServeFile(w, r, path)
	})
	var calls atomic.Int64
	mux.HandleFunc("POST /v1/embeddings", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []map[string]any
		for i, text := range request.Input {
			v := make([]float32, 256)
			v[1+calls.Add(1)%255] = 1
			if strings.Contains(text, "ship") || strings.Contains(text, "Releases") {
				v[0] = 3
			}
			data = append(data, map[string]any{"index": i, "embedding": v})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})
	mux.HandleFunc("/down/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusInternalServerError)
	})
	return mux
}

// These floors lie a little under the figures in docs/benchmarks.md.
func TestTheRealModelOnEngineeringNotes(t *testing.T) {
	model := os.Getenv("LOAM_TEST_MODEL")
	if model == "" {
		t.Skip("set LOAM_TEST_MODEL to a folder that holds all-MiniLM-L6-v2; 'make test-model' does")
	}
	home := t.TempDir()
	notes, _ := filepath.Abs("../../bench/notes")
	run[loam.Imported](t, home, "import", filepath.Join(notes, "memories.jsonl"))
	equal(t, run[loam.Embedded](t, home, "model", "pull", model), loam.Embedded{Embedded: 160})
	groups := run[eval.Report](t, home, "eval", "--limit", "5", filepath.Join(notes, "questions.jsonl")).Groups
	if identifiers, paraphrases := groups[0], groups[1]; identifiers.MRR < 1 || paraphrases.Recall < 0.68 {
		t.Errorf("got %+v", groups)
	}
}

func TestTheDemoAnswersTheReadmesQuestionWithTheEnglishModel(t *testing.T) {
	models := os.Getenv("LOAM_TEST_GRANITE")
	if models == "" {
		t.Skip("set LOAM_TEST_GRANITE to the folder of the Granite models; 'make test-model' does")
	}
	home := t.TempDir()
	run[loam.Embedded](t, home, "model", "pull", filepath.Join(models, "granite-embedding-small-english-r2"))
	answers := run[struct{ Answers []loam.Recalled }](t, home, "demo").Answers
	equal(t, answers[len(answers)-1].Results[0].Key, "releases")
}
