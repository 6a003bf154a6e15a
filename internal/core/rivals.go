package core

import (
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// mostRivals is how many corrections of one fact are paired with each other.
const mostRivals = 8

// A Getter returns the record with an id, or nil.
type Getter func(id string) (*store.Record, error)

// StandingEndings returns the entries that have ended r since it was last current.
func StandingEndings(r *store.Record) []memory.AuditEntry {
	var endings []memory.AuditEntry
	for i, e := range r.Audit {
		if e.Status.Current() {
			endings = nil
		} else if i > 0 && IsEnding(e) {
			endings = append(endings, e)
		}
	}
	return endings
}

// Corrections returns the ids of the facts that people have put in r's place. There can be several after a merge.
func Corrections(r *store.Record) []string {
	var ids []string
	for i, e := range r.Audit {
		if e.Status.Current() {
			ids = nil
		}
		if i == 0 || !IsEnding(e) {
			continue
		}
		ids = withoutOverruled(ids, r, i)
		if !SettlesClash(e) && e.Change != endedAgain && !slices.Contains(ids, e.Ref) {
			ids = append(ids, e.Ref)
		}
		ids = ids[max(0, len(ids)-mostRivals):]
	}
	return ids
}

// withoutOverruled takes from r's corrections the one that the writer of an ending knew of, and went ahead of.
// So one store's own changes never add up to two corrections, which matters because only a merge marks them for review.
func withoutOverruled(corrections []string, r *store.Record, ending int) []string {
	if len(corrections) == 0 {
		return nil
	}
	change := r.Audit[ending].Change
	following, comesBefore := strings.CutPrefix(change, ComesBefore(""))
	if named := slices.Index(corrections, following); comesBefore && named >= 0 {
		return slices.Delete(corrections, named, named+1)
	}
	if comesBefore || (change == ByExisting || change == endedEarly) && wasCurrentBefore(r, ending) {
		return corrections[:len(corrections)-1] // the entry does not say which, so it is taken to be the latest
	}
	return corrections
}

// Rivals pairs the current versions of r's corrections, where they differ and nobody has said that both hold.
// The first fact of a pair is the one that yields.
func Rivals(r *store.Record, now time.Time, get Getter) ([]Pair, error) {
	var pairs []Pair
	var lines [][]*store.Record
	for _, id := range Corrections(r) {
		line, err := VersionsFrom(r, id, now, get)
		if err != nil {
			return nil, err
		}
		if len(line) == 0 {
			continue
		}
		for _, other := range lines {
			if !areRivals(line, other) {
				continue
			}
			a, b := line[len(line)-1], other[len(other)-1]
			if b.RecordedAt.Before(a.RecordedAt) || b.RecordedAt.Equal(a.RecordedAt) && b.ID < a.ID {
				a, b = b, a
			}
			mark := Mark{Other: b.ID, Kind: MarkConflict, Reason: correctedTwice, Apart: true, Time: LastChanged(r)}
			pairs = append(pairs, Pair{Mark: mark, Fact: a, OtherFact: b})
		}
		lines = append(lines, line)
	}
	return pairs, nil
}

// areRivals takes two lines of versions, each of which ends with a current one.
func areRivals(line, other []*store.Record) bool {
	a, b := line[len(line)-1], other[len(other)-1]
	if a.Key != "" && a.Key == b.Key || Successor(a) == b.ID || Successor(b) == a.ID {
		return false
	}
	for _, v := range line {
		if slices.ContainsFunc(other, func(o *store.Record) bool { return o.ID == v.ID || Dismissed(v, o) }) {
			return false
		}
	}
	return true
}

// VersionsFrom returns the versions in r's shard from the one with an id to the current one, or nil if none is current.
func VersionsFrom(r *store.Record, id string, now time.Time, get Getter) ([]*store.Record, error) {
	var versions []*store.Record
	seen := map[string]bool{r.ID: true, "": true}
	for !seen[id] {
		seen[id] = true
		v, err := get(id)
		if v == nil || v.Shard() != r.Shard() {
			return nil, err
		}
		versions = append(versions, v)
		if IsCurrentFact(v, now) {
			return versions, nil
		}
		id = Successor(v)
	}
	return nil, nil
}

// Clashes returns the conflicts from a merge that r's entries tell of, and that wait for a decision. They are worked out
// at each read, so stores that hold the same entries list the same conflicts.
func Clashes(snap store.Snapshot, r *store.Record, now time.Time, readable func(*store.Record) bool) ([]Pair, error) {
	pairs, err := Rivals(r, now, func(id string) (*store.Record, error) {
		found, err := snap.ByID(id)
		if len(found) == 0 || !readable(found[0]) {
			return nil, err
		}
		return found[0], err
	})
	if err != nil {
		return nil, err
	}
	lost, err := lostPair(snap, r, now, readable)
	if lost != nil {
		pairs = append(pairs, *lost)
	}
	return pairs, err
}
