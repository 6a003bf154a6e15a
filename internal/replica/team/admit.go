package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// clockSlack is how far ahead of the server's clock a client's may be.
const clockSlack = 24 * time.Hour

// errIDTaken says no more than that a new memory cannot have its id.
var errIDTaken = errors.New("the server cannot use this id")

// An admission decides what a server takes of one request's copies. It trusts nothing in them.
type admission struct {
	*core.Call
	// stored has the shard and author of each stored memory that the request names, readable or not.
	stored map[string]placement
	// offered has those of the request's new memories that will be taken.
	offered map[string]placement
	refused []replica.Refusal
}

type placement struct {
	store.Shard
	author string
}

func placementOf(m *memory.Memory) placement {
	return placement{Shard: store.Shard{Scope: m.Scope, Owner: m.Owner()}, author: m.User}
}

func newAdmission(c *core.Call, copies []replica.Copy) (*admission, error) {
	a := &admission{Call: c, stored: map[string]placement{}, offered: map[string]placement{}}
	err := replica.VisitNamed(c, copies, func(r *store.Record) { a.stored[r.ID] = placementOf(&r.Memory) })
	return a, err
}

// visible returns where a stored memory is, if the caller may read it.
func (a *admission) visible(id string) (placement, bool) {
	place, exists := a.stored[id]
	return place, exists && a.MayRead(place.Shard)
}

func (a *admission) refuse(id string, why error) {
	a.refused = append(a.refused, replica.Refusal{ID: id, Reason: why.Error()})
}

// screen returns the copies that are worth merging. A memory that the caller cannot read is treated as absent,
// and is never shown to the merge, whose answers would tell of it.
func (a *admission) screen(copies []replica.Copy) (kept []replica.Copy) {
	for _, incoming := range copies {
		_, isVisible := a.visible(incoming.ID)
		if isVisible {
			kept = append(kept, incoming)
			continue
		}
		if incoming.Erased { // there is nothing to erase, and a tombstone would let anyone block an id
			continue
		}
		err := a.checkNew(&incoming.Memory)
		if _, taken := a.stored[incoming.ID]; taken && err == nil {
			err = errIDTaken
		}
		if _, repeated := a.offered[incoming.ID]; repeated && err == nil {
			err = errors.New("it is in the request twice")
		}
		if err != nil {
			a.refuse(incoming.ID, err)
			continue
		}
		a.offered[incoming.ID] = placementOf(&incoming.Memory)
		kept = append(kept, incoming)
	}
	return kept
}

// checkNew returns an error unless the caller could have written m.
func (a *admission) checkNew(m *memory.Memory) error {
	switch {
	case !a.isOwn(m.User):
		return fmt.Errorf("it is in the name of %.80q, and this key is for %q", m.User, a.User)
	case m.Kind == memory.Working:
		return errors.New("working memories do not travel")
	case m.Private && m.User == "":
		return errors.New("it is private, and has no user")
	case a.PrivateOnly && !m.Private:
		return errors.New("it is shared, and this key may write only private memories")
	}
	_, err := a.Prepare(*m)
	return cmp.Or(err, a.checkTime(m.RecordedAt), a.checkTime(m.RetiredAt))
}

// isOwn reports whether the caller may vouch for what is in a user's name. What names nobody becomes the caller's.
func (a *admission) isOwn(user string) bool { return user == a.User || user == "" }

// signed returns an actor as the ordinary routes would record it: the key decides the user and the agent.
func (a *admission) signed(actor memory.Actor) memory.Actor {
	return memory.Actor{User: a.User, Agent: a.Agent, Session: actor.Session}
}

func (a *admission) checkTime(t time.Time) error {
	if t.After(a.Now().Add(clockSlack)) {
		return fmt.Errorf("it is dated %s, over a day ahead of the server's clock", t.Format(time.DateOnly))
	}
	return nil
}

// admit is the [replica.Rules] of a push. It returns the stored copy, or a new one, with the entries and uses that pass.
func (a *admission) admit(incoming replica.Copy, stored *replica.Copy) (replica.Copy, error) {
	switch {
	case stored != nil && !a.MayRead(placementOf(&stored.Memory).Shard): // it was written after the screening
		return incoming, errIDTaken
	case incoming.Erased && stored != nil && a.MayErase(placementOf(&stored.Memory).Shard):
		return incoming, nil
	case incoming.Erased:
		return incoming, erasure.ErrNotYours
	case stored == nil:
		return a.admitNew(incoming)
	}
	return a.admitChanges(incoming, *stored), nil
}

func (a *admission) admitNew(incoming replica.Copy) (replica.Copy, error) {
	if err := a.checkNew(&incoming.Memory); err != nil {
		return incoming, err
	}
	admitted := replica.Copy{Memory: incoming.Memory}
	admitted.User = a.User
	admitted.Agent = a.Agent
	admitted.Links = nil
	admitted.Audit = a.newEntries(incoming, admitted, true)
	admitted.Links = a.newLinks(incoming, admitted)
	admitted.Uses = a.newUses(incoming, nil)
	return admitted, nil
}

func (a *admission) admitChanges(incoming, stored replica.Copy) replica.Copy {
	admitted := stored
	// The merge refuses a copy in which one of these differs.
	admitted.Text = incoming.Text
	admitted.Scope = incoming.Scope
	admitted.Kind = incoming.Kind
	admitted.Key = incoming.Key
	admitted.Private = incoming.Private

	admitted.Uses = slices.Concat(stored.Uses, a.newUses(incoming, stored.Uses))
	entries := a.newEntries(incoming, stored, false)
	if len(entries) == 0 {
		return admitted
	}
	admitted.Audit = slices.Concat(stored.Audit, entries)
	slices.SortStableFunc(admitted.Audit, func(x, y memory.AuditEntry) int { return x.Time.Compare(y.Time) })
	admitted.Links = slices.Concat(stored.Links, a.newLinks(incoming, stored))
	takeSettings(&admitted, incoming, entries)
	return admitted
}

// newUses returns the uses of a copy that the server lacks, and that are the caller's.
func (a *admission) newUses(incoming replica.Copy, held []memory.Use) (uses []memory.Use) {
	latest := make(map[string]time.Time, len(held))
	moments := make(map[useMoment]bool, len(held))
	for _, use := range held {
		latest[use.Occasion()] = use.Time
		moments[momentOfUse(use)] = true
	}
	for _, use := range withoutBlanked(incoming.Uses, held) {
		// A restored server may have the name that the caller's copy has lost. The use is not the caller's.
		if use.Actor.User == "" && moments[momentOfUse(use)] {
			continue
		}
		heldAt, isHeld := latest[use.Occasion()]
		if isHeld && (!use.Time.After(heldAt) || !a.isOwn(use.Actor.User)) {
			continue
		}
		err := a.checkTime(use.Time)
		if !a.isOwn(use.Actor.User) {
			err = fmt.Errorf("it is in the name of %.80q", use.Actor.User)
		}
		if err != nil {
			a.refuse(incoming.ID, fmt.Errorf("a use: %w", err))
			continue
		}
		use.Actor = a.signed(use.Actor)
		uses = append(uses, use)
	}
	return uses
}
