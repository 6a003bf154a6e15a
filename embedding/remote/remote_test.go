package remote_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/remote"
	"github.com/loam-memory/loam/memory"
)

// A service embeds a text as its length, and answers in reverse order. It refuses
// blanks, the text "bad", and more than limit texts.
type service struct {
	limit int

	mu      sync.Mutex
	batches []int
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || r.Header.Get("Authorization") != "Bearer key" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.batches = append(s.batches, len(request.Input)); len(request.Input) > s.limit {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return
	}
	var data []any
	for i, text := range slices.Backward(request.Input) {
		if strings.TrimSpace(text) == "" || text == "bad" {
			http.Error(w, `{"error": {"param": "input"}}`, http.StatusBadRequest)
			return
		}
		vector := []int{len(text)}
		if text == "wide" {
			vector = []int{1, 2}
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func TestEmbed(t *testing.T) {
	long := strings.Repeat("word ", 6000)
	five, lengths := []string{"a", "bb", "ccc", "dddd", "eeeee"}, [][]float32{{1}, {2}, {3}, {4}, {5}}
	prefixes := remote.Options{QueryPrefix: "q: ", PassagePrefix: "text: "}
	for name, c := range map[string]struct {
		opts    remote.Options
		purpose embedding.Purpose
		limit   int
		texts   []string
		want    [][]float32
		err     error
		batches []int
	}{
		"asks nothing for no texts": {want: [][]float32{}},
		"batches by count":          {opts: remote.Options{BatchSize: 2}, limit: 9, texts: five, want: lengths, batches: []int{2, 2, 1}},
		"batches by tokens":         {limit: 9, texts: []string{long + long + long, long, long, long}, want: [][]float32{{9e4}, {3e4}, {3e4}, {3e4}}, batches: []int{1, 2, 1}},
		"halves a refused batch":    {limit: 2, texts: five, want: lengths, batches: []int{5, 3, 2, 2, 1}},
		"replaces blanks":           {limit: 9, texts: []string{"", " \n"}, want: [][]float32{{1}, {1}}, batches: []int{2}},
		"prefixes a query":          {opts: prefixes, purpose: embedding.Query, limit: 9, texts: five[:1], want: [][]float32{{4}}, batches: []int{1}},
		"prefixes a passage":        {opts: prefixes, limit: 9, texts: five[:1], want: [][]float32{{7}}, batches: []int{1}},
		"reports a refused text":    {limit: 9, texts: []string{"a", "bad"}, err: memory.ErrInvalid, batches: []int{2, 1, 1}},
		"refuses uneven batches":    {limit: 1, texts: []string{"a", "wide"}, err: memory.ErrUnavailable, batches: []int{2, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			s := &service{limit: c.limit}
			server := httptest.NewServer(s)
			c.opts.APIKey = "key"
			e, err := remote.New(server.URL, c.opts)
			if err != nil {
				t.Fatal(err)
			}
			got, err := e.Embed(t.Context(), c.purpose, c.texts)
			server.Close()
			if !errors.Is(err, c.err) || !reflect.DeepEqual(got, c.want) || !slices.Equal(s.batches, c.batches) {
				t.Errorf("got %v, %v, in batches of %v", got, err, s.batches)
			}
		})
	}
}

func TestModelIDNamesTheVectorSpace(t *testing.T) {
	for want, opts := range map[string]remote.Options{
		"remote:llm.test:8080/v1": {},
		"remote:e5":               {Model: "e5", APIKey: "key", BatchSize: 3},
		`remote:e5 "query: " ""`:  {Model: "e5", QueryPrefix: "query: "},
	} {
		e, err := remote.New("https://user:password@LLM.test:8080/v1/embeddings?key=k", opts)
		if err != nil || e.Model().ID != want {
			t.Errorf("got %+v, %v, want %s", e, err, want)
		}
	}
}

func TestNewRefusesBadSettings(t *testing.T) {
	for url, opts := range map[string]remote.Options{
		"": {}, "llm.test:11434": {}, "ftp://u:secret@llm.test": {}, "http://u:secret@llm.test:x": {},
		"http://a.test": {BatchSize: -1}, "http://b.test": {Timeout: -1}, "http://c.test": {APIKey: "secret\nkey"},
	} {
		if _, err := remote.New(url, opts); !errors.Is(err, memory.ErrInvalid) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", url, err)
		}
	}
}
