package promote

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/coverage"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/internal/ledger"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A fact is a shared fact of the target, with its evidence.
type fact struct {
	memory.Memory
	agents   []string
	lastUsed time.Time
	// successor is its current version, if it is superseded by one that the docs may have.
	successor *fact
}

// survey reads the ledger and the facts, from one snapshot.
func (p *pass) survey() error {
	return p.do(func(tx inside.Tx) error {
		states, err := tx.States(ledger.Kind)
		if err != nil {
			return err
		}
		state, err := tx.State(branchKind, p.branch)
		if err != nil {
			return err
		}
		_ = json.Unmarshal(state.Value, &p.record) // there may be none
		p.entries, p.facts = map[string]ledger.Entry{}, map[string]*fact{}
		for _, s := range states {
			var e ledger.Entry
			if json.Unmarshal(s.Value, &e) == nil && p.covers(e.Scope) {
				p.entries[s.Key] = e
			}
		}
		p.saved = maps.Clone(p.entries)

		facts, used := 0, false
		if err := tx.Shared(p.covers, func(r *store.Record) error {
			if used = used || r.Hits > 0; r.Kind != memory.Fact {
				return nil
			}
			if facts++; p.unused(r) != "" {
				p.stale = append(p.stale, r)
			}
			p.notePopular(r.Memory)
			near := p.current(r.Memory) && (r.Importance >= p.MinImportance || r.Hits >= min(p.MinHits, p.MinAgents))
			if _, known := p.entries[r.ID]; !near && !known && p.base.marked[r.ID] == "" && p.tip.marked[r.ID] == "" {
				return nil
			}
			f, err := p.addFact(tx, r.Memory)
			if near {
				p.candidates = append(p.candidates, f)
			}
			return err
		}); err != nil {
			return err
		}
		if facts > 0 && !used {
			p.warn("no agent has reported a use in %s, so nothing can be promoted and all will be archived in time; have them call mark_used", p.target.Scope)
		}
		slices.SortStableFunc(p.candidates, func(a, b *fact) int { return b.Hits - a.Hits })
		return p.findSuccessors(tx)
	})
}

func (p *pass) current(m memory.Memory) bool { return m.Status.Current() && !m.Expired(p.inside.Now()) }

func (p *pass) addFact(tx inside.Tx, m memory.Memory) (*fact, error) {
	f := &fact{Memory: m}
	if p.facts[m.ID] = f; m.Hits == 0 {
		return f, nil
	}
	uses, err := tx.Uses(m.ID)
	seen := map[memory.Actor]bool{}
	for _, u := range uses {
		if u.Actor.Session = ""; !seen[u.Actor] {
			seen[u.Actor], f.agents = true, append(f.agents, cmp.Or(u.Actor.Agent, "unnamed"))
		}
		if u.Time.After(f.lastUsed) {
			f.lastUsed = u.Time
		}
	}
	return f, err
}

func (p *pass) findSuccessors(tx inside.Tx) error {
	for _, f := range slices.Collect(maps.Values(p.facts)) {
		if f.Status != memory.Superseded {
			continue
		}
		if _, err := tx.Get(f.ID); err != nil {
			return err
		}
		id, err := tx.Successor(f.ID)
		if err != nil {
			return err
		}
		found, err := tx.Get(id)
		if next, ok := found[id]; ok && !next.Private && p.covers(next.Scope) {
			f.successor, err = p.addFact(tx, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shortfall returns why a candidate is not to be promoted, whatever the docs say, or "". It
// also reports whether it meets any threshold.
func (p *pass) shortfall(f *fact) (reason string, near bool) {
	var short []string
	if f.Importance < p.MinImportance {
		short = append(short, fmt.Sprintf("importance %d of %d", f.Importance, p.MinImportance))
	}
	if f.Hits < p.MinHits {
		short = append(short, fmt.Sprintf("%d of %d hits", f.Hits, p.MinHits))
	}
	if len(f.agents) < p.MinAgents {
		short = append(short, fmt.Sprintf("used by %d of %d agents", len(f.agents), p.MinAgents))
	}
	if near = len(short) < 3; f.Status == memory.Contested {
		short = append(short, "contested")
	}
	if f.RecordedAt.Before(p.Since) {
		short = append(short, "recorded before "+p.Since.UTC().Format("2006-01-02 15:04")+", the 'since' setting")
	}
	if len(f.Text) > longestFact {
		short = append(short, fmt.Sprintf("over %d bytes, which is a page and not a line", longestFact))
	}
	return strings.Join(short, "; "), near
}

const longestFact = 2000

// unused returns why a record is to be archived, or "". What is in the docs, or on its way, stays.
func (p *pass) unused(r *store.Record) string {
	age := p.inside.Now().Sub(r.Renewed())
	if p.ArchiveAfter < 0 || age+p.horizon <= p.ArchiveAfter || r.Hits > 0 || r.Pinned || !p.current(r.Memory) || p.base.marked[r.ID] != "" ||
		p.entries[r.ID].Status == ledger.Proposed || p.entries[r.ID].Path != "" {
		return ""
	}
	return fmt.Sprintf("not used in %d days", age/day)
}

func (p *pass) archive() error {
	for batch := range slices.Chunk(p.stale, 500) {
		var ids []string
		for _, m := range batch {
			if p.entries[m.ID].Status != ledger.Proposed {
				ids = append(ids, m.ID)
			}
		}
		if wanted := ids; !p.DryRun {
			if err := p.do(func(tx inside.Tx) (err error) {
				ids, err = tx.Archive(wanted, p.unused)
				return err
			}); err != nil {
				return err
			}
		}
		for _, m := range batch {
			if slices.Contains(ids, m.ID) {
				p.report.Archived = append(p.report.Archived, item(m.Memory, "", "never used"))
			}
		}
	}
	return nil
}

// mostCompared is how many facts, the most used and then the newest, are checked for near duplicates.
const mostCompared = 50

func (p *pass) notePopular(m memory.Memory) {
	if !p.current(m) {
		return
	}
	at, _ := slices.BinarySearchFunc(p.popular, m, func(a, b memory.Memory) int { return cmp.Or(b.Hits-a.Hits, b.RecordedAt.Compare(a.RecordedAt)) })
	if at < mostCompared {
		p.popular = slices.Insert(p.popular[:min(len(p.popular), mostCompared-1)], at, m)
	}
}

func (p *pass) suggestMerges() error {
	judge, err := coverage.Read(p.ctx, nil, coverage.Options{Embedder: p.inside.Embedder()})
	suggested := map[string]bool{}
	for i := 0; err == nil && i < len(p.popular); i++ {
		m := p.popular[i]
		var related []memory.Memory
		related, err = p.engine.Related(p.ctx, p.caller, m)
		for _, other := range related {
			if err != nil || other.Private || other.Scope != m.Scope || suggested[m.ID] || suggested[other.ID] {
				continue
			}
			var same bool
			if same, err = judge.Same(p.ctx, m.Text, other.Text); same {
				suggested[m.ID], suggested[other.ID] = true, true
				p.report.Merges = append(p.report.Merges, []string{m.ID, other.ID})
			}
		}
	}
	if err != nil && p.ctx.Err() == nil {
		p.warn("cannot look for near duplicates: %v", err)
	}
	return p.ctx.Err()
}
