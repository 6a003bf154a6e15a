package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// A pageState is what a page said in one shard when it was last imported. It holds no text.
type pageState struct {
	// Facts is the fact of each line, in order.
	Facts []string `json:"facts"`
	// Borrowed is those of them that came from another source, and that the page only repeats.
	Borrowed []string `json:"borrowed,omitempty"`
	// Removed is the facts whose lines are gone, and that may still wait for review.
	Removed []string `json:"removed,omitempty"`
	// Version is a short hash of the lines. Copies has the version that each clone last imported.
	Version string            `json:"version"`
	Copies  map[string]string `json:"copies,omitempty"`

	record store.State
}

// maxCopies bounds the clones that a page remembers, since build machines come and go.
const maxCopies = 200

func shortHash(bytes int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}

// pageKeyPrefix starts the key of each page's state in a shard.
func pageKeyPrefix(s store.Shard) string { return shortHash(12, core.ShardKey(s)) + "." }

// pageStates returns the states of all pages, by their keys' prefix and then by key.
func pageStates(snap store.Snapshot) (map[string]map[string]*pageState, error) {
	records, err := state.Page.All(snap)
	states := map[string]map[string]*pageState{}
	for _, record := range records {
		s := &pageState{record: record}
		if json.Unmarshal(record.Value, s) != nil {
			s = &pageState{record: record} // the next import of the page writes it anew
		}
		prefix := record.Key[:strings.IndexByte(record.Key, '.')+1]
		if states[prefix] == nil {
			states[prefix] = map[string]*pageState{}
		}
		states[prefix][record.Key] = s
	}
	return states, err
}

func (plan *pagePlan) stateOf(p *page, shard store.Shard) *pageState {
	prefix := pageKeyPrefix(shard)
	key := prefix + shortHash(16, p.ID)
	if plan.states[prefix] == nil {
		plan.states[prefix] = map[string]*pageState{}
	}
	if plan.states[prefix][key] == nil {
		s := &pageState{record: state.Page.New(key)}
		s.record.Owner = shard.Owner
		plan.states[prefix][key] = s
	}
	return plan.states[prefix][key]
}

// noteVersion records what a copy of the page says. It reports false if the copy is behind: it says
// what it did when it was last imported, and another copy has brought changes since.
func (s *pageState) noteVersion(p *page, lines []*line) bool {
	clone, version := shortHash(8, p.Copy), shortHash(4, lineTexts(lines)...)
	if s.Copies[clone] == version && s.Version != version {
		return false
	}
	if s.Copies == nil || len(s.Copies) > maxCopies {
		s.Copies = map[string]string{}
	}
	s.Version = version
	s.Copies[clone] = version
	return true
}
