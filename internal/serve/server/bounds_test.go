package server

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

var owner = memory.Caller{Tenant: "default", User: "local", Agent: "test"}

func onSQLite(t *testing.T) func(*Config) {
	return func(cfg *Config) { cfg.Store = filepath.Join(t.TempDir(), "loam.db") }
}

// array returns a JSON array of n of one item.
func array(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func numberedCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func toolCalls(n int, tool, arguments string) string {
	calls := make([]string, n)
	for i := range calls {
		calls[i] = numberedCall(i+1, tool, arguments)
	}
	return "[" + strings.Join(calls, ",") + "]"
}

// storeLarge stores some memories of just under 1 MiB of filler each, and returns their ids.
func (n node) storeLarge(count int, filler string) (ids []string) {
	for i := range count {
		draft := loam.Draft{Scope: "/", Text: fmt.Sprint("large ", i, " ", strings.Repeat(filler, (memory.MaxTextBytes-20)/len(filler)))}
		ids = append(ids, must(n.engine.Remember(n.Context(), owner, draft)).Memory.ID)
	}
	return ids
}

// stall sends a request's headers, and none of the body that they promise.
func (n node) stall(token, route string, length int) net.Conn {
	conn := must(net.Dial("tcp", n.listener.Addr().String()))
	n.Cleanup(func() { conn.Close() })
	n.equal(conn.SetDeadline(time.Now().Add(20*time.Second)), nil)
	must(fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", route, token, length))
	return conn
}

func (n node) statusOn(conn net.Conn) string {
	line := make([]byte, len("HTTP/1.1 200"))
	must(io.ReadFull(conn, line))
	return strings.TrimPrefix(string(line), "HTTP/1.1 ")
}

// takeAll takes every place that a tenant can get, and returns how many that is.
func takeAll(p *places, tenant string) int {
	taken := 0
	for p.tryTake(tenant) {
		taken++
	}
	return taken
}

func TestABatchOfToolCallsIsBounded(t *testing.T) {
	n := start(t)
	arguments := fmt.Sprintf(`{"id":%q}`, n.storeLarge(1, "word ")[0])
	reader := n.key(keys.Key{Tenant: "default", Role: memory.Reader})
	n.expect(413, "the batch has 100 messages; the limit is 20", reader, "POST /mcp", toolCalls(100, "inspect", arguments))
	answer := n.expect(200, "send it alone", reader, "POST /mcp", toolCalls(20, "inspect", arguments))
	n.equal(strings.Count(answer, `"structuredContent"`), 8)
	n.equal(strings.Count(answer, `"isError":true`), 12)
}

func TestEachCallOfABatchCountsAgainstTheRate(t *testing.T) {
	n := start(t, func(cfg *Config) { cfg.Rate = 5 })
	writer := n.key(keys.Key{Tenant: "default", Role: memory.Writer})
	const arguments = `{"text":"said","kind":"episode","scope":"/"}`
	n.expect(413, "the limit is 20", writer, "POST /mcp", toolCalls(300, "remember", arguments))
	n.expect(429, "each message of a batch counts", writer, "POST /mcp", toolCalls(20, "remember", arguments))
	n.equal(len(must(n.engine.List(n.Context(), owner, loam.Listing{Filter: loam.Filter{Scope: "/"}})).Memories), 0)
	n.expect(200, `"outcome"`, writer, "POST /mcp", toolCalls(3, "remember", arguments))
}

func TestAnErrorStaysShortWhateverWasSent(t *testing.T) {
	n := start(t)
	long := strings.Repeat("x", 1<<20)
	for _, answer := range []string{
		n.expect(400, "and 39990 more", "", "POST /v1/lookup", `{"keys":`+array(40_000, "1")+`}`),
		n.expect(400, "unexpected property", "", "POST /v1/lookup", `{"keys":[],"`+long+`":1}`),
		n.expect(200, "inspect takes budget, id, offset", "", "POST /mcp", numberedCall(1, "inspect", `{"`+long+`":1}`)),
	} {
		if len(answer) > 4<<10 {
			t.Errorf("an error has %d bytes: %.200s", len(answer), answer)
		}
	}
}

func TestTooManyValuesAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	n := start(t)
	n.expect(404, "no memory has the id", "", "POST /v1/used", `{"ids":`+array(50_000, `"a"`)+`}`)
	n.expect(413, "50000 items", "", "POST /v1/used", `{"ids":`+array(50_001, `"a"`)+`}`)
	n.expect(413, "500000 JSON values", "", "POST /v1/memories/batch", `{"memories":`+array(1000, array(1000, "0"))+`}`)
	n.expect(413, "50000 items", "", "POST /mcp", numberedCall(1, "mark_used", `{"ids":`+array(50_001, "0")+`}`))
}

func TestTheRoleIsCheckedBeforeTheBodyIsRead(t *testing.T) {
	n := start(t)
	reader := n.key(keys.Key{Tenant: "default", Role: memory.Reader})
	onlyRead := map[string]bool{
		"/v1/recall": true, "/v1/related": true, "/v1/lookup": true, "/v1/conversations/context": true, "/v1/sync/pull": true,
	}
	var document struct{ Paths map[string]map[string]any }
	n.equal(json.Unmarshal([]byte(n.expect(200, "", "", "GET /v1/openapi.json", "")), &document), nil)
	refused := 0
	for path, methods := range document.Paths {
		if methods["post"] == nil || onlyRead[path] {
			continue
		}
		conn := n.stall(reader, "POST "+strings.Replace(path, "{id}", "abc", 1), 7<<20)
		n.equal(path+" "+n.statusOn(conn), path+" 403")
		refused++
	}
	n.equal(refused >= 20, true)
}

func TestAnImportListsOnlyItsFirstRejections(t *testing.T) {
	n := start(t)
	var result loam.Imported
	file := strings.Repeat("{}\n", 1_000_000) + `{"text":"kept"}`
	n.equal(json.Unmarshal([]byte(n.expect(200, "", "", "POST /v1/import", file)), &result), nil)
	n.equal([]int{result.Created, len(result.Rejected), result.MoreRejected}, []int{1, 1000, 999_000})
}

func TestLargeMemoriesShortenAPageAndBoundAnyOtherRequest(t *testing.T) {
	n := start(t, onSQLite(t))
	ids := n.storeLarge(12, "\x01") // 6 MiB each as JSON
	all := string(must(json.Marshal(ids)))
	n.expect(413, "64 MiB", "", "POST /v1/recall", `{"limit":1000}`)
	n.expect(413, "64 MiB", "", "POST /v1/set", `{"pinned":true,"ids":`+all+`}`)

	c := n.client(client.Options{})
	listing := loam.Listing{Filter: loam.Filter{Scope: "/"}, Limit: 1000}
	var sizes []int
	for {
		page := must(c.List(n.Context(), owner, listing))
		sizes = append(sizes, len(page.Memories))
		listing.Cursor = page.Next
		if page.Next == "" {
			break
		}
	}
	n.equal(sizes, []int{5, 7})
	n.expect(200, "", "", "POST /v1/erase", `{"ids":`+all+`}`)
}

func TestAChangeIsBoundedByWhatItWrites(t *testing.T) {
	n := start(t)
	drafts := make([]loam.Draft, 2000)
	for i := range drafts {
		drafts[i] = loam.Draft{Scope: "/", Text: fmt.Sprint("fact ", i)}
	}
	var ids []string
	for _, stored := range must(n.engine.RememberAll(n.Context(), owner, drafts)) {
		ids = append(ids, stored.Memory.ID)
	}
	body := must(json.Marshal(map[string]any{"ids": ids, "reason": strings.Repeat("<", memory.MaxRefBytes)}))
	n.expect(413, "64 MiB", "", "POST /v1/retract", string(body))
	n.expect(200, `"status":"active"`, "", "GET /v1/memories/"+ids[0], "")
}

func TestLargeRequestsTakeTurnsAndAllAreAnswered(t *testing.T) {
	n := start(t, onSQLite(t))
	id := n.storeLarge(3, "word ")[0]
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() { n.expect(200, id, "", "GET /v1/memories", "") })
		wg.Go(func() { n.expect(200, id, "", "POST /mcp", numberedCall(1, "recall", `{}`)) })
	}
	wg.Wait()
}

func TestOneTenantCannotTakeAllThePlaces(t *testing.T) {
	n := start(t)
	greedy := n.key(keys.Key{Tenant: "greedy", Role: memory.Writer})
	other := n.key(keys.Key{Tenant: "other", Role: memory.Writer})
	for range 100 {
		n.stall(greedy, "POST /v1/import", 30<<20)
	}
	n.equal([]int{takeAll(n.capacity.requests, "greedy"), takeAll(n.capacity.large, "greedy")}, []int{32, 1})
	n.expect(200, `"created":1`, other, "POST /v1/import?scope=/", `{"text":"served"}`+strings.Repeat("\n", 3<<20))
}

func TestASlowClientLosesItsPlace(t *testing.T) {
	n := start(t, onSQLite(t))
	n.storeLarge(8, "\x01") // more than a socket's buffers hold
	n.capacity.transferTime = 300 * time.Millisecond
	writer := n.key(keys.Key{Tenant: "default", Role: memory.Writer})
	n.equal(n.statusOn(n.stall(writer, "POST /v1/import", 30<<20)), "408")

	n.equal(n.statusOn(n.stall(writer, "GET /v1/memories", 0)), "200") // and no more is read
	n.expect(http.StatusOK, `"created":1`, writer, "POST /v1/import?scope=/", `{"text":"served"}`)
}

func TestItemsThatNameOneLargeFactManyTimesAreRefused(t *testing.T) {
	n := start(t)
	ids := n.storeLarge(2, "word ")
	item := `"` + ids[0] + "-" + ids[1] + `"`
	n.expect(413, "64 MiB", "", "POST /v1/review/dismiss", `{"items":[`+strings.Repeat(item+",", 99)+item+`]}`)
	n.expect(200, ids[0], "", "POST /v1/review/dismiss", `{"items":[`+item+`]}`)
}
