package conversation_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func operations(w world) map[string]func() error {
	ctx, who := w.ctx(), w.who
	ops := map[string]func() error{
		"Add":      func() error { return errOf(w.Add(ctx, who, chat.Exchange("q", "a"))) },
		"Context":  func() error { return errOf(w.Context(ctx, who, "q")) },
		"Tokens":   func() error { return errOf(w.Tokens(ctx, who)) },
		"Health":   func() error { return errOf(w.Health(ctx, who)) },
		"Flush":    func() error { return errOf(w.Flush(ctx, who)) },
		"Snapshot": func() error { return errOf(w.Snapshot(ctx, who)) },
		"Restore":  func() error { return w.Restore(ctx, who, conversation.Snapshot{}) },
		"TakeBack": func() error { return errOf(w.TakeBack(ctx, who)) },
		"Clear":    func() error { return errOf(w.Clear(ctx, who)) },
	}
	w.equal(len(ops), reflect.TypeFor[*conversation.Memory]().NumMethod()-len([]string{"With", "Close"}))
	return ops
}

func TestEveryOperationNeedsAWholeIdentityAndAnOpenMemory(t *testing.T) {
	onEachDriver(t, func(w world) {
		for _, strategy := range conversation.Strategies() {
			for missing, who := range map[string]memory.Caller{
				"tenant": {User: "ana", Session: "s"}, "user": {Tenant: "acme", Session: "s"}, "session": {Tenant: "acme", User: "ana", Session: " "},
			} {
				for _, op := range operations(w.with(conversation.Window{Strategy: strategy}).as(who)) {
					w.refused(op(), memory.ErrIdentityRequired, missing)
					w.equal(len(w.published(memory.EventIdentityRejected)), 1)
				}
			}
		}
		w.ok(w.Close())
		w.ok(w.Close())
		for _, op := range operations(w) {
			w.refused(op(), memory.ErrClosed, "closed")
		}
	})
}

func TestBadSettingsAndTurnsAreRefused(t *testing.T) {
	w := newWorld(t, "inmem:")
	build := func(s conversation.Strategy) error {
		return errOf(conversation.New(w.engine, conversation.Options{Window: conversation.Window{Strategy: s}}))
	}
	w.refused(build("sliding"), conversation.ErrStrategyNotImplemented, "sliding")
	w.refused(build(conversation.RollingSummary), memory.ErrInvalid, "needs a summariser")
	for phrase, messages := range map[string][]chat.Message{
		"no messages":       nil,
		"message 2 has the": {user("x"), {Role: "robot"}},
		"tool_call_id":      {{Role: chat.Tool, Content: "x"}},
		"lacks an id":       {{Role: chat.Assistant, ToolCalls: []chat.ToolCall{{}}}},
		"UTF-8":             {user("fine"), user("\xff")},
	} {
		w.refused(errOf(w.Add(w.ctx(), ana, chat.Turn{Messages: messages})), memory.ErrInvalid, phrase)
	}
	w.equal(w.after(0).Turns, 0)
}

func TestEachStrategyKeepsItsWindow(t *testing.T) {
	onEachDriver(t, func(w world) {
		none := w.with(conversation.Window{Strategy: conversation.None})
		none.talk(1, 2)
		w.equal(w.recall("q1", true), []string{})

		w.truncating(30).talk(1, 3)
		w.equal([]any{w.truncating(30).window(), must(w.truncating(30).Tokens(w.ctx(), ana)), w.folded}, []any{"q2 a2 q3 a3", 28, []string{}})
		w.talk(4, 6)
		w.equal([]string{w.summary(), w.window()}, []string{"q1 a1 q2 a2", "q3 a3 q4 a4 q5 a5 q6 a6"})
		w.equal(w.context("").Messages[0], chat.Message{Role: "system", Content: "Summary of the conversation so far:\nuser: q1\nassistant: a1\nuser: q2\nassistant: a2"})
		w.equal(none.context("q1"), conversation.Context{Health: conversation.Healthy})
	})
}

func TestTurnsAndSummariesArePrivateFrames(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.talk(1, 6)
		var got []string
		for _, m := range must(w.engine.List(w.ctx(), ana, loam.Listing{Filter: loam.Filter{Scope: "chat", All: true}})).Memories {
			frame := must(policy.ParseEnvelope(m.Metadata))
			w.equal([]any{m.Private, frame.ConversationID, frame.DedupKey}, []any{true, "trip", policy.DedupKey(frame.Kind, "trip", frame.ChatRole, "chat", m.Text)})
			got = append(got, fmt.Sprint(m.Kind, " ", frame.Kind, " ", m.Status, " ", m.Ref))
		}
		w.equal(slices.Compact(slices.Sorted(slices.Values(got))), []string{
			"episode demoted_message active ", "summary compaction_summary active turns 1-2", "summary compaction_summary superseded turns 1-1",
		})
	})
}

func TestConversationsAreIsolated(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.talk(1, 6)
		for _, who := range []memory.Caller{{Tenant: "rival", User: "ana", Session: "trip"}, {Tenant: "acme", User: "bo", Session: "trip"}} {
			w.equal(w.as(who).context("q1").Messages, []chat.Message{})
			w.equal(must(w.Clear(w.ctx(), who)), 0)
		}
		other := w.as(memory.Caller{Tenant: "acme", User: "ana", Session: "work"})
		other.talk(7, 7)
		w.equal([]any{other.window(), other.summary(), must(w.Clear(w.ctx(), other.who)), w.summary()}, []any{"q7 a7", "", 2, "q1 a1 q2 a2"})
		w.refused(errOf(w.Snapshot(w.ctx(), memory.Caller{Tenant: "acme", User: "ana", Session: "trip", Within: "web"})), memory.ErrForbidden, "confined")
	})
}

var toolTurn = []chat.Message{
	{Role: "user", Speaker: "Ana", Content: " Weather?\n"},
	{Role: "assistant", ToolCalls: []chat.ToolCall{
		{ID: "call_9fceb02d0ae598e95dc970b7", Type: "function", Function: chat.Function{Name: "forecast", Arguments: `{"city":"Lisbon"}`}},
		{ID: "c2", Type: "function", Function: chat.Function{Name: "now"}},
	}},
	{Role: "tool", ToolCallID: "call_9fceb02d0ae598e95dc970b7", Content: "Sunny"},
	{Role: "tool", ToolCallID: "c2", Content: " \n"},
	{Role: "assistant", Content: "Sunny."},
}

func TestMessagesComeBackAsTheyWentIn(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.add(toolTurn[:2]...)
		w.add(toolTurn[2:]...) // the results join their calls
		turns := must(w.Snapshot(w.ctx(), ana)).Turns
		w.equal([]any{len(turns), turns[0].Messages, w.context("").Messages[1:]}, []any{1, toolTurn, toolTurn[1:]})
		w.equal(w.context("").Messages[0], user("Ana:  Weather?\n"))
	})
}

func TestACallAndItsResultAreNeverSentApart(t *testing.T) {
	w := newWorld(t, "inmem:")
	w.add(toolTurn[2])
	w.add(toolTurn[1], user("Never mind"), toolTurn[2])
	w.equal(w.context("").Messages, []chat.Message{user("tool: Sunny"), {Role: "assistant", Content: `forecast({"city":"Lisbon"}) now()`}, user("Never mind"), user("tool: Sunny")})
}

func TestSecretsAreMaskedInTextsArgumentsAndKeys(t *testing.T) {
	w := newWorld(t, "inmem:")
	const secret = "export API_TOKEN=fake-0123456789abcdef"
	added := w.add(user(secret), chat.Message{Role: "assistant", ToolCalls: []chat.ToolCall{{ID: "c", Function: chat.Function{Name: "sh", Arguments: `{"run":"` + secret + `"}`}}}})
	var out bytes.Buffer
	w.ok(w.engine.Export(w.ctx(), ana, &out, loam.Selection{}))
	guess := policy.DedupKey(policy.DemotedMessage, "trip", "user", "chat", secret)
	arguments := w.context("").Messages[1].ToolCalls[0].Function.Arguments
	w.equal([]any{len(added.Masked), strings.Contains(out.String(), "0123456789"), strings.Contains(out.String(), guess), json.Valid([]byte(arguments))}, []any{2, false, false, true})
}

func TestATurnSentTwiceIsStoredOnce(t *testing.T) {
	onEachDriver(t, func(w world) {
		turn := chat.Exchange("ok", "ok")
		turn.ID = "t1"
		first := must(w.Add(w.ctx(), ana, turn))
		w.talk(2, 7)
		w.equal(must(w.another().Add(w.ctx(), ana, turn)), conversation.Added{IDs: first.IDs, Duplicate: true})
		turn.Messages[0].Content = "other"
		w.refused(errOf(w.Add(w.ctx(), ana, turn)), memory.ErrConflict, "t1")
		w.add(user("ok"))
		w.add(user("ok"))
		w.equal(w.after(0).Turns, 9)
	})
}

func TestATurnCanBeCarriedOnUnderItsID(t *testing.T) {
	onEachDriver(t, func(w world) {
		send := func(reply string) error {
			turn := chat.Exchange("q", reply)
			turn.ID = "t1"
			return errOf(w.Add(w.ctx(), ana, turn))
		}
		w.ok(send("wrong"))
		w.refused(send("right"), memory.ErrConflict, "t1")
		must(w.TakeBack(w.ctx(), ana))
		w.ok(send("right"))
		w.equal([]any{w.window(), w.after(0).Turns}, []any{"q right", 1})
	})
}

func TestAReadChangesNoSummary(t *testing.T) {
	w := newWorld(t, "inmem:")
	w.talk(1, 6)
	narrow := w.with(conversation.Window{Recent: 1})
	narrow.after(0)
	w.equal([]string{narrow.summary(), narrow.window()}, []string{"q1 a1 q2 a2", "q3 a3 q4 a4 q5 a5 q6 a6"})
}

func TestTakeBackUndoesOneMessageAtATime(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.talk(1, 6)
		retried := ana
		retried.RequestID = "r1"
		w.equal([]string{must(w.TakeBack(w.ctx(), retried)).Content, must(w.TakeBack(w.ctx(), retried)).Content}, []string{"a6", "a6"})
		w.equal([]any{w.window(), slices.Contains(w.recall("a6", false), "a6")}, []any{"q3 a3 q4 a4 q5 a5 q6", false})
		for range 8 {
			must(w.TakeBack(w.ctx(), ana))
		}
		w.equal([]string{w.summary(), w.window()}, []string{"", "q1 a1 q2"})
		w.talk(7, 10)
		w.equal([]string{w.summary(), w.window()}, []string{"q1 a1 q2", "q7 a7 q8 a8 q9 a9 q10 a10"})
	})
}

func TestClearErasesTurnsAndSummaries(t *testing.T) {
	onEachDriver(t, func(w world) {
		must(w.engine.Remember(w.ctx(), ana, loam.Draft{Scope: "chat", Kind: memory.Episode, Text: "q1 is in my diary too", Private: true}))
		w.talk(1, 6)
		must(w.TakeBack(w.ctx(), ana))
		w.equal([]any{must(w.Clear(w.ctx(), ana)), w.recall("q1 a6", true), w.context("").Messages}, []any{14, []string{"q1 is in my diary too"}, []chat.Message{}})
		w.refused(errOf(w.TakeBack(w.ctx(), ana)), memory.ErrNotFound, "no message")
		w.talk(7, 7)
		w.equal(w.window(), "q7 a7")
	})
}

func TestASnapshotMovesBetweenDrivers(t *testing.T) {
	urls := drivers(t)
	w := newWorld(t, "inmem:")
	w.talk(1, 5)
	w.add(toolTurn...)
	w.after(0)
	want, saved := w.context(""), must(w.Snapshot(w.ctx(), ana))
	w.equal([]any{len(saved.Turns), saved.Summarised}, []any{6, 2})
	for _, name := range []string{"sqlite", "postgres", "inmem"} {
		t.Run(name, func(t *testing.T) {
			to := newWorld(t, urls[name](t))
			to.talk(20, 26)
			var moved conversation.Snapshot
			to.ok(json.Unmarshal(must(json.Marshal(saved)), &moved))
			to.ok(to.Restore(to.ctx(), ana, moved))
			to.equal([]any{to.context(""), must(to.Snapshot(to.ctx(), ana)), slices.Contains(to.recall("q20", false), "q20")}, []any{want, saved, false})
			to.talk(7, 7)
			to.equal(to.summary(), "q1 a1 q2 a2 q3 a3")
		})
	}
}

func TestAConversationSurvivesExportAndImport(t *testing.T) {
	onEachDriver(t, func(w world) {
		to := newWorld(w.T, "inmem:")
		move := func() {
			var out bytes.Buffer
			w.ok(w.engine.Export(w.ctx(), ana, &out, loam.Selection{}))
			w.equal(must(to.engine.Import(w.ctx(), ana, &out, loam.ImportOptions{})).Rejected, []loam.Rejection{})
		}
		w.talk(1, 5)
		move()
		w.equal(to.context(""), w.context(""))
		w.talk(6, 6)
		move()
		w.equal(to.window(), "q3 a3 q4 a4 q5 a5 q6 a6")
		to.talk(7, 7)
		w.equal([]string{to.summary(), to.window()}, []string{"q1 a1 q2 a2 q3 a3", "q4 a4 q5 a5 q6 a6 q7 a7"})
	})
}

func TestManyGoroutinesOnTwoNodesLoseNothing(t *testing.T) {
	onEachDriver(t, func(w world) {
		nodes := []world{w, w.another()}
		var wg sync.WaitGroup
		var want []string
		for i := range 128 {
			want = append(want, fmt.Sprint("q", i))
			wg.Go(func() {
				who := ana
				who.Session = fmt.Sprint("s", i%4)
				for _, n := range nodes {
					turn := chat.Turn{ID: fmt.Sprint(i), Messages: []chat.Message{user(fmt.Sprint("q", i))}}
					if _, err := n.Add(w.ctx(), who, turn); err != nil {
						w.Error(err)
					}
					if _, err := n.Context(w.ctx(), who, "q1"); err != nil {
						w.Error(err)
					}
				}
			})
		}
		wg.Wait()
		nodes[1].stop()
		var got []string
		for i := range 4 {
			s := w.as(memory.Caller{Tenant: "acme", User: "ana", Session: fmt.Sprint("s", i)})
			w.equal(s.after(0), conversation.Status{Health: conversation.Healthy, Turns: 32})
			got = append(got, strings.Fields(s.summary()+" "+s.window())...)
		}
		w.equal([]any{slices.Sorted(slices.Values(got)), len(w.folded)}, []any{slices.Sorted(slices.Values(want)), 128 - 16})
	})
}
