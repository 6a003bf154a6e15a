// Package mention is what the drivers share of a [Finder]. It gives a hash for each
// thing that a record refers to, and for each thing that is sought. A record that matches a search
// has at least one hash in common with it.
//
// The hashes are stored: changing them takes a migration.
package mention

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A kind keeps the hashes of different things apart.
type kind byte

const (
	kindID kind = iota
	kindUser
	kindSession
	kindSummary
	kindPiece     // of a reason
	kindReasonBy  // a user has given a reason
	kindAnyReason // anyone has
	kindDamage
)

// A list collects the hashes of one tenant.
type list struct {
	tenant string
	hashes []int64
}

// add adds the 64-bit FNV-1a hash of the tenant, a kind and some parts.
func (l *list) add(k kind, parts ...string) {
	const offset, prime = 14695981039346656037, 1099511628211
	sum := (offset ^ uint64(k)) * prime
	write := func(s string) {
		for i := range len(s) {
			sum = (sum ^ uint64(s[i])) * prime
		}
		sum *= prime // a zero byte ends each part
	}
	write(l.tenant)
	for _, part := range parts {
		write(part)
	}
	l.hashes = append(l.hashes, int64(sum))
}

func (l *list) addID(id string) {
	if id != "" {
		l.add(kindID, id)
	}
}

func (l *list) addUser(name string) {
	if name != "" {
		name, _, _ = strings.Cut(name, "(") // a name from a folder ends in a mark, however it is spaced
		name = strings.TrimSpace(name)
		l.add(kindUser, strings.Map(foldCase, name))
	}
}

func (l *list) addSession(k kind, s Session) {
	l.add(k, s.Shard.Scope, s.Shard.Owner.User, s.Shard.Owner.Session, s.Name)
}

// distinct returns the hashes in order, and once each.
func (l *list) distinct() []int64 {
	slices.Sort(l.hashes)
	return slices.Compact(l.hashes)
}

// foldCase returns the least of the runes that [strings.EqualFold] takes for r.
func foldCase(r rune) rune {
	if r <= unicode.MaxASCII {
		return unicode.ToUpper(r)
	}
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

// OfRecord returns the hashes of what a record refers to. Its uses are left out.
func OfRecord(tenant string, r *store.Record) []int64 {
	l := list{tenant: tenant, hashes: make([]int64, 0, 4)}
	l.addUser(r.User)
	l.addUser(r.Speaker)
	session := Session{Shard: r.Shard(), Name: r.Session}
	if r.Session != "" {
		l.addSession(kindSession, session)
		if r.Kind == memory.Summary {
			l.addSession(kindSummary, session)
		}
	}
	for _, link := range r.Links {
		l.addID(link.To)
	}
	for _, e := range r.Audit {
		if e.Actor.User != r.User {
			l.addUser(e.Actor.User)
		}
		l.addID(e.Ref)
		l.addReason(e.Actor.User, e.Reason)
		if e.Action == memory.ActionContest {
			l.addReason(e.Actor.User, e.Ref)
		}
	}
	return l.distinct()
}

// OfUse returns the hash of a use's user, if it has one.
func OfUse(tenant string, u memory.Use) []int64 {
	l := list{tenant: tenant}
	l.addUser(u.Actor.User)
	return l.hashes
}

// OfDamage returns the hash of a record that cannot be read. It might refer to anything, so every search has this hash.
func OfDamage(tenant string) []int64 {
	l := list{tenant: tenant}
	l.add(kindDamage)
	return l.hashes
}

// OfState returns the hashes of what a state record's value refers to. Its owner is left out.
func OfState(tenant string, s store.State) []int64 {
	if !bytes.Contains(s.Value, []byte(`"actor"`)) && !bytes.Contains(s.Value, []byte(`"other"`)) {
		return nil // most have neither, and need not be parsed
	}
	var value struct {
		Actor memory.Actor `json:"actor"`
		Marks []struct {
			Other string `json:"other"`
		} `json:"marks"`
	}
	_ = json.Unmarshal(s.Value, &value) // a value of another shape refers to nothing
	l := list{tenant: tenant}
	l.addUser(value.Actor.User)
	for _, mark := range value.Marks {
		l.addID(mark.Other)
	}
	return l.distinct()
}

// Sought returns the hashes to look up for a search.
func Sought(tenant string, m Query) []int64 {
	l := list{tenant: tenant, hashes: OfDamage(tenant)}
	for _, id := range m.IDs {
		l.addID(id)
	}
	for _, user := range m.Users {
		l.addUser(user)
	}
	for _, s := range m.Sessions {
		l.addSession(kindSession, s)
	}
	for _, s := range m.Summaries {
		l.addSession(kindSummary, s)
	}
	for _, q := range m.Quotes {
		l.addQuote(q)
	}
	return l.distinct()
}
