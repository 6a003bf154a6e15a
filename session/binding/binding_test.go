package binding_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
	"github.com/loam-memory/loam/store/inmem"
)

const dietSpec = `
instructions: "Diet: {user:diet}"
memory:
  scope: app/food
  slots: [{key: diet, to: "user:diet"}]
`

func TestASlotTakesTheNearestCurrentMemory(t *testing.T) {
	bothWays(t, func(w world) {
		r := w.start(dietSpec, binding.Options{})
		diet := func() string {
			first, _, _ := strings.Cut(must(r.Begin(w.Context(), "hello"))[0].Content, "\n")
			return strings.TrimPrefix(first, "Diet: ")
		}
		w.store(memory.Caller{Tenant: "acme", User: "bo"}, loam.Draft{Scope: "app/food", Key: "diet", Text: "bo's", Private: true})
		w.store(ana, loam.Draft{Scope: "app/food/below", Key: "diet", Text: "below"})
		w.equal(diet(), "unknown")
		nearer := []loam.Draft{
			{Scope: "/", Text: "root"}, {Scope: "app", Text: "ancestor"}, {Scope: "app/food", Text: "scope"},
			{Scope: "/", Text: "private at the root", Private: true}, {Scope: "app/food", Text: "private", Private: true}, {Scope: "app", Text: "working", Kind: memory.Working},
		}
		var ids []string
		for _, d := range nearer {
			d.Key = "diet"
			ids = append(ids, w.store(ana, d))
			w.equal([]any{diet(), diet(), must(w.engine.Get(w.Context(), ana, ids[len(ids)-1])).Hits}, []any{d.Text, d.Text, 1})
		}

		w.ok(r.State().Set("user:diet", "the host's"))
		ids[5] = must(w.engine.Supersede(w.Context(), ana, ids[5], loam.Revision{Text: "revised"})).Memory.ID
		w.equal(diet(), "the host's")
		r.State().Unset("user:diet")
		w.equal(diet(), "revised")
		must(w.engine.Retract(w.Context(), ana, ids, "wrong"))
		w.equal(diet(), "unknown")
	})
}

func TestAUsersSessionWritesPrivatelyUnlessTheSpecAllows(t *testing.T) {
	bothWays(t, func(w world) {
		revise := with(args{"action": "retract", "ids": []string{w.store(ana, loam.Draft{Scope: "app/food", Text: "shared"})}, "reason": "x"})
		r := w.start(dietSpec, binding.Options{})
		must(r.Call(w.Context(), "remember", with(args{"text": "meat", "key": "diet"})))
		must(r.Call(w.Context(), "remember", with(args{"text": "vegan", "key": "diet", "scope": "/"})))
		w.equal([]any{w.list(memory.Fact)[0].Private, r.State().All()}, []any{true, map[string]string{"user:diet": "vegan"}})
		w.refused(errOf(r.Call(w.Context(), "revise", revise)), memory.ErrForbidden, "shared")

		r = w.start(dietSpec+"  shared: true\n", binding.Options{})
		must(r.Call(w.Context(), "revise", revise))
		w.ok(r.binding.Remember(w.Context(), session.Note{Text: "for all"}), r.Close(w.Context()))
		w.equal(w.list(memory.Fact)[0].Private, false)
	})
}

func TestFinishedTurnsComeBackAsContext(t *testing.T) {
	bothWays(t, func(w world) {
		first := w.start(dietSpec, binding.Options{})
		w.ok(first.End(w.Context(), chat.Exchange("q1", "a1")), first.Close(w.Context()))
		r := w.start(dietSpec, binding.Options{})
		w.ok(r.End(w.Context(), chat.Exchange("q2", "a2")))
		w.equal(must(r.Begin(w.Context(), "next"))[1:], append(append(chat.Exchange("q1", "a1").Messages, chat.Exchange("q2", "a2").Messages...), chat.Message{Role: chat.User, Content: "next"}))
	})
}

func TestAnEffectIDWritesOnceAcrossRestarts(t *testing.T) {
	bothWays(t, func(w world) {
		bus := new(memory.Bus)
		failed := bus.Subscribe(10)
		note := func(id, text string) error {
			r := w.start(dietSpec, binding.Options{Bus: bus})
			w.ok(r.binding.Remember(w.Context(), session.Note{ID: id, Key: "diet", Text: text}))
			return r.Close(w.Context())
		}
		w.ok(note("e1", "vegan"), note("e2", "fish"), note("e1", "vegan"))
		w.refused(note("e1", "meat"), memory.ErrConflict, "the note e1")
		w.equal([]any{w.facts(), len(failed.C), (<-failed.C).Name}, []any{[]string{"fish", "vegan"}, 1, memory.EventWriteFailed})
	})
}

func TestAnEffectIDOutlivesRetention(t *testing.T) {
	s, now := inmem.New(), time.Now()
	w := local(t, loam.New(s, loam.Options{EmbedOnDemand: true, Now: func() time.Time { return now }}))
	for _, n := range []session.Note{{ID: "e1", Text: "vegan"}, {ID: "e2", Text: "fish"}, {ID: "e1", Text: "vegan"}} {
		r := w.start(dietSpec, binding.Options{})
		n.Key = "diet"
		w.ok(r.binding.Remember(w.Context(), n), r.Close(w.Context()))
		now = now.AddDate(1, 0, 0)
		must(w.engine.Retain(w.Context(), ana, loam.RetainOptions{}))
	}
	w.equal(w.facts(), []string{"fish", "vegan"})
}

const taskSpec = `
tasks:
  - name: dinner
    tools: [today]
    memory: {scope: app/food, slots: [{key: dish, to: "session:dish"}]}
    effects: [{name: e, on: served, remember: {key: dish, text: "{turn:dish}"}}]
  - name: trip
    memory: {scope: app/travel, slots: [{key: dish, to: "session:dish"}]}
`

func TestTasksHaveTheirOwnSlotsAndNoGlobalTools(t *testing.T) {
	bothWays(t, func(w world) {
		r := w.start(taskSpec, binding.Options{})
		dinner, trip := must(r.StartTask(w.Context(), "dinner")), must(r.StartTask(w.Context(), "trip"))
		w.ok(dinner.State().Set("turn:dish", "soup"), dinner.Fire(w.Context(), "served", "1"), r.End(w.Context(), chat.Exchange("not", "ingested")))
		w.ok(dinner.End(w.Context(), chat.Exchange("q", "a")), trip.End(w.Context(), chat.Exchange("q", "a")))
		w.equal([]any{dinner.State().All(), trip.State().All(), r.State().All(), names(r.Tools())}, []any{map[string]string{"session:dish": "soup"}, map[string]string{}, map[string]string{}, ""})
		w.equal(must(trip.Begin(w.Context(), "next")), append(chat.Exchange("q", "a").Messages, chat.Message{Role: chat.User, Content: "next"}))
		w.refused(errOf(dinner.Begin(w.Context(), "next")), memory.ErrInvalid, `the tool "today"`)
		episodes := w.list(memory.Episode)
		w.equal([]any{len(episodes), episodes[0].Session, episodes[3].Session}, []any{4, "s1/trip", "s1/dinner"})
		w.ok(r.Close(w.Context()))
		w.refused(trip.End(w.Context(), chat.Exchange("q", "a")), session.ErrSealed, "sealed")
	})
}

func TestATasksCommitsNeedAnOwnerARequestIDAndApproval(t *testing.T) {
	bothWays(t, func(w world) {
		r, ctx := w.start(dietSpec+taskSpec, binding.Options{}), w.Context()
		tool := func(name string) session.Tool {
			return session.Tool{Name: name, Call: func(context.Context, session.Call) (any, error) { return name, nil }}
		}
		w.ok(r.AddTool(tool("today")), r.AddTool(tool("book")))
		dinner := must(r.StartTask(ctx, "dinner"))
		w.refused(dinner.AddTool(tool("recall")), memory.ErrConflict, "recall")
		w.equal(names(dinner.Tools()), "recall remember revise mark_used inspect today")
		must(dinner.Call(ctx, "recall", with(args{"query": "soup"})))

		c := with(args{"key": "dish", "text": "soup"})
		w.refused(errOf(dinner.Call(ctx, "remember", c)), memory.ErrInvalid, "request id")
		c.RequestID = "r1"
		w.refused(errOf(dinner.Call(ctx, "remember", c)), memory.ErrForbidden, "approved")
		w.refused(errOf(dinner.Call(ctx, "remember", session.Call{RequestID: "r1", Arguments: []byte(`{"text":"x","approved":true}`)})), memory.ErrForbidden, "approved")
		c.Approved = true
		w.refused(errOf(r.binding.TaskTools()[1].Call(ctx, c)), memory.ErrForbidden, "owns")
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		w.refused(errOf(dinner.Call(cancelled, "remember", c)), context.Canceled, "")
		w.equal(w.facts(), []string{})

		must(dinner.Call(ctx, "remember", c))
		w.equal([]any{dinner.State().Fill("{session:dish}"), w.list(memory.Fact)[0].Scope}, []any{"soup", "app/food"})
		c.Arguments = with(args{"text": "other"}).Arguments
		w.refused(errOf(dinner.Call(ctx, "remember", c)), memory.ErrConflict, "other arguments")
	})
}

func TestTheExtractorKeepsOnlyWhatTheUserSaid(t *testing.T) {
	bothWays(t, func(w world) {
		replies, asked := make(chan string, 1), make(chan string, 1)
		service := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			asked <- string(must(io.ReadAll(r.Body)))
			fmt.Fprintf(out, `{"choices":[{"message":{"content":%q}}]}`, <-replies)
		}))
		defer service.Close()
		turn := func(said, reply string) (string, error) {
			r := w.start(dietSpec, binding.Options{Extractor: binding.Extractor{URL: service.URL}})
			replies <- reply
			w.ok(r.End(w.Context(), chat.Turn{Messages: []chat.Message{{Role: chat.Assistant, Content: "You love liver"}, {Role: chat.User, Content: said}}}))
			err := r.Close(w.Context())
			return <-asked, err
		}
		prompt := must(turn("I am vegan. password=hunter2hunter2", "```json\n"+`{"facts":[{"key":"diet","text":"Eats no animals","quote":"I am vegan"}]}`+"\n```"))
		fact := w.list(memory.Fact)[0]
		source := must(w.engine.Get(w.Context(), ana, fact.Links[0].To))
		w.equal([]any{strings.Contains(prompt, "liver"), strings.Contains(prompt, "hunter2"), fact.Private, fact.Links[0].Type, source.Speaker}, []any{false, false, true, memory.DerivedFrom, "user"})

		prompt = must(turn("Fish is fine now", `{"facts":[{"key":"diet","text":"Eats fish","quote":"fish is fine"}]}`))
		w.equal([]any{strings.Contains(prompt, "Eats no animals"), w.list(memory.Fact)[1].Status}, []any{true, memory.Superseded})
		for _, bad := range []string{
			"Sure!", `{}`, `{"facts":[{"key":"a","text":"b","quote":"."}]}`, `{"facts":[{"key":"a","text":"b","quote":"i"}]}`, `{"facts":[{"key":"a","text":"Says hi","quote":"hi"},{"text":"No key","quote":"hi"}]}`, `{"facts":[{"key":"food","text":"Loves liver","quote":"love liver"}]}`,
		} {
			_, err := turn("hi", bad)
			w.equal([]any{err != nil && strings.Contains(err.Error(), "extractor's reply"), len(w.facts())}, []any{true, 2})
		}

		r := w.start(dietSpec, binding.Options{Extractor: binding.Extractor{URL: service.URL}})
		w.ok(r.End(w.Context(), chat.Exchange("I eat fish", "Noted")))
		<-asked
		must(w.engine.Retract(w.Context(), ana, []string{w.list(memory.Fact)[0].ID}, "wrong"))
		replies <- `{"facts":[{"key":"diet","text":"Likes fish","quote":"I eat fish"}]}`
		w.ok(r.Close(w.Context()))
		w.equal(len(w.facts()), 2)
	})
}
