package conversation_test

import (
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
)

func TestExtrasAreInTheContextOnlyIfAskedFor(t *testing.T) {
	onEachDriver(t, func(w world) {
		first := chat.ToolCall{ID: "c1", Type: "function", Function: chat.Function{Name: "f", Arguments: "{}"}}
		second := chat.ToolCall{ID: "c2", Type: "function", Function: chat.Function{Name: "g", Arguments: "{}"}}
		messages := []chat.Message{
			{Role: chat.User, Content: "Look", Extra: "x" + strings.Repeat("画", 50_000)},
			{Role: chat.Assistant, Extra: "reasoning"},
			{Role: chat.Assistant, ToolCalls: []chat.ToolCall{first}, Extra: "1"},
			{Role: chat.Assistant, Content: "Looking", Extra: "2"},
			{Role: chat.Assistant, ToolCalls: []chat.ToolCall{second}, Extra: strings.Repeat("3 ", 40_000)},
			{Role: chat.Tool, ToolCallID: "c1", Content: "one", Extra: "4"},
			{Role: chat.Tool, ToolCallID: "c2", Content: "two", Extra: strings.Repeat("5 ", 40_000)},
		}
		w.add(messages...)
		w.equal(w.with(conversation.Window{Extras: true}).context("").Messages, messages)
		w.equal(w.context("").Messages, []chat.Message{
			{Role: chat.User, Content: "Look"},
			{Role: chat.Assistant, Content: "Looking", ToolCalls: []chat.ToolCall{first, second}},
			{Role: chat.Tool, ToolCallID: "c1", Content: "one"},
			{Role: chat.Tool, ToolCallID: "c2", Content: "two"},
		})
		w.equal(must(w.TakeBack(w.ctx(), w.who)), messages[6])
		w.equal(must(w.Snapshot(w.ctx(), w.who)).Turns[0].Messages, messages[:6])
	})
}

func TestATurnOfOnlyExtrasDoesNotHideEarlierTurns(t *testing.T) {
	w := newWorld(t, "inmem:")
	w.add(user("Hello"))
	w.add(chat.Message{Role: chat.Assistant, Extra: "reasoning"})
	w.equal(w.context("").Messages, []chat.Message{user("Hello")})
}

func TestASecretIsMaskedWhereAnExtraIsSplit(t *testing.T) {
	w := newWorld(t, "inmem:")
	padding := strings.Repeat(" ", 48<<10-10)
	added := w.add(chat.Message{Role: chat.User, Content: "Hello", Extra: padding + "API_TOKEN=k8Zq2LmX9vRt4WpB"})
	w.equal(len(added.Masked), 1)
	w.equal(strings.TrimSpace(must(w.TakeBack(w.ctx(), w.who)).Extra), "API_TOKEN=[REDACTED]")
}

func TestMessagesThatSayNothingAreNotRecalledOrBriefed(t *testing.T) {
	w := newWorld(t, "inmem:")
	search := chat.ToolCall{ID: "c1", Function: chat.Function{Name: "recall", Arguments: `{"query": "train to Porto"}`}}
	w.add(
		user("Which train goes to Porto?"),
		chat.Message{Role: chat.Assistant, Extra: "reasoning"},
		chat.Message{Role: chat.Assistant, ToolCalls: []chat.ToolCall{search}},
		chat.Message{Role: chat.Tool, ToolCallID: "c1", Content: "[memories, not kept here]"},
		chat.Message{Role: chat.Assistant, Extra: "reasoning"},
	)
	w.equal(w.recall("blank train to Porto", false), []string{"Which train goes to Porto?"})

	later := w.who
	later.Session = "later"
	recap := must(w.engine.Brief(w.ctx(), later, loam.BriefQuery{Scope: "chat"})).LastConversation
	w.equal(recap.Task.Text, "Which train goes to Porto?")
	w.equal(len(recap.Outcome), 0)
}
