package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/memory"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30
)

// capped returns a loam command whose data is limited to 384 MiB. The limit is set only on Linux, which enforces it.
func capped(home string, args ...string) *exec.Cmd {
	if runtime.GOOS != "linux" {
		return command(home, binary, args...)
	}
	return command(home, "sh", append([]string{"-c", `ulimit -d 393216 && exec "$0" "$@"`, binary}, args...)...)
}

// piped runs a capped loam with --json. Its error holds all that it printed.
func piped(home string, stdin io.Reader, result any, args ...string) error {
	cmd := capped(home, append(args, "--json")...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w: %.500s%.500s", err, out, &stderr)
	}
	return json.Unmarshal(out, result)
}

func serveCapped(t *testing.T, home string) *node {
	t.Helper()
	n := &node{cmd: capped(home, "serve", "--addr", "127.0.0.1:0", "--json")}
	out, err := n.cmd.StdoutPipe()
	equal(t, errors.Join(err, n.cmd.Start()), nil)
	t.Cleanup(n.kill)
	equal(t, json.NewDecoder(out).Decode(&struct{ URL *string }{&n.URL}), nil)
	n.Client, err = client.New(n.URL, client.Options{RetryFor: -1})
	equal(t, err, nil)
	return n
}

// A transport is one way to reach the store in a home folder.
type transport struct {
	remember func(loam.Draft) (id string, _ error)
	recall   func(loam.Query) (loam.Recalled, error)
	show     func(id string) (memory.Memory, error)
}

func cliTransport(_ *testing.T, home string) transport {
	return transport{
		func(d loam.Draft) (string, error) {
			if d.Metadata != nil { // it has no flag
				row, _ := json.Marshal(struct {
					loam.Draft
					ID string `json:"id"`
				}{d, "metadata0001"})
				return "metadata0001", piped(home, bytes.NewReader(row), new(any), "import", "-")
			}
			var a answer
			flags := []string{"remember", "-", "--scope", d.Scope}
			for _, tag := range d.Tags {
				flags = append(flags, "--tag", tag)
			}
			err := piped(home, strings.NewReader(d.Text), &a, flags...)
			return a.Memory.ID, err
		},
		func(q loam.Query) (found loam.Recalled, err error) {
			err = piped(home, strings.NewReader(q.Text), &found, "recall", "-", "--scope", q.Scope, "--limit", fmt.Sprint(q.Limit))
			return found, err
		},
		func(id string) (memory.Memory, error) {
			var a answer
			err := piped(home, nil, &a, "show", id)
			return a.Memory, err
		},
	}
}

func httpTransport(t *testing.T, home string) transport {
	n := serveCapped(t, home)
	return transport{
		func(d loam.Draft) (string, error) {
			stored, err := n.Remember(t.Context(), anyone, d)
			return stored.Memory.ID, err
		},
		func(q loam.Query) (loam.Recalled, error) { return n.Recall(t.Context(), anyone, q) },
		func(id string) (memory.Memory, error) { return n.Get(t.Context(), anyone, id) },
	}
}

func mcpTransport(t *testing.T, home string) transport {
	session := connect(t, capped(home, "mcp"), "")
	try := func(tool string, arguments args) (a answer, _ error) {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if result.IsError {
			return a, errors.New(textOf(result))
		}
		err = json.Unmarshal([]byte(textOf(result)), &a)
		return a, err
	}
	return transport{
		func(d loam.Draft) (string, error) {
			a, err := try("remember", args{"text": d.Text, "scope": d.Scope, "tags": append([]string{}, d.Tags...)})
			return a.Memory.ID, err
		},
		func(q loam.Query) (loam.Recalled, error) {
			a, err := try("recall", args{"query": q.Text, "scope": q.Scope, "limit": q.Limit, "budget": mib})
			return a.Recalled, err
		},
		func(id string) (memory.Memory, error) {
			a, err := try("inspect", args{"id": id})
			return a.Memory, err
		},
	}
}

// numbered returns n different words.
func numbered(n int) (words []string) {
	for i := range n {
		words = append(words, fmt.Sprintf("é%d", i))
	}
	return words
}

// prose returns size bytes of different words, which end in "zebra".
func prose(size int) string {
	s := strings.Join(numbered(size/10), " ")
	return s + strings.Repeat(".", size-len(s)-len(" zebra")) + " zebra"
}

func refused(t *testing.T, err error, limit string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), limit) {
		t.Errorf("got %.1000v, want a refusal that names %s", err, limit)
	}
}

func TestEachLimitCanBeReachedAndNotPassed(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T, string) transport{"cli": cliTransport, "http": httpTransport, "mcp": mcpTransport} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			in := open(t, home)
			drafts := func(over int) map[string]loam.Draft {
				all := map[string]loam.Draft{
					"is 1 MiB":     {Scope: "text", Text: prose(mib + over)},
					"is 64":        {Scope: "tags", Text: "a", Tags: numbered(64 + over)},
					"is 64 KiB":    {Scope: "metadata", Text: "a", Metadata: map[string]string{"k": prose(64*kib - 1 + over)}},
					"is 16":        {Scope: strings.Join(numbered(16+over), "/"), Text: "a"},
					"is 512 bytes": {Scope: strings.Repeat("s", 512+over), Text: "a"},
				}
				if name == "mcp" { // a model gives no metadata
					delete(all, "is 64 KiB")
				}
				return all
			}
			for limit, d := range drafts(1) {
				_, err := in.remember(d)
				refused(t, err, "limit "+limit)
			}
			equal(t, run[loam.Stats](t, home, "stats").Memories, 0)
			for limit, d := range drafts(0) {
				id, err := in.remember(d)
				equal(t, err, nil)
				m, err := in.show(id)
				equal(t, err, nil)
				if got := (loam.Draft{Scope: m.Scope, Text: m.Text, Tags: m.Tags, Metadata: m.Metadata}); !reflect.DeepEqual(got, d) {
					t.Errorf("what %s came back changed", limit)
				}
			}

			// Only the query's last word is in the notes.
			notes := "text\nzebra " + strings.Join(numbered(1001), "x\nzebra ") + "x"
			equal(t, piped(home, strings.NewReader(notes), new(any), "import", "-", "--scope", "notes"), nil)
			q := loam.Query{Text: strings.Repeat(".", 64*kib-len(" zebra")) + " zebra", Filter: loam.Filter{Scope: "notes"}, Limit: 1000}
			found, err := in.recall(q)
			equal(t, []any{len(found.Results), err}, []any{1000, nil})
			_, err = in.recall(loam.Query{Text: "zebra", Filter: q.Filter, Limit: 1001})
			refused(t, err, "1000")

			q.Text, q.Scope = prose(64*kib), "text"
			found, err = in.recall(q)
			equal(t, []any{len(found.Results), err}, []any{1, nil})
			q.Text += "s"
			_, err = in.recall(q)
			refused(t, err, "limit is 64 KiB")
		})
	}
}

// endless repeats a byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for n := copy(p, []byte{byte(e)}); n < len(p); {
		n += copy(p[n:], p[:n])
	}
	return len(p), nil
}

// flood is size bytes that begin with head and end with tail.
func flood(head string, filler byte, size int, tail string) io.Reader {
	return io.MultiReader(strings.NewReader(head),
		io.LimitReader(endless(filler), int64(size-len(head)-len(tail))), strings.NewReader(tail))
}

func TestABodyCanReachItsLimitAndNotPassIt(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	n := serveCapped(t, home)
	for i, route := range []struct{ path, undeclared, head, tail string }{
		{"/v1/memories", "32 MiB", `{"scope": "a", "text": "one"`, `}`},
		{"/v1/import?scope=a", "32 MiB", `{"text": "two"}`, "\n"},
		{"/mcp", "33554432 bytes", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", ` +
			`"params": {"name": "remember", "arguments": {"scope": "a", "text": "three"}}`, `}`},
	} {
		// A length of -1 is not declared.
		post := func(size, length int) error {
			req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, n.URL+route.path, flood(route.head, ' ', size, route.tail))
			equal(t, err, nil)
			req.ContentLength = int64(length)
			req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			resp, err := http.DefaultClient.Do(req)
			equal(t, err, nil)
			defer resp.Body.Close()
			if body, _ := io.ReadAll(resp.Body); resp.StatusCode >= 300 {
				equal(t, resp.StatusCode, http.StatusRequestEntityTooLarge)
				return fmt.Errorf("%s: %s", route.path, body)
			}
			return nil
		}
		for _, size := range []int{32*mib + 1, gib} {
			refused(t, post(size, size), "32 MiB")
			refused(t, post(size, -1), route.undeclared)
		}
		equal(t, run[loam.Stats](t, home, "stats").Memories, i)
		equal(t, post(32*mib, 32*mib), nil)
		equal(t, run[loam.Stats](t, home, "stats").Memories, i+1)
	}
}

func TestAGibibyteOnStandardInputIsRefusedWithoutBeingHeld(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for _, c := range []struct{ command, head, limit string }{
		{"remember -", "", "1 MiB"},
		{"recall -", "", "1 MiB"},
		{"import -", "text\n", "16 MiB"},
		{"import - --format markdown", "", "16 MiB"},
		{"eval -", `{"query": "`, "64 MiB"},
		{"conversation add - --session s", `{"id": "`, "64 MiB"},
	} {
		refused(t, piped(home, flood(c.head, 'a', gib, ""), new(any), strings.Fields(c.command)...), c.limit)
	}
	server := capped(home, "mcp")
	server.Stdin = flood(`{"jsonrpc": "`, 'a', gib, "\n"+`{"jsonrpc": "2.0", "id": 7, "method": "ping"}`+"\n")
	out, err := server.Output()
	if err != nil || !bytes.Contains(out, []byte("limit of 16 MiB")) || !bytes.Contains(out, []byte(`"id":7`)) {
		t.Errorf("mcp answered %s, %v", out, err)
	}
	equal(t, run[loam.Stats](t, home, "stats").Memories, 0)
}
