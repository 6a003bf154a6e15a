package server

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

func TestABlankScopeIsTheHomeOnEveryRouteAndTool(t *testing.T) {
	homes := []struct {
		keyScope, scope string
		private         bool
	}{
		{keyScope: "", scope: "/", private: true},
		{keyScope: "team/a", scope: "team/a", private: false},
	}
	for _, home := range homes {
		for _, blank := range []string{"", " ", "\t\u00a0"} {
			t.Run(fmt.Sprintf("%q with a key for %q", blank, home.keyScope), func(t *testing.T) {
				n := start(t)
				token := n.key(keys.Key{Tenant: "acme", User: "ana", Role: memory.Writer, Scope: home.keyScope})
				// send puts the blank in place of BLANK, and checks that the answer has a phrase.
				send := func(route, body, phrase string) {
					t.Helper()
					route = strings.ReplaceAll(route, "BLANK", url.QueryEscape(blank))
					body = strings.ReplaceAll(body, "BLANK", string(must(json.Marshal(blank))))
					n.expect(200, phrase, token, route, body, "Loam-Session", "chat")
				}
				inHome := `"scope":"` + home.scope + `"`

				send("POST /v1/memories", `{"text":"Orders are in MySQL","key":"db","scope":BLANK}`, inHome)
				send("POST /v1/memories/batch", `{"memories":[{"text":"Builds use make","scope":BLANK}]}`, inHome)
				send("POST /v1/import?scope=BLANK", `{"text":"Logs are kept a week","scope":BLANK}`, `"scopes":{"`+home.scope+`":1}`)
				send("POST /mcp", toolCall("remember", `{"text":"Tests run nightly","scope":BLANK}`), inHome)
				_, listed, _ := n.do(token, "GET /v1/memories", "")
				var page struct{ Memories []memory.Memory }
				n.equal(json.Unmarshal([]byte(listed), &page), nil)
				n.equal(len(page.Memories), 4)
				for _, m := range page.Memories {
					n.equal(m.Private, home.private)
				}

				const found = "Orders are in MySQL"
				send("POST /v1/recall", `{"query":"orders","scope":BLANK}`, found)
				send("GET /v1/memories?scope=BLANK", "", found)
				send("POST /v1/lookup", `{"keys":["db"],"scope":BLANK}`, found)
				send("POST /v1/related", `{"text":"Orders are in MySQL 8","scope":BLANK}`, found)
				send("POST /mcp", toolCall("recall", `{"query":"orders","scope":BLANK}`), found)
				send("GET /?scope=BLANK", "", found)

				send("POST /v1/conversations/turns?scope=BLANK", `{"messages":[{"role":"user","content":"Hello"}]}`, "")
				send("POST /v1/conversations/context?scope=BLANK", `{"query":"orders"}`, "Hello")
				send("GET /v1/conversations/snapshot?scope=BLANK", "", inHome)
			})
		}
	}
}
