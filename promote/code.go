package promote

import (
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// checkCode marks the facts that are stale on the base branch, and warns of those that are in the docs.
// It proposes no removal, since only a person can tell whether such a fact still holds.
func (p *pass) checkCode() error {
	if p.kernel.CheckCode == nil {
		return nil
	}
	// One fact may have several copies: as a candidate, and as the successor of others.
	copies := map[*memory.Memory]bool{}
	for _, f := range slices.AppendSeq(slices.Clone(p.candidates), maps.Values(p.facts)) {
		copies[&f.Memory] = true
		if f.successor != nil {
			copies[&f.successor.Memory] = true
		}
	}
	p.kernel.CheckCode(p.ctx, p.repo.Dir(), p.base.commit, p.target.Scope, slices.Collect(maps.Keys(copies))...)
	for _, id := range slices.Sorted(maps.Keys(p.base.marked)) {
		if f := p.facts[id]; f != nil && len(f.Stale) > 0 {
			p.warn("%s is in %s, but is %s; 'loam review' settles it", id, p.base.marked[id], p.staleReason(f))
		}
	}
	return p.ctx.Err()
}

// staleReason says what has become of the code that a stale fact names.
func (p *pass) staleReason(f *fact) string {
	var changes []string
	for _, s := range f.Stale {
		changes = append(changes, s.Name+" ("+string(s.Why)+")")
	}
	return "stale on " + p.baseName + ": " + strings.Join(changes, ", ")
}
