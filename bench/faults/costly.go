package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

const (
	mcpRoute  = "POST /mcp"
	formToken = "token"
)

// A size says in which way a request is costly.
type size string

const (
	small   size = "small"   // few bytes that ask for much work
	largest size = "largest" // as much as the limits allow
)

// A request is what the clients send, and the answer that at least one of them must get.
type request struct {
	size            size
	route, tool     string
	id, query, body string
	status          int
	wantText        string // must appear near the start of the answer
}

func (r request) String() string { return fmt.Sprint(r.size, " ", cmp.Or(r.tool, r.route)) }

// A fixture holds the ids of the memories that the greedy tenant has stored.
type fixture struct {
	versions []string // of one key, 1 MiB each
	large    []string // 1 MiB each
	tiny     []string
	// full says that the versions are more than one request may read, and that the other lists are as
	// long as one request allows.
	full bool
}

func seed(t tenant, full bool) fixture {
	versions, large := 2, 12
	tiny := 100
	if full {
		versions, large = 70, 60
		tiny = api.MaxListItems
	}
	store := func(drafts ...loam.Draft) (ids []string) {
		var answer api.BatchResponse
		t.ask(request{route: "POST /v1/memories/batch", body: asJSON(api.BatchRequest{Memories: drafts})}, &answer)
		for _, stored := range answer.Results {
			ids = append(ids, stored.Memory.ID)
		}
		return ids
	}
	h := fixture{full: full, tiny: store(tinyDrafts("tiny", tiny)...)}
	for i := range versions {
		h.versions = append(h.versions, store(loam.Draft{Scope: "versions", Key: "k", Text: longText(fmt.Sprint("version", i))})...)
	}
	for i := range large {
		name := fmt.Sprint("large", i)
		h.large = append(h.large, store(loam.Draft{Scope: "large", Key: name, Text: longText(name), Importance: 5})...)
	}
	return h
}

func tinyDrafts(scope string, n int) []loam.Draft {
	drafts := make([]loam.Draft, n)
	for i := range drafts {
		drafts[i] = loam.Draft{Scope: scope, Key: fmt.Sprint("k", i), Text: fmt.Sprint("note ", i)}
	}
	return drafts
}

// filler returns up to size bytes of text, in which few words are the same.
func filler(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size-10; i++ {
		fmt.Fprintf(&text, "w%d ", i%5000)
	}
	return text.String()
}

// longText returns a text of nearly the greatest length, which starts with name.
func longText(name string) string { return name + " " + filler(memory.MaxTextBytes-100) }

func asJSON(value any) string { return string(must(json.Marshal(value))) }

type object = map[string]any

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// costlyRequests returns the requests in the order in which to send them. Those that change the
// fixture come last, so that each finds what it needs.
func costlyRequests(h fixture) []request {
	all := slices.Concat(h.reads(), h.toolCalls(), h.pages(), h.writes(), conversationRequests(), h.upkeep())
	return slices.Concat(malformed(all), all)
}

// malformed returns, for each route that takes JSON, a body with thousands of faults.
func malformed(requests []request) (all []request) {
	unknown := object{}
	for _, name := range numbered("f", 8000) {
		unknown[name] = 1
	}
	seen := map[string]bool{"POST /v1/import": true}
	for _, r := range requests {
		if strings.HasPrefix(r.route, "POST /v1/") && r.body != "" && !seen[r.route] {
			seen[r.route] = true
			all = append(all, request{size: small, route: r.route, id: r.id, body: asJSON(unknown), status: 400, wantText: "more"})
		}
	}
	return all
}

func get(route, id, query string) request {
	return request{size: small, route: "GET " + route, id: id, query: query, status: 200}
}

// post returns a request that must succeed. A nil body is none.
func post(s size, route, id string, body object) request {
	r := request{size: s, route: "POST " + route, id: id, status: 200}
	if body != nil {
		r.body = asJSON(body)
	}
	return r
}

func (r request) wants(status int, text string) request {
	r.status, r.wantText = status, text
	return r
}

func (h fixture) newest() string { return h.versions[len(h.versions)-1] }

func (h fixture) reads() []request {
	history := get("/v1/memories/{id}/history", h.newest(), "")
	if h.full {
		history = history.wants(413, "64 MiB")
	}
	return []request{
		history,
		get("/v1/memories/{id}", h.large[0], ""),
		get("/v1/memories", "", "?scope=large&limit=1000"),
		get("/v1/memories", "", "?scope=versions&all=true&limit=1000"),
		get("/v1/review", "", "?scope=/&subtree=true&limit=1000"),
		get("/v1/profile", "", "?scope=tiny&budget=1000000"),
		get("/v1/stats", "", ""),
		get("/v1/brief", "", "?scope=large&budget=2000000000"),
		get("/v1/changes", "", "?scope=/&subtree=true&since=2000-01-01&limit=1000"),
		get("/v1/changes", "", "?scope=large&since=2000-01-01&limit=1000"),
		get("/v1/export", "", "?of_user=ana"),
		post(small, "/v1/recall", "", object{"query": "w1", "scope": "large", "limit": 1000}),
		post(largest, "/v1/recall", "", object{"query": filler(memory.MaxQueryBytes), "scope": "large", "limit": 1000, "budget": 50_000}),
		post(small, "/v1/lookup", "", object{"keys": make([]int, 40_000)}).wants(400, "39990 more"),
		post(small, "/v1/lookup", "", object{"keys": numbered("large", len(h.large)), "scope": "large"}),
		post(largest, "/v1/lookup", "", object{"keys": numbered("k", memory.MaxResults), "scope": "tiny"}),
		post(small, "/v1/related", "", object{"text": filler(2000), "scope": "large"}),
		post(largest, "/v1/related", "", object{"text": longText("related"), "scope": "large"}),
	}
}

// calls returns a batch of calls to a tool.
func calls(s size, n int, tool string, arguments object) request {
	batch := make([]object, n)
	for i := range batch {
		batch[i] = object{"jsonrpc": "2.0", "id": i + 1, "method": "tools/call", "params": object{"name": tool, "arguments": arguments}}
	}
	r := request{size: s, route: mcpRoute, tool: tool, body: asJSON(batch), status: 200}
	if n == 1 {
		r.wantText = `"text":"{` // a result, and not an error
	}
	return r
}

func (h fixture) toolCalls() []request {
	return []request{
		calls(small, 100, "inspect", object{"id": h.large[0]}).wants(413, "the limit is 20"),
		calls(small, 20, "inspect", object{"id": h.large[0]}),
		calls(small, 1, "inspect", object{"id": h.large[0]}),
		calls(small, 1, "inspect", object{"id": h.newest(), "budget": 1 << 30}),
		calls(small, 20, "recall", object{"scope": "large", "limit": 1000, "budget": 1 << 30}),
		calls(largest, 1, "recall", object{"query": filler(memory.MaxQueryBytes), "scope": "large", "limit": 1000}),
		calls(small, 20, "remember", object{"text": filler(500), "scope": "large", "kind": "episode"}),
		calls(largest, 15, "remember", object{"text": longText("tool"), "scope": "tools"}),
		calls(small, 20, "mark_used", object{"ids": h.large}),
		calls(largest, 1, "mark_used", object{"ids": h.tiny}).wants(200, `"text":"`),
		calls(small, 20, "revise", object{"action": "contest", "ids": h.large[1:2], "by": h.large[2], "reason": "doubtful"}),
		calls(largest, 15, "revise", object{"action": "fork", "ids": h.tiny[:1], "text": longText("tool fork"), "reason": "a variant"}),
	}
}

// submit returns a form of the web page, whose fields come as names and values in turn.
func submit(route, id string, fields ...string) request {
	form := url.Values{"token": {formToken}, "reason": {"a test"}}
	for field := range slices.Chunk(fields, 2) {
		form.Add(field[0], field[1])
	}
	return request{size: largest, route: "POST " + route, id: id, body: form.Encode(), status: 303}
}

func (h fixture) pages() []request {
	quotes := strings.Repeat(`"`, memory.MaxTextBytes) // three times as long in a form, and five times in a page
	return []request{
		get("/", "", "?scope=large"),
		get("/", "", "?scope=large&q=w1&page=99"),
		get("/m/{id}", h.large[0], ""),
		get("/m/{id}", h.newest(), ""),
		get("/review", "", ""),
		get("/review", "", "?page=99"),
		get("/promotion", "", ""),
		get("/changes", "", "?page=99"),
		get("/profile", "", "?scope=tiny"),
		get("/briefing", "", "?scope=large"),
		get("/overview", "", ""),
		get("/scopes", "", ""),
		get("/new", "", ""),
		get("/sign-in", "", "").wants(303, ""),
		get("/merge", "", "?id="+strings.Join(h.large[:min(len(h.large), 20)], ",")),
		get("/metrics", "", ""),
		submit("/new", "", "text", quotes, "scope", "pages"),
		submit("/new", "", "text", quotes+quotes[:300_000]).wants(413, ""),
		submit("/m/{id}", h.tiny[1], "action", "supersede", "text", quotes),
		submit("/review", "", "dismiss", h.large[4]+"-"+h.large[5]),
		submit("/merge", "", "id", strings.Join(h.tiny[2:22], ","), "key", "merged", "text", longText("page")),
		submit("/sign-in", "", "key", "wrong", "next", quotes).wants(401, ""),
		submit("/sign-out", "", "padding", quotes),
	}
}

func (h fixture) writes() []request {
	reason := filler(memory.MaxRefBytes)
	maximal := func(name string) object {
		return object{
			"text": longText(name), "reason": reason, "ref": reason,
			"tags": numbered("tag", memory.MaxTags), "metadata": object{"m": filler(memory.MaxMetadataBytes - 1)},
		}
	}
	merge := maximal("merged")
	merge["ids"], merge["key"] = h.tiny[len(h.tiny)/2:], "merged again"
	merge["reason"] = "alike" // it is written on every source
	var largeDrafts []loam.Draft
	for _, name := range numbered("batch", 31) {
		largeDrafts = append(largeDrafts, loam.Draft{Scope: "batch", Text: longText(name)})
	}
	return []request{
		post(small, "/v1/memories", "", object{"text": filler(2000), "scope": "large"}),
		post(largest, "/v1/memories", "", maximal("single")),
		post(small, "/v1/memories/batch", "", object{
			"memories": slices.Repeat([]object{{"text": "x", "scope": "versions", "key": "k"}}, 1000),
		}),
		post(largest, "/v1/memories/batch", "", object{"memories": largeDrafts}),
		post(largest, "/v1/memories/batch", "", object{"memories": tinyDrafts("batch", api.MaxListItems)}),
		post(small, "/v1/used", "", object{"ids": h.large}),
		post(largest, "/v1/used", "", object{"ids": h.tiny[30:]}),
		post(small, "/v1/set", "", object{"ids": h.large, "pinned": true}),
		post(largest, "/v1/set", "", object{"ids": h.tiny[30:], "importance": 4}),
		post(largest, "/v1/memories/{id}/fork", h.large[3], maximal("fork")),
		post(largest, "/v1/memories/{id}/supersede", h.large[0], maximal("next")),
		post(small, "/v1/memories/{id}/contest", h.large[4], object{"by": h.large[5], "reason": reason}),
		post(small, "/v1/memories/{id}/resolve", h.large[4], object{"reason": reason}),
		post(small, "/v1/review/dismiss", "", object{"items": []string{h.large[4] + "-" + h.large[5]}, "reason": reason}),
		post(largest, "/v1/review/dismiss", "", object{"items": slices.Repeat([]string{h.large[4] + "-" + h.large[5]}, memory.MaxResults)}).
			wants(413, "64 MiB"),
		post(small, "/v1/memories/{id}/supersede-by", h.tiny[24], object{"by": h.tiny[25], "reason": reason}),
		post(small, "/v1/review/accept", "", object{"items": []string{h.tiny[22] + "-" + h.tiny[23]}, "reason": reason}),
		post(small, "/v1/merge", "", object{"ids": h.large[6:9], "text": "merged", "key": "three"}),
		post(largest, "/v1/merge", "", merge),
		post(small, "/v1/retract", "", object{"ids": h.large[9:], "reason": reason}),
		post(largest, "/v1/retract", "", object{"ids": h.tiny[30 : len(h.tiny)/2], "reason": "untrue"}),
		post(small, "/v1/memories/{id}/restore", h.large[9], object{"reason": reason}),
	}
}

func conversationRequests() []request {
	turn := func(messages int, content string) object {
		return object{"messages": slices.Repeat([]object{{"role": "user", "content": content}}, messages)}
	}
	const path = "/v1/conversations/"
	whole := func(r request) request {
		r.query = "?strategy=truncation&budget=1000000"
		return r
	}
	return []request{
		post(small, path+"turns", "", turn(1000, "a")),
		post(largest, path+"restore", "", object{"turns": slices.Repeat([]object{turn(1, "a")}, 40_000)}),
		post(small, path+"restore", "", object{"turns": slices.Repeat([]object{turn(1, "a")}, 1000)}),
		post(largest, path+"restore", "", object{"turns": slices.Repeat([]object{turn(1, longText("turn"))}, 31)}),
		whole(post(small, path+"context", "", object{"query": "w1"})),
		whole(post(largest, path+"context", "", object{"query": filler(memory.MaxQueryBytes)})),
		whole(get(path+"tokens", "", "")),
		get(path+"health", "", ""),
		get(path+"snapshot", "", ""),
		post(largest, path+"turns", "", turn(31, longText("message"))),
		post(small, path+"take-back", "", nil),
		post(small, path+"clear", "", nil),
	}
}

// longCopies returns new memories of nearly the greatest length, as a sync sends them.
func longCopies(n int) (copies []object) {
	const written = "2026-01-01T00:00:00Z"
	for _, name := range numbered("copy", n) {
		copies = append(copies, object{
			"id": memory.NewID(), "scope": "copies", "kind": "fact", "text": longText(name), "at": written, "recorded_at": written,
			"audit": []object{{"action": "remember", "time": written, "status": "active"}},
		})
	}
	return copies
}

func (h fixture) upkeep() []request {
	var rows strings.Builder
	for i := 0; rows.Len() < api.MaxBodyBytes-100; i++ {
		fmt.Fprintf(&rows, `{"text":"row %07d of a file that is as long as a server will take"}`+"\n", i)
	}
	const importRoute = "POST /v1/import"
	return []request{
		post(small, "/v1/sync/pull", "", object{"shard": object{"scope": "large"}}),
		post(small, "/v1/sync/pull", "", object{"ids": h.large}),
		post(largest, "/v1/sync/push", "", object{"copies": longCopies(30)}),
		post(small, "/v1/erase", "", object{"of_scope": "/", "subtree": true, "dry_run": true}),
		post(small, "/v1/erase", "", object{"ids": []string{h.newest()}}),
		post(largest, "/v1/erase", "", object{"ids": h.tiny}),
		post(small, "/v1/retain", "", object{}),
		post(small, "/v1/lint", "", object{"dry_run": true}).wants(400, ""), // the tenant has no docs
		get("/v1/audit", "", ""),
		get("/v1/check", "", ""),
		post(small, "/v1/repair", "", nil),
		post(small, "/v1/upkeep", "", nil),
		{size: small, route: importRoute, body: strings.Repeat("{}\n", 1<<20), status: 200},
		{size: largest, route: importRoute, query: "?scope=rows", body: rows.String(), status: 200},
	}
}
