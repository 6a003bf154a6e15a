package core

import (
	"slices"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/store"
)

// FindsMentions reports whether [ScanMentioning] reads less than the whole tenant.
func FindsMentions(snap store.Snapshot) bool {
	if s, ok := snap.(remainsSnapshot); ok {
		snap = s.Snapshot
	}
	_, ok := snap.(mention.Finder)
	return ok
}

// ScanMentioning visits, once each, every record that has any of the mentions. It may visit any others too.
func ScanMentioning(snap store.Snapshot, m mention.Query, visit func(*store.Record) error) error {
	if !FindsMentions(snap) {
		return Scan(snap, EveryShard, visit)
	}
	if s, ok := snap.(remainsSnapshot); ok {
		return s.scanMentioning(m, visit)
	}
	for r, err := range snap.(mention.Finder).Mentioning(m) {
		if err != nil {
			return err
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

// scanMentioning visits the sound records that have a mention, and then all the remains that are known.
func (s remainsSnapshot) scanMentioning(m mention.Query, visit func(*store.Record) error) error {
	if err := ScanMentioning(s.Snapshot, m, visit); err != nil {
		return err
	}
	remains, err := s.remains(func(*store.Record) bool { return true })
	if err != nil {
		return err
	}
	for _, r := range remains {
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

// StatesMentioning returns the state records that [mention.Finder] finds for a user and some
// ids, and perhaps others. If kinds are given, they are of those alone.
func StatesMentioning(snap store.Snapshot, user string, ids []string, kinds ...string) ([]store.State, error) {
	if finder, ok := snap.(mention.Finder); ok {
		states, err := finder.StatesMentioning(NamesOf(user), ids)
		states = slices.DeleteFunc(states, func(s store.State) bool { return len(kinds) > 0 && !slices.Contains(kinds, s.Kind) })
		slices.SortFunc(states, func(a, b store.State) int { return slices.Compare([]string{a.Kind, a.Key}, []string{b.Kind, b.Key}) })
		return states, err
	}
	if len(kinds) == 0 {
		return snap.States("", "")
	}
	var all []store.State
	for _, kind := range kinds {
		states, err := snap.States(kind, "")
		if err != nil {
			return nil, err
		}
		all = append(all, states...)
	}
	return all, nil
}
