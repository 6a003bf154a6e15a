package mention

import (
	"iter"

	"github.com/loam-memory/loam/store"
)

// A Finder is a [store.Snapshot] that can find what refers to a memory, a user or a text, without reading the
// whole tenant. Without one, every erasure reads it all.
//
// It must return everything that was asked for. It may return more of the tenant's, so the caller checks each.
type Finder interface {
	// Mentioning yields the records that match the query, once each. Those of one shard
	// come in order of Seq. The snapshot may be read meanwhile.
	Mentioning(Query) iter.Seq2[*store.Record, error]

	// StatesMentioning returns, once each, the state records that one of the users owns, or whose value
	// is an audit entry by one of them, or a list of marks whose other fact has one of the ids.
	StatesMentioning(users, ids []string) ([]store.State, error)
}

// A Query says which records to find. A record need match only one item of one field.
type Query struct {
	// IDs finds the records that link to one of these, or have it as the Ref of an audit entry.
	IDs []string
	// Users finds the records that have one of these as their user, or as that of an audit entry
	// or a use. It also finds those that have one as their speaker, in any letter case.
	Users []string
	// Sessions finds all the records of these sessions, and Summaries only their summaries.
	Sessions, Summaries []Session
	// Quotes finds the records in which an audit entry's reason, or the Ref of a contest, contains a text.
	Quotes []Quote
}

// A Session is the records of one shard that have a session's name.
type Session struct {
	Shard store.Shard
	Name  string
}

// A Quote is a text to look for in audit entries.
type Quote struct {
	// Text is in lower case and Unicode's form NFC, with single spaces. What it is looked for in is taken likewise.
	Text string
	// By is the user whose entries count, unless ByAnyone is set.
	By       string
	ByAnyone bool
}
