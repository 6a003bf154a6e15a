package client_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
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
		switch seen <- r.URL.Path + " " + r.Header.Get("Idempotency-Key"); len(seen) {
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
	if first, second, third := <-seen, <-seen, <-seen; first != second || first != third || len(first) < len("/behind/proxy/v1/memories ")+20 {
		t.Errorf("the attempts differ, or have no id: %q", first)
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
	if err := c.Export(t.Context(), memory.Caller{}, new(strings.Builder), loam.Selection{}); err == nil || !strings.Contains(err.Error(), "not whole") {
		t.Errorf("got %v for half an export", err)
	}
	for text, want := range map[string]string{"fine": "302 Found", "caf\xe9": "UTF-8"} {
		if _, err := c.Remember(t.Context(), memory.Caller{}, loam.Draft{Text: text}); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheClientHasTheEnginesOperations(t *testing.T) {
	for method := range reflect.TypeFor[*loam.Engine]().Methods() {
		if _, ok := reflect.TypeFor[*client.Client]().MethodByName(method.Name); !ok && method.Name != "Backup" && method.Name != "Embed" && method.Name != "Writer" {
			t.Errorf("%s is missing", method.Name)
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
