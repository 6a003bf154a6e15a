package tools

import (
	"time"
	"unicode/utf8"

	"github.com/loam-memory/loam/memory"
)

// brief returns m without the fields that would cost a model tokens for nothing.
func brief(m memory.Memory) memory.Memory {
	b := memory.Memory{
		ID: m.ID, Scope: m.Scope, Kind: m.Kind, Key: m.Key, Text: m.Text, Private: m.Private,
		Tags: m.Tags, At: m.At.Truncate(time.Second), Until: m.Until.Truncate(time.Second), Speaker: m.Speaker, Ref: m.Ref,
		Contests: m.Contests, Newer: m.Newer, Conflicts: m.Conflicts, Stale: m.Stale,
	}
	if m.Status != memory.Active {
		b.Status = m.Status
	}
	return b
}

// An excerpt is a memory that the model has not asked to read, cut if it is long.
type excerpt struct {
	memory.Memory
	Cut bool `json:"cut,omitempty"`
}

func excerpts(memories ...memory.Memory) []excerpt {
	const maxRunes = 400
	all := make([]excerpt, len(memories))
	for i, m := range memories {
		all[i].Memory = brief(m)
		all[i].Hits = m.Hits
		opening := m.Text[:min(len(m.Text), (maxRunes+1)*utf8.UTFMax)]
		if runes := []rune(opening); len(runes) > maxRunes {
			all[i].Text = string(runes[:maxRunes]) + " …"
			all[i].Cut = true
		}
	}
	return all
}
