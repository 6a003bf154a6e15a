package hub

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/memory"
)

func TestFindTokenLooksWhereTheHubsClientDoes(t *testing.T) {
	home := t.TempDir()
	for _, path := range []string{".cache/huggingface/token", "xdg/huggingface/token", "hf/token", "file"} {
		full := filepath.Join(home, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(full), 0o700), os.WriteFile(full, []byte("\ufeff"+path+"\r\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	// Each setting overrides those before it.
	steps := []struct{ name, value, want string }{
		{"HOME", home, ".cache/huggingface/token"},
		{"XDG_CACHE_HOME", filepath.Join(home, "xdg"), "xdg/huggingface/token"},
		{"HF_HOME", "~/hf", "hf/token"},
		{"HF_TOKEN_PATH", "$HOME/missing", ""},
		{"HF_TOKEN_PATH", "$HOME/file", "file"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes", ""},
		{"HUGGING_FACE_HUB_TOKEN", "old", "old"},
		{"HF_TOKEN", "new", "new"},
	}
	for _, step := range steps {
		t.Setenv(step.name, "")
	}
	t.Setenv("USERPROFILE", home)
	for _, step := range steps {
		t.Setenv(step.name, step.value)
		if got, err := FindToken(); got != step.want || err != nil {
			t.Errorf("with %s=%s: %q, %v; want %q", step.name, step.value, got, err, step.want)
		}
	}
}

func TestPullWaitsAsLongAsARateLimitAsks(t *testing.T) {
	for _, c := range []struct {
		limit, retryAfter string
		waited            time.Duration
		want              string
	}{
		{`"api";r=0;t=55`, "", 56 * time.Second, "not found"},
		{`"api";r=9;t=200, "resolvers"; r=0; t=20`, "3", 21 * time.Second, "not found"},
		{`"api";r=9;t=200`, "3", 4 * time.Second, "not found"},
		{`"api";r=9;t=200`, "", time.Second / 2, "not found"},
		{`"api";r=0;t=3599`, "", 0, "pull again in 1h0m0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			answers := []int{http.StatusTooManyRequests, http.StatusNotFound}
			limited := transportFunc(func(r *http.Request) (*http.Response, error) {
				header := http.Header{"Ratelimit": {c.limit}, "Retry-After": {c.retryAfter}}
				resp := &http.Response{StatusCode: answers[0], Header: header, Request: r, Body: http.NoBody}
				answers = answers[1:]
				return resp, nil
			})
			var told time.Duration
			start := time.Now()
			err := Pull(t.Context(), "acme/tiny", t.TempDir(), Options{Transport: limited, Waiting: func(d time.Duration) { told += d }})
			if err == nil || !strings.Contains(err.Error(), c.want) || time.Since(start) != c.waited || told != c.waited.Truncate(time.Second) {
				t.Errorf("%+v: waited %s, told of %s, and got %v", c, time.Since(start), told, err)
			}
		})
	}
}

func TestPullGivesUpOnARateLimitThatNeverEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited := transportFunc(func(r *http.Request) (*http.Response, error) {
			header := http.Header{"Ratelimit": {`"api";r=0;t=59`}}
			return &http.Response{StatusCode: http.StatusTooManyRequests, Header: header, Request: r, Body: http.NoBody}, nil
		})
		err := Pull(t.Context(), "acme/tiny", t.TempDir(), Options{Transport: limited})
		if !errors.Is(err, memory.ErrUnavailable) || !strings.HasSuffix(err.Error(), "for a higher limit") {
			t.Errorf("got %v", err)
		}
	})
}

func TestOnlyAPulledFolderIsListedAndRemoved(t *testing.T) {
	h := newHub(t)
	root := t.TempDir()
	h.dir = filepath.Join(root, "acme", "tiny")
	h.files[configFile] = `{"model_type": "modernbert"}`
	own := filepath.Join(root, "acme", "own")
	if err := errors.Join(h.pull(), os.Mkdir(own, 0o700)); err != nil {
		t.Fatal(err)
	}
	if got := Pulled(root); !slices.Equal(got, []string{"acme/tiny"}) {
		t.Errorf("listed %q", got)
	}
	if err := errors.Join(Remove(t.Context(), h.dir), Remove(t.Context(), own)); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(root, "acme", "[a-z]*")); !slices.Equal(left, []string{own}) {
		t.Errorf("left %q", left)
	}
}
