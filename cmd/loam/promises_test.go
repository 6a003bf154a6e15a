package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam/internal/testkit/compat"
)

func indented(t *testing.T, v any) []byte {
	data, err := json.MarshalIndent(v, "", "  ")
	equal(t, err, nil)
	return append(data, '\n')
}

func TestTheRoutesKeepTheirPromises(t *testing.T) {
	t.Parallel()
	response, err := http.Get(serve(t, "inmem:").URL + "/v1/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var document any
	equal(t, json.NewDecoder(response.Body).Decode(&document), nil)
	compat.Keep(t, "../../compat/openapi.json", indented(t, document), compat.OpenAPI)
}

func TestTheToolsKeepTheirPromises(t *testing.T) {
	t.Parallel()
	listed, err := connect(t, command(t.TempDir(), binary, "mcp"), "").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	compat.Keep(t, "../../compat/tools.json", indented(t, listed.Tools), compat.Tools)
}

// The shapes are those of real answers, so they have only the fields that these uses fill.
func TestTheJSONKeepsItsPromises(t *testing.T) {
	t.Parallel()
	facts, home := compat.Facts{}, t.TempDir()
	do := func(name string, rest ...string) string {
		answer := run[map[string]any](t, home, append(append(strings.Fields(name), rest...), "--scope", "team", "--session", "s")...)
		if uses, ok := answer["uses"].(args); ok {
			answer["uses"] = args{"ID": uses[rest[0]]}
		}
		facts.AddShape("loam "+name+" $", answer)
		m, _ := answer["memory"].(map[string]any)
		id, _ := m["id"].(string)
		return id
	}
	first := do("remember", "Orders are in MySQL", "--key", "db", "--tag", "ops", "--ref", "a.md", "--pin", "--expires", "2999-01-01")
	second := do("supersede", first, "Orders are in MySQL 8", "--reason", "upgraded")
	variant := do("fork", second, "In tests, orders are in SQLite")
	do("contest", variant, "--by", second, "--reason", "they differ")
	do("resolve", variant)
	do("retract", variant)
	do("restore", variant)
	merged := do("merge", second, variant, "--text", "Orders are in MySQL 8, but for tests")
	do("remember", "Orders are in MySQL 8, but for all tests", "--private")
	do("used", merged)
	do("set", merged, "--importance", "5")
	do("show", merged)
	do("history", merged)
	do("recall", "orders", "--explain")
	do("list", "--limit", "1")
	do("conversation add", "Hello", "Hi")
	for _, name := range []string{"context", "tokens", "health", "snapshot", "take-back", "clear"} {
		do("conversation " + name)
	}
	write(t, home, "rows.jsonl", `{"text": "We deploy on Tuesdays", "ref": "r1"}`)
	write(t, home, "questions.jsonl", `{"query": "When do we deploy?", "refs": ["r1"], "group": "when"}`)
	do("import", "rows.jsonl")
	do("eval", "questions.jsonl")
	do("erase", first, "--yes")
	ports := []string{do("remember", "Staging is on port 80"), do("remember", "Staging is on port 81"), do("remember", "Staging is on port 82")}
	do("remember", "I prefer tabs over spaces", "--private")
	do("profile")
	do("recall", "staging")
	do("review")
	do("review dismiss", ports[0]+"-"+ports[1], "--reason", "there are two")
	do("review accept", ports[0]+"-"+ports[2], "--reason", "moved")
	do("changes", "--since", "7d")
	do("brief")
	do("upkeep")
	do("sync", "synced", "--dry-run")
	for _, name := range []string{"audit", "stats", "backup", "keys create", "keys list", "model list", "model prune"} {
		do(name)
	}
	for _, name := range []string{"retain", "doctor", "demo", "setup cursor --dry-run", "setup gemini --dry-run"} {
		facts.AddShape("loam "+name+" $", run[any](t, home, strings.Fields(name)...))
	}
	checkout := t.TempDir()
	equal(t, command(checkout, "git", "init", "-q").Run(), nil)
	write(t, checkout, "app.yaml", "timeout: 30\n")
	run[any](t, checkout, "remember", "The timeout is generous", "--cite", "app.yaml:1")
	write(t, checkout, "app.yaml", "timeout: 1\n")
	facts.AddShape("loam verify $", run[any](t, checkout, "verify"))

	agent := connect(t, command(home, binary, "mcp", "--scope", "team"), "")
	for _, c := range []struct {
		tool string
		args
	}{
		{"remember", args{"text": "We deploy on Tuesdays and Fridays"}},
		{"recall", args{"query": "deploy staging"}},
		{"mark_used", args{"ids": []string{merged}}},
		{"revise", args{"action": "supersede", "ids": []string{merged}, "text": "Orders are in PostgreSQL", "reason": "moved"}},
		{"inspect", args{"id": merged}},
	} {
		result, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: c.args})
		if err != nil || result.IsError {
			t.Fatal(c.tool, err, result)
		}
		facts.AddShape("tool "+c.tool+" $", result.StructuredContent)
	}
	compat.Keep(t, "../../compat/json.txt", facts.Bytes(), compat.Lines)
}
