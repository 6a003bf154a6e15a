package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/memory"
)

func TestAMetadataFilterIsAppliedWholeOrRefused(t *testing.T) {
	n := start(t)
	n.expect(200, "", "", "POST /v1/memories", `{"text": "apples", "metadata": {"a": "b=c"}}`)
	n.expect(200, "apples", "", "GET /v1/memories?metadata=a=b=c", "")
	n.expect(200, `"memories":[]`, "", "GET /v1/memories?metadata=a=b=c&metadata=d=", "")
	n.expect(400, "KEY=VALUE", "", "GET /v1/memories?metadata=a", "")
	n.expect(400, "KEY=VALUE", "", "GET /v1/memories?metadata=&metadata=d=e", "")
	n.expect(200, `"memories":[]`, "", "GET /v1/memories?tags=&tags=ops", "")
	n.expect(400, "two values", "", "GET /v1/memories?metadata=a=b&metadata=a=c", "")
	n.expect(200, "apples", "", "POST /v1/recall", `{"metadata": {"a": "b=c"}}`)
	n.expect(400, "metadata", "", "POST /v1/recall", `{"metadata": {"a": 1}}`)

	c := n.client(client.Options{})
	list := func(metadata map[string]string) error {
		return errOf(c.List(t.Context(), memory.Caller{}, loam.Listing{Filter: loam.Filter{Metadata: metadata}}))
	}
	n.equal(strings.Contains(fmt.Sprint(list(map[string]string{"a=b": "c"})), `key "a=b"`), true)
	largest := map[string]string{}
	for i := range 32 {
		largest[fmt.Sprintf("%02d", i)] = strings.Repeat("&", 510) // each takes three bytes in a URL
	}
	n.equal(list(largest), nil)
}

func TestAnEmptyFirstValueDoesNotDropAFilter(t *testing.T) {
	n := start(t)
	n.expect(200, "", "", "POST /v1/memories", `{"text": "apples"}`)
	n.expect(200, "apples", "", "GET /v1/memories?kinds=&statuses=", "")
	n.expect(200, "apples", "", "GET /v1/memories?kinds=&kinds=fact&statuses=&statuses=active", "")
	n.expect(200, `"memories":[]`, "", "GET /v1/memories?kinds=&kinds=episode", "")
	n.expect(200, `"memories":[]`, "", "GET /v1/memories?statuses=&statuses=retracted", "")
	n.expect(400, "fcat", "", "GET /v1/memories?kinds=&kinds=fcat", "")
}
