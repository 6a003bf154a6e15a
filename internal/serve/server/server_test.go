package server

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/promote"
	_ "github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/sqlite"
)

// A node is a server on loopback, with what it has logged.
type node struct {
	*testing.T
	*Server
	logged *bytes.Buffer // to be read once stopped
	stop   func()
}

func config(adjust ...func(*Config)) Config {
	cfg := Config{
		Store: "inmem:", Addr: "127.0.0.1:0", Local: memory.Caller{Tenant: "default", User: "local", Agent: "http"},
		Engine:    loam.Options{Logger: slog.New(slog.DiscardHandler)},
		Retention: func() (policy.Retention, error) { return policy.Retention{}, nil },
	}
	for _, f := range adjust {
		f(&cfg)
	}
	return cfg
}

func start(t *testing.T, adjust ...func(*Config)) node {
	n, cfg := node{T: t, logged: new(bytes.Buffer)}, config(adjust...)
	cfg.Engine.Logger = slog.New(slog.NewJSONHandler(n.logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	n.Server = must(Listen(t.Context(), cfg))
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- n.Serve(ctx) }()
	n.stop = sync.OnceFunc(func() { cancel(); n.equal(<-done, nil) })
	t.Cleanup(n.stop)
	return n
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func (n node) equal(got, want any) {
	n.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		n.Fatalf("(-want +got):\n%s", diff)
	}
}

func (n node) key(k keys.Key) string {
	k.Agent = "agent"
	_, token, err := n.keys.Create(n.Context(), k)
	return must(token, err)
}

func (n node) client(opts client.Options) *client.Client {
	c := must(client.New(n.URL(), opts))
	n.Cleanup(func() { c.Close() })
	return c
}

// do makes a request of a route such as "GET /v1/stats". Headers come as names and values in turn.
func (n node) do(token, route, body string, headers ...string) (status int, answer string, _ http.Header) {
	method, path, _ := strings.Cut(route, " ")
	req := must(http.NewRequestWithContext(n.Context(), method, n.URL()+path, strings.NewReader(body)))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host, req.Close = req.Header.Get("Host"), true
	resp := must(http.DefaultClient.Do(req))
	defer resp.Body.Close()
	return resp.StatusCode, string(must(io.ReadAll(resp.Body))), resp.Header
}

// expect makes a request, and checks its status and that its answer has a phrase.
func (n node) expect(status int, phrase, token, route, body string, headers ...string) string {
	n.Helper()
	got, answer, header := n.do(token, route, body, headers...)
	if got != status || !strings.Contains(answer, phrase) || status >= 400 && header.Get("Content-Type") != "application/problem+json" {
		n.Errorf("%s: got %d (%s) %.300s, want %d with %q", route, got, header.Get("Content-Type"), answer, status, phrase)
	}
	return answer
}

func TestTheAPITakesTheToolsArgumentsAndExplainsItsRefusals(t *testing.T) {
	n := start(t)
	n.expect(200, `"scope":"/","kind":"fact","text":"mine","private":true`, "", "POST /v1/memories", `{"text":"mine"}`)
	n.expect(200, `"outcome":"created","related":[]`, "", "POST /v1/memories", `{"text":"Orders are in MySQL","scope":"a","kind":"fact","key":"db","tags":["x"],"importance":4,"private":false}`)
	n.expect(200, `"text":"Orders are in MySQL"`, "", "POST /v1/recall", `{"query":"orders","scope":"a","limit":5,"budget":99,"kind":"fact","tags":["x"],"as_of":"2999-01-01"}`)
	n.expect(200, `{"results":[],"omitted":0}`, "", "POST /v1/recall", `{"query":"orders"}`)
	n.expect(200, `"next":"`, "", "GET /v1/memories?scope=a&limit=1", "")
	n.expect(200, `"openapi":"3.1`, "", "GET /v1/openapi.json", "")
	n.expect(200, "ok", "", "GET /readyz", "")
	n.expect(200, `loam_http_requests_total{route="POST /v1/recall",status="200"} 2`, "", "GET /metrics", "")

	for body, phrase := range map[string]string{
		`{"text":" "}`: "blank", `{"text":"x","user":"bo"}`: "body.user: unexpected property", `{"text":5}`: "expected string",
		`{"text":`: "unexpected end", "{\"text\":\"\xff\"}": "UTF-8", ``: "body is required",
	} {
		n.expect(400, phrase, "", "POST /v1/memories", body)
	}
	n.expect(400, "as_of is not a date", "", "GET /v1/memories?as_of=03/04/2024", "")
	n.expect(400, "unknown query parameter", "", "GET /v1/export?user=ana", "")
	n.expect(400, "blank", "", "GET /v1/export?of_user=+", "")
	n.expect(404, "no such route", "", "GET /v1/nothing", "")
	n.expect(413, "1 MiB", "", "POST /v1/memories", `{"text":"`+strings.Repeat("x", 2<<20)+`"}`)
}

func TestABodyIsBoundedWithOrWithoutALength(t *testing.T) {
	n := start(t)
	for _, path := range []string{"/v1/import", "/mcp"} {
		for _, length := range []int64{-1, 33 << 20} {
			r := httptest.NewRequest("POST", n.URL()+path, bytes.NewReader(make([]byte, 33<<20)))
			r.ContentLength, r.Header = length, http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			w := httptest.NewRecorder()
			n.handler().ServeHTTP(w, r)
			n.equal(w.Code, 413)
		}
	}
}

func TestWithNoKeysOnlyLocalProgramsGetIn(t *testing.T) {
	n := start(t)
	for _, route := range []string{"GET /v1/stats", "POST /mcp"} {
		n.expect(403, "loopback", "", route, "", "Host", "rebound.example")
		n.expect(403, "another origin", "", route, "", "Origin", "http://page.example")
		n.expect(403, "another origin", "", route, "", "Origin", "null")
		n.expect(403, "another origin", "", route, "", "Sec-Fetch-Site", "cross-site")
	}
	n.expect(200, "", "", "GET /v1/stats", "", "Host", "localhost:1", "Origin", "http://localhost:1")
	for _, addr := range []string{":0", "0.0.0.0:0"} {
		n.equal(errors.Is(errOf(Listen(t.Context(), config(func(c *Config) { c.Addr = addr }))), memory.ErrForbidden), true)
	}
}

func TestOnceAKeyHasExistedEveryNodeNeedsOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loam.db")
	shared := func(c *Config) { c.Store = path }
	a, b := start(t, shared), start(t, shared)
	b.expect(200, "", "", "GET /v1/stats", "")
	token := a.key(keys.Key{Tenant: "acme", Role: memory.Writer})
	b.expect(200, "", token, "POST /v1/memories", `{"text":"zanzibar","scope":"a"}`)
	b.expect(404, "", token, "GET /v1/memories/zanzibar", "")
	b.expect(401, "unknown or revoked", token+"x", "GET /v1/stats", "")
	must(a.keys.Revoke(t.Context(), strings.Split(token, "_")[1]))
	b.expect(401, "unknown or revoked", token, "GET /v1/stats", "")
	b.expect(401, "needs an API key", "", "GET /v1/stats", "")
	b.expect(200, "ok", "", "GET /healthz", "")

	a.stop()
	b.stop()
	secret, log := strings.Split(token, "_")[2], b.logged.String()
	a.equal([]bool{strings.Contains(log, `"route":"POST /v1/memories"`), strings.Contains(log, "zanzibar"), strings.Contains(log, secret)}, []bool{true, false, false})
	a.equal(bytes.Contains(must(os.ReadFile(path)), []byte(secret)), false)
}

func TestAServiceKeysUsersWritePrivatelyUnlessTheAppSaysOtherwise(t *testing.T) {
	n, ctx := start(t), t.Context()
	token := n.key(keys.Key{Tenant: "acme", Role: memory.Admin, Service: true})
	app, trusting := n.client(client.Options{APIKey: token}), n.client(client.Options{APIKey: token, Shared: true})
	ana, bo := memory.Caller{User: "ana"}, memory.Caller{User: "bo"}
	shared := must(app.Remember(ctx, memory.Caller{}, loam.Draft{Scope: "a", Text: "the app's"})).Memory
	hers := must(app.Remember(ctx, ana, loam.Draft{Scope: "a", Text: "hers"})).Memory
	hers = must(app.Supersede(ctx, ana, hers.ID, loam.Revision{Text: "still hers", Private: new(false)})).Memory
	must(app.Import(ctx, ana, strings.NewReader(`{"text":"imported","scope":"a","private":false}`), loam.ImportOptions{}))
	n.equal([]any{shared.Private, hers.Private, must(app.Stats(ctx, bo)).Memories, must(app.MarkUsed(ctx, ana, shared.ID))[0].Hits}, []any{false, true, 1, 1})
	n.equal(errors.Is(errOf(app.Retract(ctx, ana, []string{shared.ID}, "")), memory.ErrForbidden), true)
	n.expect(200, `"private":true`, token, "POST /mcp", toolCall("remember", `{"text":"by a model","scope":"/","private":false}`), "Loam-User", "ana")

	n.equal([]int{len(must(app.History(ctx, ana, shared.ID)).Uses[shared.ID]), len(must(app.History(ctx, bo, shared.ID)).Uses[shared.ID])}, []int{1, 0})
	n.expect(400, "blank", token, "POST /v1/memories", `{"text":"x","scope":"a"}`, "Loam-User", "")
	n.expect(400, "true or false", token, "POST /mcp", "", "Loam-Shared", "no")

	var exported strings.Builder
	n.equal([]any{trusting.Export(ctx, bo, &exported, loam.Selection{}), strings.Contains(exported.String(), "hers")}, []any{nil, false})
	n.equal(must(trusting.Supersede(ctx, ana, shared.ID, loam.Revision{Text: "corrected"})).Memory.Private, false)
	n.equal(must(app.Erase(ctx, ana, loam.Erasure{Selection: loam.Selection{User: "ana"}})).Erased, 4)

	plain := n.key(keys.Key{Tenant: "acme", User: "ana", Role: memory.Admin})
	n.expect(403, "only a service key", plain, "GET /v1/stats", "", "Loam-User", "bo")
	n.expect(403, "for the tenant acme", plain, "GET /v1/stats", "", "Loam-Tenant", "rival")
	n.expect(200, `"private":true`, plain, "POST /v1/memories", `{"text":"x","scope":"a"}`, "Loam-Shared", "False")
	n.expect(403, "confined to a", plain, "POST /v1/memories", `{"text":"x","scope":"b"}`, "Loam-Within", "a")
	n.expect(403, "confined to a", n.key(keys.Key{Tenant: "acme", Scope: "a", Role: memory.Admin}), "GET /v1/stats", "", "Loam-Within", "/")
	n.expect(200, `"agent":"agent","user":"ana"`, plain, "POST /v1/memories", `{"text":"x"}`, "Loam-Agent", "other")
}

func TestAnAdminsExportOfOthersPrivateMemoriesIsAudited(t *testing.T) {
	n := start(t)
	admin, ana := n.key(keys.Key{Tenant: "acme", User: "root", Role: memory.Admin}), n.key(keys.Key{Tenant: "acme", User: "ana", Role: memory.Writer})
	n.expect(200, "", ana, "POST /v1/memories", `{"text":"hers"}`)
	n.expect(200, "hers", ana, "GET /v1/export", "")
	n.expect(200, `"text":"","private":true`, admin, "POST /v1/erase", `{"of_user":"ana","dry_run":true}`)
	n.expect(200, `{"audit":[]}`, admin, "GET /v1/audit", "")
	n.equal(n.expect(200, "hers", admin, "GET /v1/export", ""), n.expect(200, "hers", admin, "GET /v1/export", ""))
	n.equal(strings.Count(n.expect(200, "", admin, "GET /v1/audit", ""), `"action":"export","actor":{"user":"root"`), 2)
}

func TestAWriteWithAnIdempotencyKeyHappensOnceOnAnyNode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loam.db")
	nodes := []node{start(t, func(c *Config) { c.Store = path }), start(t, func(c *Config) { c.Store = path })}
	n := nodes[0]
	everywhere := func(route, body, key string) (stored loam.Remembered) {
		var wg sync.WaitGroup
		var answers [6]string
		for i := range answers {
			wg.Go(func() { answers[i] = nodes[i%2].expect(200, "", "", route, body, "Idempotency-Key", key) })
		}
		wg.Wait()
		for _, answer := range answers {
			n.equal(answer, answers[0])
		}
		return must(stored, json.Unmarshal([]byte(answers[0]), &stored))
	}
	everywhere("POST /v1/memories", `{"text":"ok","kind":"episode"}`, "1")
	everywhere("POST /v1/memories/batch", `{"memories":[{"text":"ok","kind":"episode"},{"text":"ok","kind":"episode"}]}`, "2")
	fact := everywhere("POST /v1/memories", `{"text":"old"}`, "3").Memory.ID
	next := everywhere("POST /v1/memories/"+fact+"/supersede", `{"text":"new"}`, "4").Memory.ID
	everywhere("POST /v1/retract", `{"ids":["`+next+`"]}`, "5")
	n.expect(200, `"memories":5`, "", "GET /v1/stats", "")
	n.expect(409, "other arguments", "", "POST /v1/memories", `{"text":"other"}`, "Idempotency-Key", "1")
	n.expect(200, `"text":"other"`, "", "POST /v1/memories", `{"text":"other"}`, "Idempotency-Key", "1", "Loam-User", "bo")
}

func TestEachKeyHasItsOwnRateLimit(t *testing.T) {
	n := start(t, func(c *Config) { c.Rate = 0.01 })
	greedy, other := n.key(keys.Key{Tenant: "acme", Role: memory.Reader}), n.key(keys.Key{Tenant: "acme", Role: memory.Reader})
	n.expect(200, "", greedy, "GET /v1/stats", "")
	status, _, header := n.do(greedy, "GET /v1/stats", "")
	n.equal([]any{status, header.Get("Retry-After")}, []any{429, "100"})
	n.expect(200, "", other, "GET /v1/stats", "")
}

func TestStalledExportsCannotTakeEveryConnection(t *testing.T) {
	n := start(t, func(c *Config) { c.Store = filepath.Join(t.TempDir(), "loam.db") })
	for i := range 24 { // more than the sockets' buffers hold
		n.expect(200, "", "", "POST /v1/memories", fmt.Sprintf(`{"kind":"episode","text":"%d %s"}`, i, strings.Repeat("x ", 400_000)))
	}
	for range maxExports {
		resp := must(http.Get(n.URL() + "/v1/export"))
		defer resp.Body.Close()
	}
	n.expect(429, "other exports", "", "GET /v1/export", "")
	n.expect(200, "ok", "", "GET /readyz", "")
}

func TestRetentionRunsDailyOnOneNode(t *testing.T) {
	path, runs, broken := filepath.Join(t.TempDir(), "loam.db"), make(chan bool, 100), false
	var nodes []*Server
	for range 4 {
		s := must(Listen(t.Context(), config(func(c *Config) {
			c.Store, c.Retention = path, func() (policy.Retention, error) {
				if runs <- true; broken {
					return policy.Retention{}, errors.New("broken")
				}
				return policy.Retention{Default: policy.Drop}, nil
			}
		})))
		defer s.engine.Close()
		defer s.listener.Close()
		nodes = append(nodes, s)
	}
	n, caller := node{T: t, Server: nodes[0]}, memory.Caller{Tenant: "acme"}
	n.key(keys.Key{Tenant: "acme", Role: memory.Reader})
	id := must(n.engine.Remember(t.Context(), caller, loam.Draft{Scope: "a", Text: "x"})).Memory.ID
	var counts []int
	for _, hours := range []time.Duration{0, 2, 23, 24, 24, 25, 27} {
		broken = hours == 24
		var wg sync.WaitGroup
		for _, s := range nodes {
			wg.Go(func() { _ = s.runIfDue(t.Context(), s.retention(), time.Unix(0, 0).Add(hours*time.Hour)) })
		}
		wg.Wait()
		counts = append(counts, len(runs))
	}
	n.equal([]any{counts, must(n.engine.Get(t.Context(), caller, id)).Status}, []any{[]int{1, 1, 1, 2, 2, 3, 3}, memory.Archived})
}

func TestLintRunsOnItsScheduleOnOneNodeAndCatchesUp(t *testing.T) {
	path, runs := filepath.Join(t.TempDir(), "loam.db"), make(chan bool, 100)
	weekly := func(c *Config) {
		c.Store, c.Lint = path, func() (promote.Options, error) { return promote.Options{}, nil }
	}
	nodes := []*Server{start(t, weekly).Server, start(t, weekly).Server}
	var counts []int
	for _, at := range []string{"03-04T12", "03-09T05", "03-09T06", "03-10T06", "03-31T00", "04-01T00"} { // the 9th is a Monday
		var wg sync.WaitGroup
		for _, s := range nodes {
			j := s.jobs[1]
			j.run = func(context.Context) error { runs <- true; return nil }
			wg.Go(func() { _ = s.runIfDue(t.Context(), j, must(time.Parse("2006-01-02T15", "2026-"+at))) })
		}
		wg.Wait()
		counts = append(counts, len(runs))
	}
	n := node{T: t, Server: nodes[0]}
	n.equal(counts, []int{0, 0, 1, 1, 2, 2})
	n.equal(errors.Is(errOf(Listen(t.Context(), config(weekly, func(c *Config) { c.LintSchedule = "weekly" }))), memory.ErrInvalid), true)
	n.expect(200, `loam_memories_weekly{event="promoted",week="last"} 0`, "", "GET /metrics", "")
	n.expect(200, `loam_job_failing{job="lint"} 0`, "", "GET /metrics", "")
}

func TestShutdownFinishesARequestUnderWay(t *testing.T) {
	n := start(t)
	conn := must(net.Dial("tcp", n.listener.Addr().String()))
	defer conn.Close()
	const body = `{"text":"late"}`
	fmt.Fprintf(conn, "POST /v1/memories HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	must(io.ReadFull(conn, make([]byte, len("HTTP/1.1 100 Continue\r\n\r\n"))))
	go n.stop()
	for {
		other, err := net.Dial("tcp", n.listener.Addr().String())
		if err != nil {
			break
		}
		other.Close()
		time.Sleep(time.Millisecond)
	}
	fmt.Fprint(conn, body)
	n.equal(strings.Contains(string(must(io.ReadAll(conn))), `"outcome":"created"`), true)
}

func TestTLS(t *testing.T) {
	donor, dir := httptest.NewTLSServer(nil), t.TempDir() // for its certificate, and a client that trusts it
	defer donor.Close()
	write := func(kind string, der []byte) string {
		path := filepath.Join(dir, kind)
		return must(path, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	}
	n := start(t, func(c *Config) {
		c.Certificate = write("CERTIFICATE", donor.Certificate().Raw)
		c.PrivateKey = write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)))
	})
	n.equal([]any{n.URL()[:6], errOf(n.client(client.Options{HTTPClient: donor.Client()}).Stats(t.Context(), memory.Caller{}))}, []any{"https:", nil})
}
