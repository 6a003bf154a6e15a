package main

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMadeUpScopeIsRefusedWithTheRightOne(t *testing.T) {
	home := t.TempDir()
	if out, err := command(home, "sh", "-c", "git init -q shop").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	session := connect(t, command(home, binary, "mcp", "--dir", "shop"), "")
	for _, scope := range []string{"project", "repo", "Repo/Shop", "repo/acme/shop", "repo/shop/deploys"} {
		arguments := args{"text": "Deploys need a ticket", "scope": scope}
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "remember", Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if !result.IsError || !strings.Contains(textOf(result), "leave scope out to use repo/shop,") {
			t.Errorf("scope %s: got %s", scope, textOf(result))
		}
	}
	call(t, session, "remember", args{"text": "Deploys need a ticket", "scope": "repo/shop"})
	equal(t, len(call(t, session, "recall", args{"query": "deploys"}).Results), 1)
}
