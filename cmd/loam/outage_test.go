package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/proxytest"
)

func TestHooksLeaveAServerThatIsDownAloneAndSendTheirTurnsLater(t *testing.T) {
	c := newCoder(t)
	c.git("-C", c.repo, "config", "loam.capture", "true")
	node, _ := url.Parse(serve(t, "inmem:").URL)
	var isUp atomic.Bool
	var requests atomic.Int64
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if isUp.Load() {
			proxytest.Duplex(httputil.NewSingleHostReverseProxy(node)).ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer front.Close()
	c.env = []string{"LOAM_SERVER=" + front.URL}
	send := func(name, session string, event args) {
		event["hook_event_name"], event["session_id"], event["cwd"] = name, session, c.repo
		data, _ := json.Marshal(event)
		c.raw(string(data), "hook")
	}

	send("UserPromptSubmit", "s1", args{"prompt": "partition the ledger"})
	tried, logged := requests.Load(), c.troubles()
	send("Stop", "s1", args{"last_assistant_message": "It is partitioned by month."})
	send("SessionStart", "s2", args{"source": "startup"})
	equal(t, []any{tried > 0, requests.Load(), strings.Contains(logged, "502"), c.troubles()}, []any{true, tried, true, logged})

	isUp.Store(true)
	marks, _ := filepath.Glob(filepath.Join(c.home, "loam", "cache", "hooks", "*.down"))
	equal(t, os.Chtimes(marks[0], time.Time{}, time.Now().Add(-time.Minute)), nil)
	send("SessionStart", "s3", args{"source": "startup"})
	stored := run[loam.Page](t, c.home, "list", "--server", front.URL, "--scope", "repo/shop", "--of-session", "s1").Memories
	equal(t, []any{len(stored), stored[0].Text, stored[0].Private}, []any{2, "It is partitioned by month.", true})
}

func TestANoteIsInTheStructuredResultAndUndeclaredMethodsAreRefused(t *testing.T) {
	c := newCoder(t)
	session := connect(t, command(c.home, binary, "mcp", "--dir", c.repo), "")
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "remember", Arguments: args{"text": "We deploy on Tuesdays"}})
	equal(t, err, nil)
	note, _ := result.StructuredContent.(map[string]any)["note"].(string)
	equal(t, strings.Contains(note, "pinned this repository's scope"), true)

	_, prompts := session.ListPrompts(t.Context(), nil)
	_, resources := session.ListResources(t.Context(), nil)
	equal(t, []bool{prompts != nil, resources != nil}, []bool{true, true})
}
