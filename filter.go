package loam

import (
	"cmp"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Filter says which memories a recall or list is about. It acts before any
// limit. Fields left unset allow anything, but only current memories pass unless
// it says otherwise, and expired ones never do.
type Filter struct {
	// Scope is read together with its ancestors. It is required unless the caller
	// is confined to one.
	Scope string
	// Subtree adds the scope's descendants.
	Subtree bool

	// Kinds allows any of these, and Tags requires all of these, in any letter case. "#ops" also finds the tag "ops".
	Kinds []memory.Kind
	Tags  []string
	// Metadata requires each of these keys to have exactly this value. It may have 32 keys and
	// 16 KiB, and no key may be empty or contain "=".
	Metadata map[string]string
	// Agent and User select by author.
	Agent, User string
	// Session selects what was written in one conversation.
	Session string
	// File selects the facts that are anchored to a path from the top of the repository, to anything inside it,
	// or to a folder that it is in.
	File string
	// After and Before bound a memory's At. After is inclusive, and Before is not.
	After, Before time.Time

	// All allows every status, and Statuses any of these.
	All      bool
	Statuses []memory.Status
	// AsOf asks what was true then, by what is known today: At is no later, and Until
	// is. Archived memories count, and retracted ones do not, unless Statuses names them.
	// Statuses goes by the status that a memory has today.
	AsOf time.Time
	// KnownAt asks what was current in the store then. With AsOf, it asks what the
	// store then held to have been true. Either way, memories come as they are today.
	KnownAt time.Time
}

// isPresent reports whether f is about what is current now.
func (f Filter) isPresent() bool {
	return !f.All && len(f.Statuses) == 0 && f.AsOf.IsZero() && f.KnownAt.IsZero()
}

// compile checks f, and returns it as the indexes take it.
func (f Filter) compile(now time.Time) (index.Filter, error) {
	tags, err := core.CleanTags(f.Tags)
	err = cmp.Or(err, core.CheckMetadataFilter(f.Metadata))
	for _, kind := range f.Kinds {
		err = cmp.Or(err, core.CheckOneOf("kind", kind, memory.Kinds()))
	}
	for _, status := range f.Statuses {
		err = cmp.Or(err, core.CheckOneOf("status", status, memory.Statuses()))
	}
	compiled := index.Filter{
		Now: now, Kinds: f.Kinds, Tags: tags, Metadata: index.Fingerprints(f.Metadata),
		Agent: strings.TrimSpace(f.Agent), User: strings.TrimSpace(f.User),
		File: strings.TrimSuffix(strings.TrimPrefix(f.File, "./"), "/"), Session: strings.TrimSpace(f.Session), After: f.After, Before: f.Before, AsOf: f.AsOf, KnownAt: f.KnownAt,
	}
	switch {
	case len(f.Statuses) > 0:
		compiled.Statuses = f.Statuses
	case !f.AsOf.IsZero():
		compiled.Statuses = []memory.Status{memory.Active, memory.Contested, memory.Superseded, memory.Archived}
	case !f.All:
		compiled.Statuses = []memory.Status{memory.Active, memory.Contested}
	}
	return compiled, err
}

// noVectors is the source for a search that compares no meanings.
var noVectors vector.Source

// search calls use with a snapshot, the indexes that f covers, and f as they take it.
// If a model is named, the indexes hold its vectors.
func search(c *core.Call, f Filter, source vector.Source, use func(store.Snapshot, []index.View, index.Filter) error) error {
	scope, err := c.ReadScope(f.Scope)
	if err != nil {
		return err
	}
	filter, err := f.compile(c.Now())
	if err != nil {
		return err
	}
	return c.Search(scope, f.Subtree, source, func(snap store.Snapshot, views []index.View) error {
		return use(snap, views, filter)
	})
}
