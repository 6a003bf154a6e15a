package main

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/memory"
)

func (s setup) measureProject(w world) {
	e := s.open(w.dayAfter())
	defer e.Close()
	storeFacts(e, w.facts, w.turns[0].At)
	for _, p := range w.prompts {
		if p.Fact != "" {
			s.count(topBefore, hasRef(topThree(e, p.Text), p.Fact))
		}
	}
	capture(e, w.turns)
	s.measureLearning(e, w)

	briefing := s.runHook(e, hook.Event{Name: "SessionStart", Source: "startup"})
	for _, f := range w.facts {
		if f.Essential {
			s.want(briefed, hasRef(briefing, f.Ref), f.Text)
		}
	}
	for _, p := range w.prompts {
		told := s.promptHook(e, p.Text)
		switch {
		case p.Fact != "":
			top := topThree(e, p.Text)
			s.want(topAfter, hasRef(top, p.Fact), describe(p.Text, top)...)
			s.want(hookFact, hasRef(told, p.Fact), describe(p.Text, told)...)
			s.count(eitherFact, hasRef(told, p.Fact) || hasRef(briefing, p.Fact))
		case p.Chat != "":
			top := topThree(e, p.Text)
			s.want(chatOnTop, says(top, p.Chat), describe(p.Text, top)...)
			s.want(hookChat, says(told, p.Chat), describe(p.Text, told)...)
		case p.Said != "":
			s.want(hookSaid, says(briefing, p.Said) || says(told, p.Said), p.Text, p.Said)
		case p.Nothing:
			s.avoid(hookNoise, len(told) > 0, describe(p.Text, told)...)
		}
	}
}

// measureNotes sends the questions of bench/notes as prompts, to a store that has no chat.
func (s setup) measureNotes() {
	type question struct {
		Query, Group string
		Refs         []string
	}
	dir := filepath.Join("bench", "notes")
	now := time.Now()
	e := s.open(now)
	defer e.Close()
	storeFacts(e, must.ReadLines[fact](filepath.Join(dir, "memories.jsonl")), now)
	measureOf := map[string]string{"paraphrase": notesParaphrase, "identifier": notesIdentifier}
	for _, q := range must.ReadLines[question](filepath.Join(dir, "questions.jsonl")) {
		told := s.promptHook(e, q.Query)
		s.want(measureOf[q.Group], hasRef(told, q.Refs[0]), describe(q.Query, told)...)
	}
	for unrelated := range strings.Lines(string(must.Get(os.ReadFile(filepath.Join(dir, "unrelated.txt"))))) {
		told := s.promptHook(e, unrelated)
		s.avoid(notesNoise, len(told) > 0, describe(unrelated, told)...)
	}
}

// storeFacts dates the facts an hour apart, in their order, and all before a time.
func storeFacts(e *loam.Engine, facts []fact, before time.Time) {
	var drafts []loam.Draft
	for i, f := range facts {
		at := before.Add(-time.Duration(len(facts)-i) * time.Hour)
		drafts = append(drafts, loam.Draft{Scope: scope, Text: f.Text, Ref: f.Ref, At: at})
	}
	must.Get(e.RememberAll(ctx, caller, drafts))
	upkeep(e)
}

// capture stores turns as the Stop hook does, but with their own dates.
func capture(e *loam.Engine, turns []turn) {
	for _, t := range turns {
		must.Get(e.RememberAll(ctx, inSession(t.Session), []loam.Draft{
			{Scope: scope, Kind: memory.Episode, Private: true, At: t.At, Speaker: "user", Text: t.User, Learn: true},
			{Scope: scope, Kind: memory.Episode, Private: true, At: t.At, Speaker: "assistant", Text: t.Assistant},
		}))
	}
	upkeep(e)
}

func topThree(e *loam.Engine, query string) (top []memory.Memory) {
	for _, r := range must.Get(e.Recall(ctx, caller, loam.Query{Text: query, Limit: 3, Filter: loam.Filter{Scope: scope}})).Results {
		top = append(top, r.Memory)
	}
	return top
}

func (s setup) promptHook(e *loam.Engine, text string) []memory.Memory {
	return s.runHook(e, hook.Event{Name: "UserPromptSubmit", Prompt: text})
}

var toldID = regexp.MustCompile(`(?m)^- \[([0-9a-z]{12})\]`)

// runHook returns the memories that an agent is told of, when an event is the first of a conversation.
func (s setup) runHook(e *loam.Engine, event hook.Event) (told []memory.Memory) {
	event.Session = rand.Text()
	notes := must.Get(event.OpenNotes(ctx, s.dir))
	defer notes.Close()
	h := hook.Hook{Event: event, Engine: e, Caller: caller, Scope: scope, CaptureScope: scope, Notes: notes}
	frame, _, err := h.Run(ctx)
	must.Do(err)
	for _, line := range toldID.FindAllStringSubmatch(frame, -1) {
		told = append(told, must.Get(e.Get(ctx, caller, line[1])))
	}
	return told
}

func hasRef(memories []memory.Memory, ref string) bool {
	return slices.ContainsFunc(memories, func(m memory.Memory) bool { return m.Ref == ref })
}

// describe lists a prompt and what it brought, for a report of a miss.
func describe(prompt string, brought []memory.Memory) []string {
	details := []string{prompt}
	for _, m := range brought {
		details = append(details, strings.TrimSpace(m.Speaker+" "+string(m.Kind))+": "+m.Text)
	}
	return details
}
