package core

import (
	"cmp"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// CheckMergeable refuses sources that one memory cannot stand for.
func CheckMergeable(sources []*store.Record, keyIsGiven bool) error {
	if len(sources) < 2 {
		return Invalid("a merge takes two or more different memories; to change one, supersede it")
	}
	first := sources[0]
	key := ""
	for _, s := range sources {
		switch {
		case s.Scope != first.Scope:
			return Invalid("cannot merge across scopes: %s is in %s and %s in %s", first.ID, first.Scope, s.ID, s.Scope)
		case s.Owner() != first.Owner():
			return Invalid("cannot merge across owners: %s and %s are not read by the same people", first.ID, s.ID)
		case s.Kind != first.Kind:
			return Invalid("cannot merge across kinds: %s is a %s and %s a %s", first.ID, first.Kind, s.ID, s.Kind)
		case s.Key != "" && key != "" && s.Key != key && !keyIsGiven:
			return Invalid("the memories have different keys, %s and %s; say which key the merged one has", key, s.Key)
		}
		key = cmp.Or(key, s.Key)
	}
	return nil
}

// PreviewMerge returns what CheckMergeable would, so that a transport need not offer what will be refused.
func PreviewMerge(sources []memory.Memory, keyIsGiven bool) error {
	records := make([]*store.Record, len(sources))
	for i, m := range sources {
		records[i] = &store.Record{Memory: m}
	}
	return CheckMergeable(records, keyIsGiven)
}
