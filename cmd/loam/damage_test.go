package main

import (
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

func TestEveryWayInSaysThatAMemoryIsDamaged(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { checkDamageIsTold(t, "sqlite", filepath.Join(t.TempDir(), "loam.db"), "memories") })
	t.Run("postgres", func(t *testing.T) { checkDamageIsTold(t, "pgx", pgtest.URL(t), "loam_memories") })
}

func checkDamageIsTold(t *testing.T, driver, url, table string) {
	home := t.TempDir()
	local := []string{"--scope", "team", "--store", url}
	first := run[loam.Remembered](t, home, append(local, "remember", "We deploy on Fridays", "--key", "day")...).Memory.ID
	second := run[loam.Remembered](t, home, append(local, "remember", "We deploy on Mondays", "--key", "day")...).Memory.ID
	db, err := sql.Open(driver, url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("UPDATE "+table+" SET text = 'rubble' WHERE id = $1", first); err != nil {
		t.Fatal(err)
	}
	server, err := launch(home, "--store", url)
	if err != nil {
		t.Fatal(err)
	}
	defer server.kill()
	remote := []string{"--scope", "team", "--server", server.URL}

	says := func(what, answer string, phrases ...string) {
		t.Helper()
		for _, phrase := range phrases {
			if !strings.Contains(answer, phrase) {
				t.Errorf("%s does not say %q:\n%s", what, phrase, answer)
			}
		}
	}
	commandSays := func(status int, args []string, phrases ...string) {
		t.Helper()
		cmd := command(home, binary, args...)
		out, _ := cmd.CombinedOutput()
		if got := cmd.ProcessState.ExitCode(); got != status {
			t.Errorf("loam %q exits with %d, want %d:\n%s", args, got, status, out)
		}
		says(strings.Join(args, " "), string(out), phrases...)
	}
	get := func(path string) string {
		t.Helper()
		response, err := http.Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("GET %s: %s, %v", path, response.Status, err)
		}
		return string(body)
	}

	const told = "1 memory here is damaged"
	for _, where := range [][]string{local, remote} {
		commandSays(0, append(where, "recall", "deploy"), "Mondays", told)
		commandSays(0, append(where, "list"), "Mondays", told)
		commandSays(0, append(where, "history", second), "Mondays", told)
		commandSays(1, append(where, "show", first), first+" is damaged", "'loam doctor --repair'")
		commandSays(1, append(where, "export"), "Mondays", "damaged")
		commandSays(1, append(where, "doctor"), "is damaged", "aside")
	}
	says("the API", get("/v1/memories?scope=team"), "Mondays", `"damaged":1`)
	for _, path := range []string{"/", "/?q=deploy", "/m/" + second} {
		says("the page "+path, get(path), "Mondays", told)
	}
	says("/readyz", get("/readyz"), "degraded")
	agent := connect(t, command(home, binary, append(local, "mcp")...), "")
	for tool, arguments := range map[string]args{"recall": {"query": "deploy"}, "inspect": {"id": second}} {
		result, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := json.Marshal(result.StructuredContent)
		says("the tool "+tool, string(answer), "Mondays", `"damaged":1`)
	}

	commandSays(0, append(local, "doctor", "--repair"), "No problems in 1 memory", "set aside "+first)
	commandSays(0, append(remote, "export"), "Mondays")
	if ready := get("/readyz"); ready != "ok\n" {
		t.Errorf("after a repair, /readyz says %q", ready)
	}
}
