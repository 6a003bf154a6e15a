package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// The client meets a real server in the tests of package server and of the command.
// These are the things that only a proxy or a network does.

func connect(t *testing.T, handler http.HandlerFunc) *client.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := client.New(server.URL+"/behind/proxy/", client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAWriteIsRetriedUnderOneRequestID(t *testing.T) {
	seen := make(chan string, 10)
	c := connect(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.URL.Path + " " + r.Header.Get("Idempotency-Key")
		switch len(seen) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, `{"outcome":"created"}`)
		}
	})
	stored, err := c.Remember(t.Context(), memory.Caller{}, loam.Draft{Text: `a literal \ufffd, and ` + "\ufffd"})
	if err != nil || stored.Outcome != loam.Created {
		t.Fatal(stored, err)
	}
	first := <-seen
	second := <-seen
	third := <-seen
	if first != second || first != third || len(first) < len("/behind/proxy/v1/memories ")+20 {
		t.Errorf("the attempts differ, or have no id: %q", first)
	}
}

func TestRetriesKeepWithinTheirTime(t *testing.T) {
	for name, test := range map[string]struct {
		retryFor     time.Duration
		status       int
		retryAfter   string
		wantAttempts int32
		wantErr      error
	}{
		"a negative time means once":    {-1, http.StatusServiceUnavailable, "", 1, memory.ErrUnavailable},
		"a refusal is not retried":      {time.Minute, http.StatusForbidden, "", 1, memory.ErrForbidden},
		"a pause too long is not taken": {time.Minute, http.StatusTooManyRequests, "3600", 1, memory.ErrUnavailable},
		"the server sets the pause":     {1900 * time.Millisecond, http.StatusTooManyRequests, "1", 2, memory.ErrUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			var attempts atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				attempts.Add(1)
				w.Header().Set("Retry-After", test.retryAfter)
				w.WriteHeader(test.status)
				_ = json.NewEncoder(w).Encode(api.NewProblem(test.status, "not now"))
			}))
			defer server.Close()
			c, err := client.New(server.URL, client.Options{RetryFor: test.retryFor})
			if err != nil {
				t.Fatal(err)
			}
			_, err = c.Stats(t.Context(), memory.Caller{})
			if !errors.Is(err, test.wantErr) || err.Error() != "not now" || attempts.Load() != test.wantAttempts {
				t.Errorf("got %v after %d attempts, want the server's error after %d", err, attempts.Load(), test.wantAttempts)
			}
		})
	}
}

func TestWhatIsNotAWholeAnswerIsAnError(t *testing.T) {
	c := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "export") {
			fmt.Fprint(w, strings.Repeat("{}\n", 10_000))
			panic(http.ErrAbortHandler)
		}
		http.Redirect(w, r, "/login", http.StatusFound)
	})
	err := c.Export(t.Context(), memory.Caller{}, new(strings.Builder), loam.Selection{})
	if err == nil || !strings.Contains(err.Error(), "not whole") {
		t.Errorf("got %v for half an export", err)
	}
	for text, want := range map[string]string{"fine": "302 Found", "caf\xe9": "UTF-8"} {
		_, err := c.Remember(t.Context(), memory.Caller{}, loam.Draft{Text: text})
		if !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLintRefusesOptionsThatAServerWouldIgnore(t *testing.T) {
	c := connect(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
	if _, err := c.Lint(t.Context(), memory.Caller{}, promote.Options{DryRun: true}); err != nil {
		t.Error(err)
	}
	if _, err := c.Lint(t.Context(), memory.Caller{}, promote.Options{MinHits: 1}); !errors.Is(err, memory.ErrInvalid) {
		t.Errorf("got %v for a threshold", err)
	}
}
