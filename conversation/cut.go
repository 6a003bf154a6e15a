package conversation

import (
	"encoding/json"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/loam-memory/loam/chat"
)

const (
	// framing is what a chat format spends on a message or tool call beside its text.
	framing = 4
	cutMark = " […cut…] "
)

// cost returns the tokens that messages take.
func (s *shared) cost(messages ...chat.Message) (total int) {
	count := s.kernel.CountTokens
	for _, m := range messages {
		total += framing + count(m.Content)
		if m.ToolCallID != "" {
			total += count(m.ToolCallID)
		}
		for _, call := range m.ToolCalls {
			total += framing + count(call.ID) + count(call.Function.Name) + count(call.Function.Arguments)
		}
	}
	return total
}

// clip returns s with its middle marked as cut, so that n bytes of it are left. A question
// often comes after what was pasted, so the end is kept too.
func clip(s string, n int) string {
	if len(s) <= n+len(cutMark) {
		return s
	}
	head, tail := 2*n/3, len(s)-n/3
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + cutMark + s[tail:]
}

// longest returns about the greatest length up to most that fits, or -1 if none does. It works
// upwards, since measuring a text far over the budget is what costs most.
func longest(most int, fits func(n int) bool) int {
	over := 64
	for over <= most && fits(over) {
		over *= 2
	}
	n := sort.Search(min(over, most)+1, func(n int) bool { return !fits(n) }) - 1
	for n >= 0 && !fits(n) { // a longer text can have fewer tokens
		n--
	}
	return n
}

// shorten returns s if it fits, or else cut to fit, or else "".
func shorten(s string, fits func(string) bool) string {
	if fits(s) {
		return s
	}
	if n := longest(len(s), func(n int) bool { return fits(clip(s, n)) }); n > 0 {
		return clip(s, n)
	}
	return ""
}

// cutTurn fits a turn in a budget by cutting every text that is over some length, so short ones
// stay whole. If it has too many messages for that, it becomes one. If nothing fits, it is nil.
func (s *shared) cutTurn(messages []chat.Message, budget int) []chat.Message {
	cutTo := func(n int) []chat.Message {
		cut := slices.Clone(messages)
		for i := range cut {
			m := &cut[i]
			m.Content, m.ToolCalls = clip(m.Content, n), slices.Clone(m.ToolCalls)
			for j := range m.ToolCalls {
				if f := &m.ToolCalls[j].Function; clip(f.Arguments, n) != f.Arguments {
					arguments, _ := json.Marshal(map[string]string{"cut": clip(f.Arguments, n)}) // they must stay JSON
					f.Arguments = string(arguments)
				}
			}
		}
		return cut
	}
	whole := transcript(chat.Turn{Messages: messages})
	if n := longest(len(whole), func(n int) bool { return s.cost(cutTo(n)...) <= budget }); n > 0 {
		return cutTo(n)
	}
	if text := shorten(whole, func(text string) bool { return s.cost(chat.Message{Content: text}) <= budget }); text != "" {
		return []chat.Message{{Role: chat.User, Content: text}}
	}
	return nil
}
