// This test is copied into the first release's source, and so uses that release's client.
// LOAM_TEST_SERVER is the URL of an empty server that has no keys.
package firstclient

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryMethod(t *testing.T) {
	ctx, ana := t.Context(), memory.Caller{User: "ana", Session: "trip"}
	c := must(client.New(os.Getenv("LOAM_TEST_SERVER"), client.Options{}))
	called := map[string]bool{}
	expect := func(method string, got, want any) {
		t.Helper()
		called[method] = true
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gave %v, want %v", method, got, want)
		}
	}
	team := loam.Filter{Scope: "team"}

	db := must(c.Remember(ctx, ana, loam.Draft{Scope: "team", Text: "Orders are in MySQL", Key: "db"}))
	id := db.Memory.ID
	expect("Remember", db.Outcome, loam.Created)
	both := must(c.RememberAll(ctx, ana, []loam.Draft{
		{Scope: "team", Text: "We deploy the shop on Tuesdays"}, {Scope: "team", Text: "We deploy the shop on Tuesdays at noon"},
	}))
	expect("RememberAll", len(both), 2)
	deploy := both[0].Memory
	expect("Related", must(c.Related(ctx, ana, deploy))[0].ID, both[1].Memory.ID)
	expect("Recall", must(c.Recall(ctx, ana, loam.Query{Text: "orders", Filter: team, Explain: true})).Results[0].ID, id)
	page := must(c.List(ctx, ana, loam.Listing{Filter: team, Limit: 2}))
	expect("List", must(c.List(ctx, ana, loam.Listing{Filter: team, Cursor: page.Next})).Memories[0].ID, id)
	expect("Get", must(c.Get(ctx, ana, id)).Text, "Orders are in MySQL")
	_, err := c.Get(ctx, ana, "000000000000")
	expect("Get", errors.Is(err, memory.ErrNotFound), true)
	expect("Lookup", must(c.Lookup(ctx, ana, "team", "db"))[0].ID, id)
	expect("MarkUsed", must(c.MarkUsed(ctx, ana, id))[0].Hits, 1)
	expect("Set", must(c.Set(ctx, ana, loam.Changes{AddTags: []string{"ops"}}, id))[0].Tags, "[ops]")

	next := must(c.Supersede(ctx, ana, id, loam.Revision{Text: "Orders are in PostgreSQL"})).Memory
	expect("Supersede", next.Key, "db")
	_, err = c.Supersede(ctx, ana, id, loam.Revision{Text: "Orders are in Oracle"})
	expect("Supersede", errors.Is(err, memory.ErrConflict), true)
	variant := must(c.Fork(ctx, ana, next.ID, loam.Revision{Text: "In tests, orders are in SQLite"})).Memory
	expect("Fork", variant.Links[0].To, next.ID)
	merged := must(c.Merge(ctx, ana, []string{next.ID, variant.ID}, loam.Revision{Text: "Orders are in PostgreSQL or SQLite"})).Memory
	expect("Merge", len(merged.Links), 2)
	expect("History", len(must(c.History(ctx, ana, id)).Memories), 4)
	expect("Contest", must(c.Contest(ctx, ana, deploy.ID, "https://ci.example/1", "it failed")).Status, "contested")
	expect("Resolve", must(c.Resolve(ctx, ana, deploy.ID, "an old run")).Status, "active")
	expect("Retract", must(c.Retract(ctx, ana, []string{deploy.ID}, "wrong"))[0].Status, "retracted")
	expect("Restore", must(c.Restore(ctx, ana, deploy.ID, "right")).Status, "active")

	imported := must(c.Import(ctx, ana, strings.NewReader("{\"text\": \"A row\"}\n{}\n"), loam.ImportOptions{Scope: "team"}))
	expect("Import", []int{imported.Created, len(imported.Rejected)}, "[1 1]")
	var export strings.Builder
	expect("Export", c.Export(ctx, ana, &export, loam.Selection{}), nil)
	expect("Export", strings.Contains(export.String(), "Orders are in MySQL"), true)
	expect("Stats", must(c.Stats(ctx, ana)).Memories, 7)
	expect("Erase", must(c.Erase(ctx, ana, loam.Erasure{IDs: []string{deploy.ID}})).Erased, 1)
	expect("Audit", len(must(c.Audit(ctx, ana))), 1)
	expect("Retain", len(must(c.Retain(ctx, ana, loam.RetainOptions{})).Archived), 0)
	expect("Lint", len(must(c.Lint(ctx, ana, promote.Options{DryRun: true})).Proposed), 0)
	expect("Repair", c.Repair(ctx, ana), nil)
	expect("Check", must(c.Check(ctx, ana)), "{6 []}")

	conversations := c.Conversations(conversation.Window{Scope: "team"})
	called["Conversations"] = true
	turn := chat.Turn{ID: "t1", Messages: []chat.Message{{Role: chat.User, Content: "Hello"}, {Role: chat.Assistant, Content: "Hi"}}}
	expect("Conversations.Add", len(must(conversations.Add(ctx, ana, turn)).IDs), 2)
	expect("Conversations.Context", must(conversations.Context(ctx, ana, "")).Messages, turn.Messages)
	expect("Conversations.Tokens", must(conversations.Tokens(ctx, ana)) > 0, true)
	expect("Conversations.Health", must(conversations.Health(ctx, ana)).Turns, 1)
	snapshot := must(conversations.Snapshot(ctx, ana))
	expect("Conversations.Snapshot", snapshot.Turns[0].Messages, turn.Messages)
	expect("Conversations.TakeBack", must(conversations.TakeBack(ctx, ana)).Content, "Hi")
	expect("Conversations.Restore", conversations.Restore(ctx, ana, snapshot), nil)
	expect("Conversations.Clear", must(conversations.Clear(ctx, ana)), 4)
	expect("Close", c.Close(), nil)

	for prefix, value := range map[string]any{"": c, "Conversations.": conversations} {
		for method := range reflect.TypeOf(value).Methods() {
			if !called[prefix+method.Name] {
				t.Errorf("%s%s was not called", prefix, method.Name)
			}
		}
	}
}
