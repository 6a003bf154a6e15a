package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/eval"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// A timedConversation is one conversation in a store of its own, with the times measured for each
// of conversationSteps.
type timedConversation struct {
	*trial
	chats *conversation.Memory
	costs [5][]time.Duration
}

var (
	conversationCaller = memory.Caller{Tenant: "default", User: "bench", Session: "long"}
	conversationSteps  = []string{
		"Add a turn", "Summarise it, in the background", "Context, rolling summary", "Context, truncation", "Context with a query",
	}
)

// runConversation compares the cost of a conversation around turn 100 with that of one around turn
// n. The two are measured alternately, so that other load on the machine affects both.
func (t *trial) runConversation(n int) {
	const measured = 100
	var conversations [2]*timedConversation
	for i, turns := range []int{100, n} {
		engine := t.open(fmt.Sprint("talk", i, ".db"))
		defer engine.Close()
		chats := must.Get(conversation.New(engine, conversation.Options{
			Window:     conversation.Window{Scope: scope, Budget: 2000},
			Summariser: conversation.Extractive{},
		}))
		k := &timedConversation{trial: t, chats: chats}
		defer k.chats.Close()
		for range turns - measured/2 {
			k.add()
			must.Get(k.chats.Flush(t.ctx, conversationCaller))
		}
		must.Get(k.chats.Context(t.ctx, conversationCaller, "to have the index loaded"))
		conversations[i] = k
	}
	for range measured {
		question, _ := t.corpus.question()
		for _, k := range conversations {
			truncating := must.Get(k.chats.With(conversation.Window{Strategy: conversation.Truncation}))
			for i, step := range []func(){
				k.add,
				func() { must.Get(k.chats.Flush(t.ctx, conversationCaller)) },
				func() { must.Get(k.chats.Context(t.ctx, conversationCaller, "")) },
				func() { must.Get(truncating.Context(t.ctx, conversationCaller, "")) },
				func() { must.Get(k.chats.Context(t.ctx, conversationCaller, question)) },
			} {
				k.costs[i] = append(k.costs[i], timed(step))
			}
		}
	}
	fmt.Printf("\n| p50 | Turn 100 | Turn %d | Ratio |\n|---|---|---|---|\n", n)
	for i, name := range conversationSteps {
		early, late := percentile(conversations[0].costs[i], 50), percentile(conversations[1].costs[i], 50)
		fmt.Printf("| %s | %s | %s | %.2f× |\n", name, duration(early), duration(late), float64(late)/float64(early))
	}
}

func (k *timedConversation) add() {
	must.Get(k.chats.Add(k.ctx, conversationCaller, chat.Exchange(k.corpus.next().Text, k.corpus.next().Text)))
}

// runEvidence replays each scope of a folder's memories.jsonl as one conversation, and reports
// how much of the evidence for its questions.jsonl is in the context, word for word.
func (t *trial) runEvidence(dir string) {
	engine := t.open("evidence.db")
	defer engine.Close()
	chats := must.Get(conversation.New(engine, conversation.Options{
		Window:     conversation.Window{Budget: 2000},
		Summariser: conversation.Extractive{},
	}))
	defer chats.Close()
	in := func(scope string, strategy conversation.Strategy) (*conversation.Memory, memory.Caller) {
		m := must.Get(chats.With(conversation.Window{Scope: scope, Strategy: strategy}))
		return m, memory.Caller{Tenant: "default", User: "bench", Session: scope}
	}
	memories := must.Get(os.Open(filepath.Join(dir, "memories.jsonl")))
	questions := must.Get(os.Open(filepath.Join(dir, "questions.jsonl")))
	defer memories.Close()
	defer questions.Close()
	texts := map[[2]string]string{}
	for row, err := range importer.Read(memories, importer.Options{}) {
		must.Do(err)
		m, who := in(row.Scope, conversation.RollingSummary)
		message := chat.Message{Role: chat.User, Speaker: row.Speaker, Content: row.Text}
		must.Get(m.Add(t.ctx, who, chat.Turn{ID: row.Ref, At: row.At, Messages: []chat.Message{message}}))
		must.Get(m.Flush(t.ctx, who))
		texts[[2]string{row.Scope, row.Ref}] = row.Speaker + ": " + row.Text
	}

	asked := must.Get(eval.Read(questions))
	collapseSpace := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	share := func(strategy conversation.Strategy, recall bool) (sum float64) {
		for _, q := range asked {
			if !recall {
				q.Query = ""
			}
			m, who := in(q.Scope, strategy)
			c := must.Get(m.Context(t.ctx, who, q.Query))
			refs := slices.Compact(slices.Sorted(slices.Values(q.Refs)))
			for _, ref := range refs {
				text, known := texts[[2]string{q.Scope, ref}]
				hasText := func(m chat.Message) bool { return strings.Contains(collapseSpace(m.Content), collapseSpace(text)) }
				if known && slices.ContainsFunc(c.Messages, hasText) {
					sum += 1 / float64(len(refs))
				}
			}
		}
		return sum / float64(len(asked))
	}
	fmt.Printf("\n| Evidence in a context of 2,000 tokens | Alone | With recall |\n|---|---|---|\n")
	for _, s := range []conversation.Strategy{conversation.Truncation, conversation.RollingSummary} {
		fmt.Printf("| `%s` | %.3f | %.3f |\n", s, share(s, false), share(s, true))
	}
}
