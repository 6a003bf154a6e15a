//go:build slow

package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
)

const toldToRestart = "so restart this process"

func TestUpgradeStopsTheWritesOfAProcessThatIsStillRunning(t *testing.T) {
	onBothDrivers(t, func(r *release) {
		ctx, ana := r.Context(), memory.Caller{User: "ana", Session: "trip"}
		kept := r.remember("We deploy on Tuesdays")
		erased := r.remember("Zanzibar is where we deploy")
		alone := ask[loam.Remembered](r, "remember", "The only memory of its scope", "--scope", "alone").Memory.ID
		old := r.startNode()
		agent := connect(r.T, command(r.home, r.program, "mcp", "--scope", "team"), "")
		equal(r.T, len(call(r.T, agent, "recall", args{"query": "deploy"}).Results), 2)
		turn := chat.Turn{Messages: []chat.Message{{Role: chat.User, Content: "Hello"}}}
		conversations := old.Conversations(conversation.Window{Scope: "team"})
		equal(r.T, errorOf(conversations.Add(ctx, ana, turn)), nil)

		r.program = binary
		r.write("erase", erased, "--yes")
		export := r.loam("export")

		for name, err := range map[string]error{
			"remember":              errorOf(old.Remember(ctx, ana, loam.Draft{Scope: "team", Text: "New"})),
			"remember in new scope": errorOf(old.Remember(ctx, ana, loam.Draft{Scope: "fresh", Text: "New"})),
			"supersede":             errorOf(old.Supersede(ctx, ana, kept, loam.Revision{Text: "We deploy on Fridays"})),
			"erase":                 errorOf(old.Erase(ctx, ana, loam.Erasure{IDs: []string{kept}})),
			"erase a whole shard":   errorOf(old.Erase(ctx, ana, loam.Erasure{IDs: []string{alone}})),
			"add a turn":            errorOf(conversations.Add(ctx, ana, turn)),
			"take back":             errorOf(conversations.TakeBack(ctx, ana)),
		} {
			if err == nil {
				r.Errorf("%s succeeded", name)
			}
		}
		refusal := toolAnswer(r.T, agent, "remember", args{"text": "New"})
		r.Log(refusal)
		equal(r.T, strings.Contains(refusal, toldToRestart), true)
		recalled := toolAnswer(r.T, agent, "recall", args{"query": "deploy"})
		r.Log(recalled)
		equal(r.T, strings.Contains(recalled, "Zanzibar"), false)
		equal(r.T, r.loam("export"), export)

		// SQLite still takes a use. That is harmless as long as erasing its user finds it.
		_, err := old.MarkUsed(ctx, memory.Caller{User: "zed"}, kept)
		equal(r.T, err != nil, isPostgres(r.store))
		agent.Close()
		old.kill()
		equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
		r.loam("erase", "--of-user", "zed", "--yes")
		equal(r.T, strings.Contains(r.loam("export"), `"zed"`), false)
		equal(r.T, filesWith(r.T, r.home, "zanzibar"), []string(nil))
		equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
	})
}

func errorOf[T any](_ T, err error) error { return err }

// The docs say to stop every node first. This is what happens to someone who does not.
func TestUpgradeByThreeNodesWhileAnOldOneIsBusy(t *testing.T) {
	onBothDrivers(t, func(r *release) {
		r.importNotes(5000)
		old := r.startNode()
		ctx, stop := context.WithCancel(r.Context())
		defer stop()
		var acknowledged sync.Map
		var started, writers sync.WaitGroup
		for w := range 4 {
			started.Add(1)
			writers.Go(func() {
				for i := 0; ctx.Err() == nil; i++ {
					draft := loam.Draft{Scope: fmt.Sprint("busy/", w), Text: fmt.Sprint("Note ", i)}
					if stored, err := old.Remember(ctx, memory.Caller{User: "zed"}, draft); err == nil {
						acknowledged.Store(stored.Memory.ID, true)
					}
					_, _ = old.Recall(ctx, anyone, loam.Query{Text: "note", Filter: loam.Filter{Scope: draft.Scope}})
					if i == 10 {
						started.Done()
					}
				}
			})
		}
		started.Wait()

		var nodes sync.WaitGroup
		for range 3 {
			nodes.Go(func() {
				n, err := launch(r.TempDir(), "--store", r.store)
				defer n.kill()
				if err != nil {
					r.Errorf("a node did not start: %v", err)
				}
			})
		}
		nodes.Wait()
		stop()
		writers.Wait()

		r.program = binary
		r.loam("erase", "--of-user", "zed", "--yes") // it finds the name only in rows that the migration saw
		export := r.loam("export")
		equal(r.T, strings.Contains(export, `"zed"`), false)
		count := 0
		for id := range acknowledged.Range {
			equal(r.T, strings.Contains(export, id.(string)), true)
			count++
		}
		equal(r.T, count >= 40, true)
		equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
	})
}

// importNotes stores n episodes, in twenty scopes and by a hundred speakers.
func (r *release) importNotes(n int) {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, `{"kind": "episode", "scope": "notes/%d", "speaker": "person%d", "text": "Note %d. %s"}`+"\n",
			i%20, i%100, i, strings.Repeat("The week went as planned. ", 1+i%10))
	}
	write(r.T, r.home, "notes.jsonl", rows.String())
	equal(r.T, ask[loam.Imported](r, "import", "notes.jsonl").Created, n)
}

// toolAnswer returns the text of a tool's answer, even if that is an error.
func toolAnswer(t *testing.T, session *sdk.ClientSession, tool string, arguments args) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	equal(t, err, nil)
	return textOf(result)
}
