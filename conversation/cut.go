package conversation

import (
	"encoding/json"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/search/text"
)

const (
	// messageOverhead is the tokens that a chat format adds to each message or tool call.
	messageOverhead = 4
	cutMark         = " […cut…] "
)

// cost returns the tokens that messages take.
func (s *shared) cost(messages ...chat.Message) (total int) {
	count := s.kernel.CountTokens
	for _, m := range messages {
		total += messageOverhead + count(m.Content)
		if m.ToolCallID != "" {
			total += count(m.ToolCallID)
		}
		for _, call := range m.ToolCalls {
			total += messageOverhead + count(call.ID) + count(call.Function.Name) + count(call.Function.Arguments)
		}
	}
	return total
}

// clip shortens s to about n bytes by replacing its middle with cutMark. The end is kept because a
// question often comes after pasted text.
func clip(s string, n int) string {
	if len(s) <= n+len(cutMark) {
		return s
	}
	head, tail := text.RuneStart(s, 2*n/3), len(s)-n/3
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + cutMark + s[tail:]
}

// longest returns roughly the greatest n, up to most, for which fits is true, or -1 if there is
// none. It searches upwards, since counting the tokens of a text far over the budget is expensive.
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

// shorten returns s, clipped if necessary so that it fits. It returns "" if no clipped form fits.
func shorten(s string, fits func(string) bool) string {
	if fits(s) {
		return s
	}
	if n := longest(len(s), func(n int) bool { return fits(clip(s, n)) }); n > 0 {
		return clip(s, n)
	}
	return ""
}

// cutTurn fits a turn into a budget by clipping all its texts to the same maximum length, so short
// ones stay whole. If the turn has too many messages for that, it is flattened into one message.
// cutTurn returns nil if even that does not fit.
func (s *shared) cutTurn(messages []chat.Message, budget int) []chat.Message {
	cutTo := func(n int) []chat.Message {
		cut := slices.Clone(messages)
		for i := range cut {
			m := &cut[i]
			m.Content = clip(m.Content, n)
			m.ToolCalls = slices.Clone(m.ToolCalls)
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
