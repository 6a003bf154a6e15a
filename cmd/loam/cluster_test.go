package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
)

// A node is a running loam serve.
type node struct {
	*client.Client
	URL string
	cmd *exec.Cmd
}

func (n *node) kill() {
	_ = n.cmd.Process.Kill()
	_ = n.cmd.Wait()
}

func launch(home string, args ...string) (*node, error) { return launchProgram(binary, home, args...) }

func launchProgram(program, home string, args ...string) (*node, error) {
	n := &node{cmd: command(home, program, append([]string{"serve", "--addr", "127.0.0.1:0", "--json"}, args...)...)}
	out, err := n.cmd.StdoutPipe()
	if err == nil {
		err = n.cmd.Start()
	}
	if err == nil {
		err = json.NewDecoder(out).Decode(&struct{ URL *string }{&n.URL})
	}
	return n, err
}

func serve(t *testing.T, store string) *node {
	t.Helper()
	n, err := launch(t.TempDir(), "--store", store)
	if err == nil {
		n.Client, err = client.New(n.URL, client.Options{RetryFor: -1})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.kill)
	return n
}

var (
	anyone = memory.Caller{}
	team   = loam.Filter{Scope: "team"}
)

// alternate sends each request to the other of two nodes.
type alternate struct {
	nodes [2]*node
	sent  atomic.Int64
}

func (a *alternate) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Host = strings.TrimPrefix(a.nodes[a.sent.Add(1)%2].URL, "http://")
	return http.DefaultTransport.RoundTrip(r)
}

func TestOneMCPSessionCanBeServedByAnyNode(t *testing.T) {
	t.Parallel()
	store := pgtest.URL(t)
	balancer := &alternate{nodes: [2]*node{serve(t, store), serve(t, store)}}
	for _, version := range []string{"", "2025-06-18"} {
		transport := &sdk.StreamableClientTransport{Endpoint: balancer.nodes[0].URL + "/mcp", HTTPClient: &http.Client{Transport: balancer}}
		agent := sdk.NewClient(&sdk.Implementation{Name: "test-client"}, nil)
		session, err := agent.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			t.Fatal(err)
		}
		for i := range 25 {
			text := fmt.Sprint("value ", i)
			call(t, session, "remember", args{"key": "k", "text": text, "scope": "team"})
			found := call(t, session, "recall", args{"query": "value", "scope": "team"}).Results
			equal(t, []any{len(found), found[0].Text}, []any{1, text})
		}
		session.Close()
	}
}

// A swap is one operation on a fact, which is modelled as a register that holds the fact's current id.
// A read has no old id, and a supersede that lost its race has no new one.
type swap struct{ old, new string }

func TestRacingRevisionsOnTwoNodesAreLinearizable(t *testing.T) {
	t.Parallel()
	store := pgtest.URL(t)
	nodes := []*node{serve(t, store), serve(t, store)}
	first, err := nodes[0].Remember(t.Context(), anyone, loam.Draft{Scope: "team", Text: "version"})
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var history []porcupine.Operation
	var wg sync.WaitGroup
	began, lost := time.Now(), 0
	for c := range 6 {
		record := func(do func() swap) swap {
			called := time.Since(began)
			s := do()
			returned := time.Since(began)
			mu.Lock()
			defer mu.Unlock()
			history = append(history, porcupine.Operation{ClientId: c, Input: s, Call: int64(called), Return: int64(returned)})
			if s.new == "" {
				lost++
			}
			return s
		}
		wg.Go(func() {
			for i := range 40 {
				read := record(func() swap {
					answer, err := nodes[(c+i)%2].Recall(t.Context(), anyone, loam.Query{Text: "version", Filter: team})
					if err != nil || len(answer.Results) != 1 {
						t.Errorf("got %d results, %v", len(answer.Results), err)
						return swap{}
					}
					return swap{new: answer.Results[0].ID}
				})
				record(func() swap {
					made, err := nodes[c%2].Supersede(t.Context(), anyone, read.new, loam.Revision{Text: fmt.Sprint("version ", c, i)})
					if err != nil && !errors.Is(err, memory.ErrConflict) {
						t.Error(err)
					}
					return swap{read.new, made.Memory.ID}
				})
			}
		})
	}
	wg.Wait()
	register := porcupine.Model{
		Init: func() any { return first.Memory.ID },
		Step: func(state, input, _ any) (bool, any) {
			switch s := input.(swap); {
			case s.old == "":
				return state == s.new, state
			case s.new == "":
				return state != s.old, state
			default:
				return state == s.old, s.new
			}
		},
	}
	equal(t, []bool{porcupine.CheckOperations(register, history), lost > 0}, []bool{true, true})
}

// underLoad writes through the nodes while disaster strikes, trying the next node with
// the same request id after each failure. Episodes without a ref are never duplicates,
// so one that was applied twice would show.
func underLoad(t *testing.T, nodes []*node, disaster func()) {
	const writers, each = 6, 80
	var wg sync.WaitGroup
	underway, giveUp := make(chan struct{}), time.Now().Add(time.Minute)
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if w == 0 && i == each/5 {
					close(underway)
				}
				text := fmt.Sprintf("note w%dn%d", w, i)
				for try := w + i; ; try++ {
					draft := loam.Draft{Scope: "team", Kind: memory.Episode, Text: text}
					_, err := nodes[try%len(nodes)].Remember(t.Context(), memory.Caller{RequestID: text}, draft)
					if err == nil {
						break
					}
					if !errors.Is(err, memory.ErrUnavailable) || time.Now().After(giveUp) {
						t.Error(err)
						break
					}
				}
			}
		})
	}
	<-underway
	// This makes the node build an index, which must stay right through the disaster.
	if _, err := nodes[0].Recall(t.Context(), anyone, loam.Query{Text: "note", Filter: team}); err != nil {
		t.Error(err)
	}
	disaster()
	wg.Wait()

	page, err := nodes[0].List(t.Context(), anyone, loam.Listing{Filter: team, Limit: 1000})
	checkup, checkErr := nodes[0].Check(t.Context(), anyone)
	distinct := map[string]bool{}
	for _, m := range page.Memories {
		distinct[m.Text] = true
	}
	equal(t, []any{errors.Join(err, checkErr), len(page.Memories), len(distinct), checkup.Problems},
		[]any{nil, writers * each, writers * each, []loam.Finding{}})
}

func TestNothingIsLostOrDoubledWhenANodeIsKilled(t *testing.T) {
	t.Parallel()
	store := pgtest.URL(t)
	nodes := []*node{serve(t, store), serve(t, store)}
	underLoad(t, nodes, nodes[1].kill)
}

func TestNothingIsLostOrDoubledWhenPostgreSQLRestarts(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	underLoad(t, []*node{serve(t, database.URL), serve(t, database.URL)}, func() { database.Crash(t) })
}
