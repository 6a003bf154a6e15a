package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	commit = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
	token  = "hf_secret"
)

var weights = strings.Repeat("0123456789", 100)

// A fakeHub redirects as the Hub does: to itself for small files, and to storage on
// another host for the weights.
type fakeHub struct {
	*httptest.Server
	t       *testing.T
	dir     string
	files   map[string]string
	storage http.HandlerFunc // serves the weights
	check   func(string) error

	mu   sync.Mutex
	gets []string
}

func newHub(t *testing.T) *fakeHub {
	h := &fakeHub{t: t, dir: filepath.Join(t.TempDir(), "models", "tiny"), storage: serve(weights), files: map[string]string{
		configFile: `{"model_type": "bert"}`, "vocab.txt": "[UNK]\n", "1_Pooling/config.json": "{}", "modules.json": "{}",
		weightsFile: weights, "tokenizer.json": "unused", "pytorch_model.bin": "unused",
	}}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		h.record(r, weightsFile)
		h.storage(w, r)
	}))
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/acme/tiny/revision/main", func(w http.ResponseWriter, _ *http.Request) {
		var siblings []map[string]string
		for name := range h.files {
			siblings = append(siblings, map[string]string{"rfilename": name})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"sha": commit, "siblings": siblings})
	})
	mux.HandleFunc("/acme/tiny/resolve/"+commit+"/{name...}", func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("name"); name != weightsFile {
			http.Redirect(w, r, "/api/resolve-cache/"+name, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(weights))))
		w.Header().Set("X-Linked-Size", "1000")
		http.Redirect(w, r, storage.URL+"/?signature=secret", http.StatusFound)
	})
	mux.HandleFunc("/api/resolve-cache/{name...}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			t.Error("the hub was not sent the token")
		}
		text := h.files[r.PathValue("name")]
		h.record(r, r.PathValue("name"))
		w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))))
		serve(text)(w, r)
	})
	h.Server = httptest.NewServer(mux)
	t.Cleanup(h.Close)
	t.Cleanup(storage.Close)
	return h
}

func serve(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

// dropping serves the weights, but hangs up after n bytes.
func dropping(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		serve(weights)(whole, r)
		maps.Copy(w.Header(), whole.Header())
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Next(n))
	}
}

func (h *fakeHub) record(r *http.Request, name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.Method == http.MethodGet {
		h.gets = append(h.gets, name+strings.Replace(r.Header.Get("Range"), "bytes=", "@", 1))
	}
}

func (h *fakeHub) pull() error {
	return Pull(h.t.Context(), "acme/tiny", h.dir, Options{Endpoint: h.URL, Token: token, Check: h.check, Transport: h.Client().Transport, pause: 1})
}

// wantPull pulls, and checks what that downloaded and what the folder then holds.
func (h *fakeHub) wantPull(gets string) {
	h.t.Helper()
	h.gets = nil
	if err := h.pull(); err != nil {
		h.t.Fatal(err)
	}
	if got := strings.Join(h.gets, " "); got != gets {
		h.t.Errorf("downloaded %q, want %q", got, gets)
	}
	want, got := maps.Clone(h.files), map[string]string{}
	maps.DeleteFunc(want, func(_, text string) bool { return text == "unused" })
	want[".tiny.lock"] = ""
	models := os.DirFS(filepath.Dir(h.dir))
	err := fs.WalkDir(models, ".", func(path string, d fs.DirEntry, err error) error {
		if info, _ := fs.Stat(models, path); runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			h.t.Errorf("%s has mode %v", path, info.Mode())
		}
		if !d.IsDir() {
			data, _ := fs.ReadFile(models, path)
			got[strings.TrimPrefix(path, "tiny/")] = string(data)
		}
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		h.t.Errorf("the folder holds %q (%v), want %q", got, err, want)
	}
}

func (h *fakeHub) wantFailure(kind error, text string) {
	h.t.Helper()
	if err := h.pull(); !errors.Is(err, kind) || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "secret") {
		h.t.Errorf("got %v, want a %v error with %q", err, kind, text)
	}
	if _, err := os.Stat(h.dir); err == nil {
		h.t.Error("a failed pull left a model")
	}
}

const everything = "config.json vocab.txt modules.json 1_Pooling/config.json model.safetensors"

func TestPullAgainFetchesOnlyWhatIsWrong(t *testing.T) {
	h := newHub(t)
	h.wantPull(everything)
	h.wantPull("")
	if err := errors.Join(os.Remove(filepath.Join(h.dir, configFile)), os.WriteFile(filepath.Join(h.dir, "vocab.txt"), []byte("[unk]\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	h.wantPull("config.json vocab.txt")
	delete(h.files, "modules.json")
	h.wantPull("")
	delete(h.files, "vocab.txt")
	h.files["tokenizer.json"] = "{}"
	h.wantPull("tokenizer.json")
}

func TestPullReconnectsWhileItGainsGround(t *testing.T) {
	h := newHub(t)
	h.storage = dropping(200)
	h.wantPull(everything + " model.safetensors@200- model.safetensors@400- model.safetensors@600- model.safetensors@800-")
}

func TestPullResumesAnEarlierOne(t *testing.T) {
	ignoreRange := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			next(w, r)
		}
	}
	for name, c := range map[string]struct {
		before, after http.HandlerFunc
		gets          string
	}{
		"with Range":    {dropping(300), serve(weights), "model.safetensors@300-"},
		"Range ignored": {dropping(300), ignoreRange(serve(weights)), "model.safetensors@300-"},
		"damaged part":  {serve("xxx"), serve(weights), "model.safetensors@3- model.safetensors"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.storage = ignoreRange(c.before)
			h.wantFailure(memory.ErrUnavailable, "pull again")
			h.storage = c.after
			h.wantPull(c.gets)
		})
	}
}

func TestPullDiscardsAFileWithTheWrongChecksum(t *testing.T) {
	h := newHub(t)
	h.storage = serve("x" + weights)
	h.wantFailure(memory.ErrUnavailable, "checksum")
	h.storage = serve(weights)
	h.wantPull(weightsFile)
}

func TestPullRefusesOtherModelsBeforeTheWeights(t *testing.T) {
	h := newHub(t)
	h.files[configFile] = `{"model_type": "mpnet"}`
	h.wantFailure(memory.ErrInvalid, `"mpnet"`)
	delete(h.files, weightsFile)
	h.wantFailure(memory.ErrInvalid, "no model.safetensors")
	if !slices.Equal(h.gets, []string{configFile}) {
		t.Errorf("downloaded %v", h.gets)
	}
}

func TestFailedCheckKeepsTheOldModel(t *testing.T) {
	h := newHub(t)
	refuse := func(string) error { return memory.ErrInvalid }
	h.check = refuse
	h.wantFailure(memory.ErrInvalid, "")
	h.check = nil
	h.wantPull(everything)
	h.check, h.files["vocab.txt"] = refuse, "new"
	err := h.pull()
	if old, _ := os.ReadFile(filepath.Join(h.dir, "vocab.txt")); err == nil || string(old) != "[UNK]\n" {
		t.Errorf("got %v, and the vocabulary %q", err, old)
	}
}

func TestPullsAtOnceDownloadOnce(t *testing.T) {
	h := newHub(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if err := h.pull(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got := strings.Join(h.gets, " "); got != everything {
		t.Errorf("downloaded %s", got)
	}
	h.wantPull("")
}

func TestPullReportsProgressAndCanBeCancelled(t *testing.T) {
	h := newHub(t)
	ctx, cancel := context.WithCancel(t.Context())
	opts := Options{Endpoint: h.URL + "/", Token: token + "\n", Progress: func(int64, int64) { cancel() }}
	if err := Pull(ctx, "acme/tiny", h.dir, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	var last [2]int64
	opts.Progress = func(done, total int64) { last = [2]int64{done, total} }
	if err := Pull(t.Context(), "acme/tiny", h.dir, opts); err != nil || last != [2]int64{1032, 1032} {
		t.Errorf("got %v, and progress %v", err, last)
	}
}

func TestPullExplainsARefusal(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		kind   error
		text   string
	}{
		{404, "RepoNotFound", memory.ErrNotFound, "check the name"},
		{403, "GatedRepo", memory.ErrForbidden, "accept its terms"},
		{401, "", memory.ErrForbidden, "HF_TOKEN"},
		{503, "", memory.ErrUnavailable, "503"},
		{200, "", memory.ErrUnavailable, "HF_ENDPOINT"},
	} {
		h := newHub(t)
		h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Error-Code", c.code)
			http.Error(w, token, c.status)
		}))
		h.wantFailure(c.kind, c.text)
		h.Close()
	}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestPullGivesUpOnADeadConnection(t *testing.T) {
	for want, dialErr := range map[string]error{"stopped answering": nil, "no route": errors.New("no route")} {
		synctest.Test(t, func(t *testing.T) {
			dead := transportFunc(func(r *http.Request) (*http.Response, error) {
				if dialErr != nil {
					return nil, dialErr
				}
				return &http.Response{StatusCode: http.StatusOK, Request: r, Body: io.NopCloser(readFunc(func([]byte) (int, error) {
					<-r.Context().Done()
					return 0, r.Context().Err()
				}))}, nil
			})
			err := Pull(t.Context(), "acme/tiny", t.TempDir(), Options{Transport: dead})
			if !errors.Is(err, memory.ErrUnavailable) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestPullRefusesABadName(t *testing.T) {
	h := newHub(t)
	for _, name := range []string{"", "tiny", "/tiny", "../tiny", "acme/..", "a/b/c", `a/b\c`, "a/b?c", "a/%2e", "a/b\n", "c:/b", "a/.b"} {
		if err := Pull(t.Context(), name, h.dir, Options{Endpoint: h.URL}); !errors.Is(err, memory.ErrInvalid) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
