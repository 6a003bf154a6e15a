package replica

import (
	"cmp"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// poolEntries returns the entries of two histories of one memory, each once and in order of time.
func poolEntries(a, b []memory.AuditEntry) []memory.AuditEntry {
	a = inOrderOfTime(a)
	b = inOrderOfTime(b)
	var pooled []memory.AuditEntry
	for len(a)+len(b) > 0 {
		next := a
		if len(a) == 0 || len(b) > 0 && b[0].Time.Before(a[0].Time) {
			next = b
		}
		fromA := countAt(a, next[0].Time)
		fromB := countAt(b, next[0].Time)
		pooled = append(pooled, poolMoment(a[:fromA], b[:fromB])...)
		a = a[fromA:]
		b = b[fromB:]
	}
	return pooled
}

func inOrderOfTime(entries []memory.AuditEntry) []memory.AuditEntry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
}

// countAt counts the leading entries that have a time.
func countAt(entries []memory.AuditEntry, t time.Time) int {
	n := 0
	for n < len(entries) && entries[n].Time.Equal(t) {
		n++
	}
	return n
}

// poolMoment pools entries that all have one time. One transaction can write several, and their order matters,
// so it is kept if one side has them all. Otherwise they were written apart, and are put in a fixed order.
func poolMoment(a, b []memory.AuditEntry) []memory.AuditEntry {
	pooled := slices.Clone(a)
	places := placesIn(a, b)
	for i, e := range b {
		if places[i] < 0 {
			places[i] = len(pooled)
			pooled = append(pooled, e)
		} else {
			pooled[places[i]] = joinEntry(a[places[i]], e)
		}
	}
	if len(pooled) == len(a) && slices.IsSorted(places) {
		return pooled
	}
	placesOfA := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return place >= len(a) })
	if len(pooled) == len(b) && slices.IsSorted(placesOfA) {
		inOrderOfB := make([]memory.AuditEntry, len(b))
		for i, place := range places {
			inOrderOfB[i] = pooled[place]
		}
		return inOrderOfB
	}
	slices.SortStableFunc(pooled, compareInMoment)
	return pooled
}

// placesIn returns, for each entry of b, the index of the same entry in a, or -1.
func placesIn(a, b []memory.AuditEntry) []int {
	places := slices.Repeat([]int{-1}, len(b))
	free := make([]int, len(a)) // the indexes of a that have no match yet
	for j := range free {
		free[j] = j
	}
	for _, mayLackRef := range []bool{false, true} {
		for i, e := range b {
			if places[i] >= 0 {
				continue
			}
			match := slices.IndexFunc(free, func(j int) bool {
				sameRef := e.Ref == a[j].Ref || mayLackRef && (lacksRef(e) || lacksRef(a[j]))
				return sameRef && isSameChange(e, a[j])
			})
			if match >= 0 {
				places[i] = free[match]
				free = slices.Delete(free, match, match+1)
			}
		}
	}
	return places
}

func isSameChange(a, b memory.AuditEntry) bool {
	return a.Action == b.Action && a.Change == b.Change && a.At.Equal(b.At)
}

// lacksRef reports whether an entry's Ref was concealed from its reader, or blanked by an erasure.
func lacksRef(e memory.AuditEntry) bool {
	if e.Action == memory.ActionContest {
		return e.Ref == "" || e.Ref == core.UnreadableEvidence
	}
	return e.Ref == "" && core.IsEnding(e)
}

// joinEntry joins two copies of one entry. What an erasure blanked stays blank, and what was only concealed comes back.
func joinEntry(a, b memory.AuditEntry) memory.AuditEntry {
	isContest := a.Action == memory.ActionContest
	a.Actor.User = unlessBlanked(a.Actor.User, b.Actor.User)
	switch {
	case a.Ref == b.Ref || isContest:
		a.Reason = min(a.Reason, b.Reason)
		if b.Ref == "" || a.Ref == core.UnreadableEvidence {
			a.Ref = b.Ref
		}
	case a.Ref == "":
		a.Ref = b.Ref
		a.Reason = b.Reason
	}
	// Two stores that knew different things can end a memory by the same successor in the same microsecond.
	if core.IsEnding(a) && core.IsEnding(b) {
		a.Status = max(a.Status, b.Status)
		if b.Until.Before(a.Until) {
			a.Until = b.Until
		}
	}
	return a
}

// compareInMoment is the fixed order of entries that were written apart and have the same time.
func compareInMoment(a, b memory.AuditEntry) int {
	return cmp.Or(
		cmp.Compare(stage(a), stage(b)),
		cmp.Compare(a.Action, b.Action),
		cmp.Compare(a.Change, b.Change),
		cmp.Compare(a.Ref, b.Ref),
		a.At.Compare(b.At),
	)
}

// stage puts the entry that creates a memory first, and those that end it last.
func stage(e memory.AuditEntry) int {
	switch e.Action {
	case memory.ActionRemember, memory.ActionImport, memory.ActionConfirm, memory.ActionFork, memory.ActionSupersede, memory.ActionMerge:
		if e.Ref == "" && e.Change == "" && e.At.IsZero() {
			return 0
		}
	}
	if core.IsEnding(e) || e.Action == memory.ActionRetract || e.Action == memory.ActionArchive {
		return 2
	}
	return 1
}
