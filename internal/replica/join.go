package replica

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// Join returns what the merge makes of two copies of one memory. It is pure.
//
// Where the copies name different authors or sessions for the same thing, a's are kept, except
// that a blank user wins. Links are pooled: only a store can tell which of them no longer stand.
func Join(a, b Copy) (Copy, error) {
	if a.ID != b.ID {
		return Copy{}, core.Invalid("%.40q and %.40q are different memories", a.ID, b.ID)
	}
	if a.Erased || b.Erased {
		return Copy{Memory: memory.Memory{ID: a.ID}, Erased: true}, nil
	}
	if a.Text != b.Text || a.Scope != b.Scope || a.Kind != b.Kind || a.Key != b.Key || a.Owner() != b.Owner() {
		return Copy{}, errAnotherMemory(a.ID)
	}
	joined := Copy{Memory: a.Memory, Audit: poolEntries(a.Audit, b.Audit), Uses: poolUses(a.Uses, b.Uses)}
	joined.User = unlessBlanked(a.User, b.User)
	joined.Speaker = unlessBlanked(a.Speaker, b.Speaker)
	joined.Links = poolLinks(a.Links, b.Links)
	if wasRecordedFirst(b, a) { // two stores that import the same line give it the same id
		joined.RecordedAt = b.RecordedAt
		joined.At = b.At
	}
	joined.Anchors = latestAnchors(a, b)
	applySettings(&joined.Memory, joined.Audit)
	replay(&joined.Memory, joined.Audit)
	return joined, nil
}

// Covers reports whether have already holds all that other has to tell.
func Covers(have, other Copy) bool {
	joined, err := Join(have, other)
	return err == nil && (have.Erased || isSameCopy(have, joined) || isSameCopy(have, other))
}

func errAnotherMemory(id string) error {
	return core.Conflict("the id %s belongs to a memory with another text, scope, kind, key or owner", id)
}

func wasRecordedFirst(a, b Copy) bool {
	return len(a.Audit) > 0 && cmp.Or(a.RecordedAt.Compare(b.RecordedAt), a.At.Compare(b.At)) < 0
}

// unlessBlanked returns a name, unless the other copy has lost it to an erasure.
func unlessBlanked(name, other string) string {
	if other == "" {
		return ""
	}
	return name
}

func isSameCopy(a, b Copy) bool { return isSameRecord(a, b) && isSameSet(a.Uses, b.Uses) }

// isSameRecord compares what can differ between copies of one memory, apart from their uses.
func isSameRecord(a, b Copy) bool {
	sameStatus := a.Erased == b.Erased && a.Status == b.Status && a.Until.Equal(b.Until) && a.RetiredAt.Equal(b.RetiredAt)
	sameOrigin := a.User == b.User && a.Speaker == b.Speaker && a.At.Equal(b.At) && a.RecordedAt.Equal(b.RecordedAt)
	sameSettings := a.Importance == b.Importance && a.Pinned == b.Pinned && a.ExpiresAt.Equal(b.ExpiresAt) &&
		slices.Equal(a.Tags, b.Tags) && reflect.DeepEqual(a.Anchors.Clone(), b.Anchors.Clone())
	return sameStatus && sameOrigin && sameSettings && isSameSet(a.Links, b.Links) && slices.Equal(a.Audit, b.Audit)
}

func isSameSet[T comparable](a, b []T) bool { return maps.Equal(core.SetOf(a), core.SetOf(b)) }

// poolLinks keeps the order of a list that has all the links, since a summary lists its sources in order.
func poolLinks(a, b []memory.Link) []memory.Link {
	all := core.SetOf(slices.Concat(a, b))
	for _, links := range [][]memory.Link{a, b} {
		if len(links) == len(all) && len(core.SetOf(links)) == len(all) {
			return slices.Clone(links)
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(x, y memory.Link) int {
		return cmp.Or(cmp.Compare(x.Type, y.Type), cmp.Compare(x.To, y.To))
	})
}

// poolUses returns the latest use of each occasion, in order of occasion. A use that has
// lost its user's name takes the place of the same use with the name.
func poolUses(a, b []memory.Use) []memory.Use {
	inA := core.SetOf(a)
	inB := core.SetOf(b)
	latest := map[string]memory.Use{}
	for _, u := range slices.Concat(a, b) {
		nameless := u
		nameless.Actor.User = ""
		if !inA[u] && inA[nameless] || !inB[u] && inB[nameless] {
			continue
		}
		if earlier, found := latest[u.Occasion()]; !found || u.Time.After(earlier.Time) {
			latest[u.Occasion()] = u
		}
	}
	var uses []memory.Use
	for _, occasion := range slices.Sorted(maps.Keys(latest)) {
		uses = append(uses, latest[occasion])
	}
	return uses
}
