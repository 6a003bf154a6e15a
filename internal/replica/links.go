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

// No entry records that a link was removed, so the merge pools links and then works out which of them stand.
// One that does not, as when its target has yet to arrive, is held back and tried again when the target changes.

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
	offered := map[string][]memory.Link{} // by the id that they are from
	var named []string
	for _, r := range merged {
		offered[r.ID] = nil
		named = append(named, core.LinkTargets(r)...)
		for i, e := range r.Audit {
			named = append(named, e.Ref)
			if i > 0 && core.IsEnding(e) {
				offered[e.Ref] = nil
			}
		}
	}
	for _, s := range states {
		for _, l := range decodeHeldLinks(s) {
			offered[l.From] = append(offered[l.From], memory.Link{Type: l.Type, To: s.Key})
			named = append(named, l.From)
		}
	}
	if err := m.load(named...); err != nil {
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

// keepStandingLinks gives r those of some links that stand, and adds the rest to held.
func (m *merger) keepStandingLinks(r *store.Record, links []memory.Link, held map[string][]heldLink) error {
	r.Links = nil
	for _, l := range links {
		stands, err := m.stands(r, l)
		switch {
		case err != nil:
			return err
		case stands:
			r.Links = append(r.Links, l)
		case !m.erased[l.To]:
			held[l.To] = append(held[l.To], heldLink{From: r.ID, Type: l.Type})
		}
	}
	return nil
}

// stands reports whether the target of one of r's links is stored, and does not say that the link was removed.
func (m *merger) stands(r *store.Record, l memory.Link) (bool, error) {
	if err := m.load(l.To); err != nil {
		return false, err
	}
	target := m.Held(l.To)
	if target == nil || l.Type != memory.Supersedes {
		return target != nil, nil
	}
	last := lastEndingBy(target, r.ID)
	if last < 0 {
		return true, nil
	}
	for _, e := range target.Audit[last+1:] {
		if e.Status.Current() {
			return target.Audit[last].Change != core.ByExisting, nil
		}
		if !core.IsEnding(e) {
			continue
		}
		if err := m.load(e.Ref); err != nil {
			return false, err
		}
		if between := m.Held(e.Ref); between != nil && lastEndingBy(between, r.ID) >= 0 {
			return false, nil // another version has come between the two
		}
	}
	return true, nil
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
		held[s.Key] = append(held[s.Key], slices.DeleteFunc(decodeHeldLinks(s), func(l heldLink) bool { return decided[l.From] })...)
	}
	others, err := state.HeldLinks.GetAll(m.Snap, slices.Collect(maps.Keys(held)))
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
	return err
}

// decodeHeldLinks reads a state record. One that is missing or unreadable holds no links.
func decodeHeldLinks(s store.State) []heldLink {
	var links []heldLink
	if json.Unmarshal(s.Value, &links) != nil {
		return nil
	}
	return links
}
