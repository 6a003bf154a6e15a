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
		Contests: m.Contests,
	}
	if m.Status != memory.Active {
		b.Status = m.Status
	}
	return b
}

// A glimpse is a memory that the model has not asked to read, cut if it is long.
type glimpse struct {
	memory.Memory
	Cut bool `json:"cut,omitempty"`
}

func glimpses(memories ...memory.Memory) []glimpse {
	const longest = 400
	all := make([]glimpse, len(memories))
	for i, m := range memories {
		all[i].Memory, all[i].Hits = brief(m), m.Hits
		opening := m.Text[:min(len(m.Text), (longest+1)*utf8.UTFMax)]
		if runes := []rune(opening); len(runes) > longest {
			all[i].Text, all[i].Cut = string(runes[:longest])+" …", true
		}
	}
	return all
}
