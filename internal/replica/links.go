package replica

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A link is on the later of two memories, and the entries that say what became of it are on the earlier. So the merge pools
// links, and then works out which of them stand. One that does not, as when its target has yet to arrive, is held
// back and tried again when the target changes.

// A heldLink is a link that is held back. Its JSON is a stored format.
type heldLink struct {
	From string          `json:"from"`
	Type memory.LinkType `json:"type"`
}

// relink leaves some merged records, and those that link to them, with the links that stand. It writes only the latter.
func (m *merger) relink(merged []*store.Record) error {
	wasMerged := core.ByID(merged)
	states, err := state.HeldLinks.GetAll(m.Snap, core.IDs(merged))
	if err != nil {
		return err
	}
	offered, err := m.offeredLinks(merged, states)
	if err != nil {
		return err
	}
	held := map[string][]heldLink{} // by the id that they lead to
	decided := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(offered)) {
		r := m.Held(id)
		if r != nil && (!m.MayExport(r.Shard()) || m.CheckChange(r) != nil) {
			continue
		}
		decided[id] = true
		if r == nil {
			continue
		}
		had := r.Links
		all := poolLinks(had, offered[id])
		if wasMerged[id] != nil {
			m.dropErasedReasons(r)
		}
		if err := m.keepStandingLinks(r, all, held); err != nil {
			return err
		}
		if wasMerged[id] == nil && !isSameSet(had, r.Links) {
			m.Put(r)
		}
	}
	return m.putHeldLinks(states, decided, held)
}

// offeredLinks returns an entry for each memory whose links may have changed, with the links that it may lack:
// those that were held back, and those that the entries of the merged records imply.
func (m *merger) offeredLinks(merged []*store.Record, heldBack []store.State) (map[string][]memory.Link, error) {
	offered := map[string][]memory.Link{}
	var named []string
	for _, r := range merged {
		offered[r.ID] = nil
		named = append(named, core.LinkTargets(r)...)
		for _, e := range r.Audit {
			named = append(named, e.Ref)
		}
	}
	for _, s := range heldBack {
		for _, l := range decodeHeldLinks(s) {
			offered[l.From] = append(offered[l.From], memory.Link{Type: l.Type, To: s.Key})
			named = append(named, l.From)
		}
	}
	if err := m.load(named...); err != nil {
		return nil, err
	}
	for _, r := range merged {
		for _, e := range r.Audit {
			next := m.Held(e.Ref)
			if next == nil || next == r || !core.IsEnding(e) {
				continue
			}
			links := offered[next.ID]
			if e.Action == memory.ActionSupersede && next.Shard() == r.Shard() {
				links = append(links, memory.Link{Type: memory.Supersedes, To: r.ID})
			}
			offered[next.ID] = links
		}
	}
	return offered, nil
}

// keepStandingLinks gives r those of some links that stand, and adds the rest to held.
func (m *merger) keepStandingLinks(r *store.Record, links []memory.Link, held map[string][]heldLink) error {
	r.Links = nil
	for _, l := range links {
		if err := m.load(l.To); err != nil {
			return err
		}
		target := m.Held(l.To)
		switch {
		case target != nil && (l.Type != memory.Supersedes || !wasRemoved(target, r.ID)):
			r.Links = append(r.Links, l)
		case !m.erased[l.To]:
			held[l.To] = append(held[l.To], heldLink{From: r.ID, Type: l.Type})
		}
	}
	return nil
}

// wasRemoved reports whether a memory's entries say that a successor's link to it was removed.
func wasRemoved(r *store.Record, successor string) bool {
	last := lastEndingBy(r, successor)
	if last < 0 {
		return false
	}
	later := r.Audit[last+1:]
	if slices.ContainsFunc(later, func(e memory.AuditEntry) bool { return e.Change == core.ComesBefore(successor) }) {
		return true
	}
	for _, e := range later {
		switch {
		case e.Status.Current():
			return e.Change == core.WonCrossing || r.Audit[last].Change == core.ByExisting && e.Reason != core.SuccessorWithdrawn
		case core.IsEnding(e) || e.Status != memory.Superseded:
			return false
		}
	}
	return false
}

// lastEndingBy returns the index of the last entry by which a successor ended r, or -1.
func lastEndingBy(r *store.Record, successor string) int {
	for i, e := range slices.Backward(r.Audit) {
		if e.Ref == successor && core.IsEnding(e) {
			return i
		}
	}
	return -1
}

// dropErasedReasons does to a late copy what an erasure would have done: it drops the reasons given about erased memories.
func (m *merger) dropErasedReasons(r *store.Record) {
	lostParent := slices.ContainsFunc(core.Parents(r), func(id string) bool { return m.erased[id] })
	for i, e := range r.Audit {
		if m.erased[e.Ref] || i == 0 && lostParent {
			r.Audit[i].Reason = ""
		}
	}
}

// putHeldLinks stores the links that are held back. Of the records in retried, the links from decided ids are replaced.
func (m *merger) putHeldLinks(retried []store.State, decided map[string]bool, held map[string][]heldLink) error {
	states := map[string]store.State{}
	for _, s := range retried {
		states[s.Key] = s
		undecided := slices.DeleteFunc(decodeHeldLinks(s), func(l heldLink) bool { return decided[l.From] })
		held[s.Key] = append(held[s.Key], undecided...)
	}
	others, err := state.HeldLinks.GetAll(m.Snap, slices.Collect(maps.Keys(held)))
	if err != nil {
		return err
	}
	for _, s := range others {
		if _, wasRetried := states[s.Key]; !wasRetried {
			states[s.Key] = s
			held[s.Key] = append(held[s.Key], decodeHeldLinks(s)...)
		}
	}
	for target, links := range held {
		s, exists := states[target]
		if !exists {
			s = state.HeldLinks.New(target)
		}
		switch {
		case isSameSet(links, decodeHeldLinks(s)):
		case len(links) == 0:
			m.DeleteState(s)
		default:
			s.Value, _ = json.Marshal(slices.Collect(maps.Keys(core.SetOf(links)))) // it holds only strings
			m.PutState(s)
		}
	}
	return nil
}

// decodeHeldLinks reads a state record. One that is missing or unreadable holds no links.
func decodeHeldLinks(s store.State) []heldLink {
	var links []heldLink
	if json.Unmarshal(s.Value, &links) != nil {
		return nil
	}
	return links
}
