package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

// An attempt is a request about the memory {id}, which is in scope api.
type attempt struct {
	needs       memory.Role
	query, body string
}

var attempts = map[string]attempt{
	"POST /v1/recall":                  {memory.Reader, "", `{"query":"hush","scope":"/","subtree":true,"all":true}`},
	"GET /v1/memories":                 {memory.Reader, "?scope=/&subtree=true&all=true", ""},
	"GET /v1/memories/{id}":            {memory.Reader, "", ""},
	"GET /v1/memories/{id}/history":    {memory.Reader, "", ""},
	"POST /v1/related":                 {memory.Reader, "", `{"text":"hush","scope":"api"}`},
	"POST /v1/lookup":                  {memory.Reader, "", `{"keys":["k"],"scope":"api"}`},
	"GET /v1/stats":                    {memory.Reader, "", ""},
	"GET /v1/changes":                  {memory.Reader, "?scope=/&subtree=true", ""},
	"GET /v1/brief":                    {memory.Reader, "?scope=api", ""},
	"GET /v1/export":                   {memory.Reader, "?of_scope=api", ""},
	"POST /v1/memories":                {memory.Writer, "", `{"text":"HUSH","key":"k","scope":"api"}`},
	"POST /v1/memories/batch":          {memory.Writer, "", `{"memories":[{"text":"HUSH","key":"k","scope":"api"}]}`},
	"POST /v1/import":                  {memory.Writer, "", `{"text":"HUSH","key":"k","scope":"api","user":"ana","private":true}`},
	"POST /v1/used":                    {memory.Writer, "", `{"ids":["{id}"]}`},
	"POST /v1/set":                     {memory.Writer, "", `{"ids":["{id}"],"pinned":true}`},
	"POST /v1/memories/{id}/supersede": {memory.Writer, "", `{"text":"x"}`},
	"POST /v1/memories/{id}/fork":      {memory.Writer, "", `{"text":"x"}`},
	"POST /v1/merge":                   {memory.Writer, "", `{"ids":["{id}","{other}"],"text":"x"}`},
	"POST /v1/retract":                 {memory.Writer, "", `{"ids":["{id}"]}`},
	"POST /v1/memories/{id}/contest":   {memory.Writer, "", `{"by":"x"}`},
	"POST /v1/memories/{id}/resolve":   {memory.Writer, "", `{}`},
	"POST /v1/memories/{id}/restore":   {memory.Writer, "", `{}`},
	"POST /v1/erase":                   {memory.Writer, "", `{"ids":["{id}"]}`},
	"POST /v1/retain":                  {memory.Admin, "", `{}`},
	"POST /v1/lint":                    {memory.Admin, "", `{}`},
	"GET /v1/audit":                    {memory.Admin, "", ""},
	"GET /v1/check":                    {memory.Admin, "", ""},
	"POST /v1/repair":                  {memory.Admin, "", ""},
	"POST /v1/upkeep":                  {memory.Admin, "", ""},

	"POST /v1/sync/pull": {memory.Reader, "", `{"shard":{"scope":"api"}}`},
	"POST /v1/sync/push": {memory.Writer, "", `{"copies":[{"id":"{id}","text":"","erased":true}]}`},

	"GET /v1/profile":                     {memory.Reader, "?scope=api", ""},
	"GET /v1/review":                      {memory.Reader, "?scope=api", ""},
	"POST /v1/review/accept":              {memory.Writer, "", `{"items":["{id}-{other}"]}`},
	"POST /v1/review/dismiss":             {memory.Writer, "", `{"items":["{id}-{other}"]}`},
	"POST /v1/memories/{id}/supersede-by": {memory.Writer, "", `{"by":"{other}"}`},

	"POST /v1/conversations/context":   {memory.Reader, "?scope=api", `{"query":"hush"}`},
	"GET /v1/conversations/tokens":     {memory.Reader, "", ""},
	"GET /v1/conversations/health":     {memory.Reader, "", ""},
	"GET /v1/conversations/snapshot":   {memory.Reader, "", ""},
	"POST /v1/conversations/turns":     {memory.Writer, "?scope=api", `{"messages":[{"role":"user","content":"x"}]}`},
	"POST /v1/conversations/restore":   {memory.Writer, "?scope=api", `{"turns":[]}`},
	"POST /v1/conversations/take-back": {memory.Writer, "", ""},
	"POST /v1/conversations/clear":     {memory.Writer, "", ""},

	"recall":    {memory.Reader, "", `{"query":"hush","scope":"api"}`},
	"inspect":   {memory.Reader, "", `{"id":"{id}"}`},
	"remember":  {memory.Writer, "", `{"text":"HUSH","key":"k","scope":"api"}`},
	"mark_used": {memory.Writer, "", `{"ids":["{id}"]}`},
	"revise":    {memory.Writer, "", `{"action":"retract","ids":["{id}"],"reason":"x"}`},
}

// doors returns every route and tool, as the server itself lists them.
func (n node) doors() (doors []string) {
	var listed struct {
		Paths  map[string]map[string]any
		Result struct{ Tools []struct{ Name string } }
	}
	n.equal(json.Unmarshal([]byte(n.expect(200, "", "", "GET /v1/openapi.json", "")), &listed), nil)
	n.equal(json.Unmarshal([]byte(n.expect(200, "", "", "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)), &listed), nil)
	for path, methods := range listed.Paths {
		for method := range methods {
			doors = append(doors, strings.ToUpper(method)+" "+path)
		}
	}
	for _, tool := range listed.Result.Tools {
		doors = append(doors, tool.Name)
	}
	return doors
}

func TestNoRouteOrToolServesTheWrongCaller(t *testing.T) {
	doors := start(t).doors()
	if len(doors) != len(attempts) {
		t.Errorf("the server has %d routes and tools, and the table %d", len(doors), len(attempts))
	}
	for _, door := range doors {
		a, ok := attempts[door]
		if !ok {
			t.Fatalf("%s is missing from the table", door)
		}
		for _, private := range []bool{true, false} {
			t.Run(fmt.Sprint(door, " private=", private), func(t *testing.T) { start(t).tryDoor(door, a, private) })
		}
	}
}

func (n node) tryDoor(door string, a attempt, private bool) {
	ana := memory.Caller{Tenant: "acme", User: "ana"}
	stored := must(n.engine.RememberAll(n.Context(), ana, []loam.Draft{
		{Scope: "api", Key: "k", Text: "hush", Private: private}, {Scope: "api", Text: "hush too", Private: private},
	}))
	id, other := stored[0].Memory.ID, stored[1].Memory.ID
	chatter := memory.Caller{Tenant: "acme", User: "ana", Session: "s", Within: "api"}
	if strings.Contains(door, "conversations") {
		must(n.conversations.Add(n.Context(), chatter, chat.Exchange("hush", "hush")))
	}
	before := must(n.engine.History(n.Context(), ana, id))
	try := func(token, id, other string, headers ...string) (status int, answer string) {
		route, body, fill := door+a.query, a.body, strings.NewReplacer("{id}", id, "{other}", other)
		if !strings.Contains(door, " ") {
			route, body = "POST /mcp", toolCall(door, body)
		}
		status, answer, _ = n.do(token, fill.Replace(route), fill.Replace(body), append(headers, "Loam-Session", "s")...)
		if status == 200 && strings.Contains(answer, `"isError":true`) {
			status = 403
		}
		return status, answer
	}

	strangers := [][]string{
		{n.key(keys.Key{Tenant: "rival", User: "ana", Role: memory.Admin})},
		{n.key(keys.Key{Tenant: "acme", User: "ana", Role: memory.Admin, Scope: "web"})},
	}
	if private {
		strangers = append(strangers,
			[]string{n.key(keys.Key{Tenant: "acme", User: "bo", Role: memory.Writer})},
			[]string{n.key(keys.Key{Tenant: "acme", Role: memory.Writer})},
			[]string{n.key(keys.Key{Tenant: "acme", Role: memory.Admin, Service: true}), "Loam-User", "bo"})
	}
	for _, s := range strangers {
		_, answer := try(s[0], id, other, s[1:]...)
		if strings.Contains(door+a.body, "{id}") { // it looks exactly like what does not exist
			_, absent := try(s[0], "000000000000", "111111111111", s[1:]...)
			n.equal(strings.ReplaceAll(answer, id, "000000000000"), absent)
		} else if strings.Contains(answer, "hush") || strings.Contains(answer, id) || door == "GET /v1/stats" && !strings.Contains(answer, `"memories":0`) {
			n.Errorf("a stranger got %s", answer)
		}
	}
	for _, token := range []string{"", "loam_000000000000_X"} {
		status, _ := try(token, id, other)
		n.equal(status, 401)
	}
	for _, role := range []memory.Role{memory.Reader, memory.Writer, memory.Admin} {
		n.equal(must(n.engine.History(n.Context(), ana, id)), before)
		if strings.Contains(door, "conversations") {
			n.equal(len(must(n.conversations.Context(n.Context(), chatter, "")).Messages), 2)
		}
		if door == "POST /v1/erase" && !private {
			a.needs = memory.Admin
		}
		status, answer := try(n.key(keys.Key{Tenant: "acme", User: "ana", Role: role}), id, other)
		if role != a.needs {
			n.equal(status, 403)
			continue
		}
		if status != 200 && status != 409 && !strings.Contains(answer, "no docs") { // there is nothing to resolve, restore or lint
			n.Errorf("the rightful caller got %d %s", status, answer)
		}
		break
	}
}
