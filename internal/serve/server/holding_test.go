package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

// heavy is a text of nearly 1 MiB that takes 6 MiB as JSON.
func heavy(number int) string {
	return fmt.Sprint("version ", number, strings.Repeat("\x01", memory.MaxTextBytes-20))
}

func TestAHistoryOverTheLimitIsRefusedButItsMemoryCanBeReadAndErased(t *testing.T) {
	n := start(t, onSQLite(t))
	var ids []string
	for i := range 12 {
		ids = append(ids, must(n.engine.Remember(n.Context(), owner, loam.Draft{Scope: "/", Key: "k", Text: heavy(i)})).Memory.ID)
	}
	last := ids[11]
	n.expect(413, "get each version by its id", "", "GET /v1/memories/"+last+"/history", "")
	n.expect(200, `too large to show. <a href="/m/`+ids[10], "", "GET /m/"+last, "")

	var preview loam.Erased
	answer := n.expect(200, "", "", "POST /v1/erase", `{"dry_run":true,"ids":["`+last+`"]}`)
	n.equal(json.Unmarshal([]byte(answer), &preview), nil)
	n.equal(len(preview.Memories), 12)
	n.equal(preview.Memories[0].Text == heavy(11), true)
	n.equal(len(preview.Memories[11].Text), 16<<10+len(" …"))
	n.expect(200, `"erased":12`, "", "POST /v1/erase", `{"of_scope":"/"}`)
}

func TestPagesOfLargeMemoriesTakeTurnsAndAllAreShown(t *testing.T) {
	n := start(t, onSQLite(t))
	ids := n.storeLarge(3, `"quoted" `)
	for _, id := range ids {
		must(n.engine.Contest(n.Context(), owner, id, "https://example.com/evidence", "doubtful"))
	}
	var wg sync.WaitGroup
	for _, path := range []string{"/", "/m/" + ids[0], "/review", "/changes", "/merge?id=" + strings.Join(ids, ",")} {
		for range 3 {
			wg.Go(func() { n.expect(200, "/m/"+ids[0], "", "GET "+path, "") })
		}
	}
	wg.Wait()
}

func TestTheReviewPageShowsOnlyAFactsLatestContests(t *testing.T) {
	n := start(t)
	id := must(n.engine.Remember(n.Context(), owner, loam.Draft{Scope: "/", Text: "disputed"})).Memory.ID
	for i := range 13 {
		must(n.engine.Contest(n.Context(), owner, id, fmt.Sprint("https://example.com/", i), "doubtful"))
	}
	page := n.expect(200, "And 3 before these", "", "GET /review", "")
	n.equal(strings.Count(page, `href="https://example.com/`), 10)
}

func TestOneTenantsExportsLeaveRoomForAnothers(t *testing.T) {
	n := start(t, onSQLite(t))
	n.storeLarge(4, "\x01") // more than a socket's buffers hold
	slow := n.key(keys.Key{Tenant: "default", Role: memory.Reader})
	other := n.key(keys.Key{Tenant: "other", Role: memory.Reader})
	for range 2 {
		n.equal(n.statusOn(n.stall(slow, "GET /v1/export", 0)), "200")
	}
	n.expect(429, "a tenant may have 2", slow, "GET /v1/export", "")
	n.expect(200, "", other, "GET /v1/export", "")
}

func TestAResultOverTheLimitEndsItsBatch(t *testing.T) {
	n := start(t)
	n.storeLarge(9, "word ")
	answer := n.expect(200, "", "", "POST /mcp", toolCalls(3, "recall", `{"budget":100000000}`))
	n.equal(strings.Count(answer, "the result is over the limit of 8 MiB; lower the budget"), 1)
	n.equal(strings.Count(answer, "this call was not run"), 2)
}
