package promote

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A fact is a shared fact of the target, with its evidence.
type fact struct {
	memory.Memory
	agents   []string
	lastUsed time.Time
	// successor is the fact's current version, if that is shared and belongs to the same target.
	successor *fact
}

// survey reads the ledger and the facts, from one snapshot.
func (p *pass) survey() error {
	return p.do(func(tx *core.Editor) error {
		states, err := tx.States(state.Promotion)
		if err != nil {
			return err
		}
		branch, err := state.LintBranch.Get(tx.Snap, p.branch)
		if err != nil {
			return err
		}
		_ = json.Unmarshal(branch.Value, &p.record) // there may be none
		p.entries, p.facts = map[string]ledger.Entry{}, map[string]*fact{}
		for _, s := range states {
			var e ledger.Entry
			if json.Unmarshal(s.Value, &e) == nil && p.covers(e.Scope) {
				p.entries[s.Key] = e
			}
		}
		p.saved = maps.Clone(p.entries)

		facts, used := 0, false
		var held meter.Tally
		var candidates []*store.Record
		if err := tx.Shared(p.covers, func(r *store.Record) error {
			used = used || r.Hits > 0
			if r.Kind != memory.Fact {
				return nil
			}
			facts++
			if p.allTargets { // an outlook shows only how each text begins
				meter.Trim(&r.Memory)
			}
			if p.archiveReason(r) != "" {
				p.unused = append(p.unused, r)
				if err := held.Keep(p.ctx, r); err != nil {
					return err
				}
			}
			m := validity.Seen(r, tx.Time)
			p.trackPopular(m)
			// Every fact has the usual importance, so that alone does not make one a near miss when working alone.
			standsOut := r.Importance >= p.MinImportance && (p.Preset != soloPreset || r.Importance >= important)
			near := p.current(m) && (standsOut || r.Hits >= min(p.MinHits, p.MinAgents))
			if _, known := p.entries[r.ID]; !near && !known && p.base.marked[r.ID] == "" && p.tip.marked[r.ID] == "" {
				return nil
			}
			if err := held.Keep(p.ctx, r); err != nil {
				return err
			}
			f, err := p.addFact(tx, m)
			if near {
				p.candidates = append(p.candidates, f)
				candidates = append(candidates, r)
			}
			return err
		}); err != nil {
			return err
		}
		if facts > 0 && !used && p.Preset != soloPreset {
			p.warn("no agent has reported a use in %s, so nothing can be promoted and all will be archived in time; "+
				"have them call mark_used", p.target.Scope)
		}
		slices.SortStableFunc(p.candidates, func(a, b *fact) int { return b.Hits - a.Hits })
		if err := p.findNewer(tx, candidates); err != nil {
			return err
		}
		return p.findSuccessors(tx)
	})
}

// findNewer notes which candidates a shared fact probably replaces, unless that fact is outside the target.
func (p *pass) findNewer(tx *core.Editor, candidates []*store.Record) error {
	pairs, err := core.Pairs(tx.Snap, candidates, tx.Time, func(r *store.Record) bool { return !r.Private && tx.Sees(r) })
	for _, pair := range pairs {
		if p.covers(pair.OtherFact.Scope) || policy.ScopeContains(pair.OtherFact.Scope, pair.Fact.Scope) {
			core.ShowMarks(&p.facts[pair.Fact.ID].Memory, []core.Pair{pair})
		}
	}
	return err
}

// current reports whether a fact is still to be kept. It may not have begun yet.
func (p *pass) current(m memory.Memory) bool {
	now := p.kernel.Now()
	return m.Status.Current() && !m.Expired(now) && !validity.HasEnded(&m, now)
}

func (p *pass) addFact(tx *core.Editor, m memory.Memory) (*fact, error) {
	f := &fact{Memory: m}
	p.facts[m.ID] = f
	if m.Hits == 0 {
		return f, nil
	}
	uses, err := tx.Snap.Uses(m.ID)
	seen := map[memory.Actor]bool{}
	for _, u := range uses {
		u.Actor.Session = ""
		u.Actor.User = core.ClaimedUser(u.Actor.User) // one person's uses on two machines are one agent's
		if !seen[u.Actor] {
			seen[u.Actor] = true
			f.agents = append(f.agents, cmp.Or(u.Actor.Agent, "unnamed"))
		}
		if u.Time.After(f.lastUsed) {
			f.lastUsed = u.Time
		}
	}
	return f, err
}

func (p *pass) findSuccessors(tx *core.Editor) error {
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
		if next, ok := found[id]; ok && p.current(next) && !next.Private && p.covers(next.Scope) {
			f.successor, err = p.addFact(tx, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shortfall returns the reasons, apart from what the docs say, why a candidate cannot be promoted,
// or "" if there are none. near reports whether it meets at least one of the three thresholds.
func (p *pass) shortfall(f *fact) (reason string, near bool) {
	var short []string
	if f.Importance < p.MinImportance {
		short = append(short, fmt.Sprintf("importance %d of %d", f.Importance, p.MinImportance))
	}
	needsHits := !p.trustsImportance || f.Importance < important
	if needsHits && f.Hits < p.MinHits {
		short = append(short, fmt.Sprintf("%d of %d hits", f.Hits, p.MinHits))
	}
	if needsHits && len(f.agents) < p.MinAgents {
		short = append(short, fmt.Sprintf("used by %d of %d agents", len(f.agents), p.MinAgents))
	}
	near = len(short) < 3
	if f.Status == memory.Contested {
		short = append(short, "contested")
	}
	if validity.Waits(&f.Memory, p.kernel.Now()) {
		short = append(short, "not true until "+f.At.Format(time.DateOnly))
	}
	if len(f.Stale) > 0 {
		short = append(short, p.staleReason(f))
	}
	if len(f.Newer) > 0 {
		short = append(short, "probably replaced by "+strings.Join(f.Newer, " and "))
	}
	if len(f.Conflicts) > 0 {
		short = append(short, "may conflict with "+strings.Join(f.Conflicts, " and "))
	}
	// A team's folder is older than a newcomer's store, which is no reason to leave its facts out.
	isExempt := core.ClaimedUser(f.User) != f.User && p.Since.Equal(p.kernel.Store.Created())
	if f.RecordedAt.Before(p.Since) && !isExempt {
		short = append(short, "recorded before "+p.Since.UTC().Format("2006-01-02 15:04")+", the 'since' setting")
	}
	if len(f.Text) > maxFactBytes {
		short = append(short, fmt.Sprintf("over %d bytes, which is a page and not a line", maxFactBytes))
	}
	return strings.Join(short, "; "), near
}

// maxFactBytes is the length of the longest fact that can be promoted.
const maxFactBytes = 2000
