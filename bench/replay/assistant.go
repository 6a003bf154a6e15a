package main

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
)

func (s setup) measureAssistant(w world) {
	e := s.open(w.dayAfter())
	defer e.Close()
	chats := must.Get(conversation.New(e, conversation.Options{Window: conversation.Window{Scope: scope, Budget: 1000, Learn: true}}))
	defer chats.Close()
	for _, t := range w.turns {
		must.Get(chats.Add(ctx, inSession(t.Session), chat.Turn{At: t.At, Messages: []chat.Message{
			{Role: chat.User, Content: t.User},
			{Role: chat.Assistant, Content: t.Assistant},
		}}))
	}
	upkeep(e)
	s.measureLearning(e, w)

	for _, p := range w.prompts {
		var lines []string
		for _, m := range must.Get(chats.Context(ctx, inSession(rand.Text()), p.Text)).Messages {
			lines = slices.AppendSeq(lines, strings.Lines(m.Content))
		}
		isGiven := slices.ContainsFunc(lines, func(line string) bool { return holds(line, p.Said) })
		s.want(inContext, isGiven, p.Text, p.Said)
	}
}
