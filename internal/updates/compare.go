package updates

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/claim"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// mostPaired is how many earlier facts one new fact is paired with.
	mostPaired = 3
	// Two lines of one file seldom contradict each other, so facts that were stored together and
	// have no order need this much more of a score.
	sameBatchMargin = 2.5
)

// ReplacedBy returns the marks that the job would put on some neighbours, which are in the views, to say
// that the fact id replaces or repeats them. It stores nothing. Each neighbour has a closeness in meaning
// to the fact, or else [claim.NoCloseness].
func ReplacedBy(
	c *core.Call, snap store.Snapshot, views []index.View, id string, neighbours []*store.Record, closeness []float64,
) ([]core.Pair, error) {
	fact := core.ByID(neighbours)[id]
	if fact == nil && memory.ValidID(id) {
		found, err := snap.ByID(id)
		if err != nil {
			return nil, err
		}
		fact = core.FirstCurrent(found)
	}
	if fact == nil || fact.Kind != memory.Fact || !validity.InForce(fact, c.Now()) || !c.Sees(fact) {
		return nil, nil
	}
	considered := min(len(neighbours), 2*nearestEachWay)
	pairs := newComparer(rarityIn(views)).compare(fact, neighbours[:considered], closeness)
	return withoutVariants(snap, slices.DeleteFunc(pairs, func(p core.Pair) bool { return p.Fact == fact || !p.Kind.IsShown() }))
}

// A comparer compares facts, and reads each only once.
type comparer struct {
	rarity claim.Rarity
	claims map[string]*claim.Claim
}

func newComparer(rarity claim.Rarity) comparer {
	return comparer{rarity: rarity, claims: map[string]*claim.Claim{}}
}

func (c comparer) claimOf(r *store.Record) *claim.Claim {
	if c.claims[r.ID] == nil {
		c.claims[r.ID] = claim.Parse(r.Text)
	}
	return c.claims[r.ID]
}

// compare returns the marks between a fact and its nearest neighbours.
func (c comparer) compare(fact *store.Record, records []*store.Record, closeness []float64) []core.Pair {
	var others []*store.Record
	var neighbours []claim.Neighbour
	for i, other := range records {
		if other.ID != fact.ID && !areKnownApart(fact, other) {
			others = append(others, other)
			neighbours = append(neighbours, claim.Neighbour{Claim: c.claimOf(other), Order: orderOf(other, fact), Closeness: closeness[i]})
		}
	}
	findings := claim.Compare(c.claimOf(fact), neighbours, c.rarity)

	strongestFirst := make([]int, len(findings))
	for i := range strongestFirst {
		strongestFirst[i] = i
	}
	slices.SortStableFunc(strongestFirst, func(i, j int) int {
		return cmp.Or(cmp.Compare(findings[j].Relation, findings[i].Relation), cmp.Compare(findings[j].Score, findings[i].Score))
	})
	var pairs []core.Pair
	for _, i := range strongestFirst[:min(len(findings), mostPaired)] {
		if p, isPair := pairOf(fact, others[i], findings[i]); isPair {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// areKnownApart reports whether a writer has already said how two facts relate: by giving each a key,
// by making one from the other, or by dismissing the pair.
func areKnownApart(a, b *store.Record) bool {
	isLinked := slices.Contains(core.LinkTargets(a), b.ID) || slices.Contains(core.LinkTargets(b), a.ID)
	return a.Key != "" && b.Key != "" || isLinked || core.Dismissed(a, b)
}

func orderOf(other, fact *store.Record) claim.Order {
	switch {
	case core.IsNewer(fact, other):
		return claim.Older
	case core.IsNewer(other, fact):
		return claim.Newer
	}
	return claim.Unordered
}

// pairOf returns the mark that a finding calls for, on the older of two facts.
func pairOf(a, b *store.Record, f claim.Finding) (p core.Pair, isPair bool) {
	p = core.Pair{Fact: a, OtherFact: b}
	isOrdered := core.IsNewer(a, b) || core.IsNewer(b, a)
	if core.IsNewer(a, b) || !isOrdered && core.YieldsTo(b, a) {
		p = core.Pair{Fact: b, OtherFact: a}
	}
	p.Other = p.OtherFact.ID
	p.Reason = f.Reason
	cameTogether := !isOrdered && a.RecordedAt.Equal(b.RecordedAt)
	switch {
	case f.Relation == claim.Repeats && a.Digest == b.Digest && !core.SaysTheSame(a.Text, b.Text):
		return p, false // they differ in letter case that matters, which a claim does not keep
	case f.Relation == claim.Repeats:
		p.Kind = core.MarkDuplicate
	case f.Relation == claim.Unrelated, cameTogether && f.Score < sameBatchMargin:
		return p, false
	case f.Relation == claim.SameTopic:
		p.Kind = core.MarkPossible
	case isOrdered:
		p.Kind = core.MarkUpdate
	default:
		p.Kind = core.MarkConflict
	}
	return p, true
}

// writerSees reports whether the writer of a fact may read a shard of its scope or an ancestor.
func writerSees(r *store.Record, s store.Shard) bool {
	return core.IsShared(s) || s.Owner == memory.Owner{User: r.User}
}
