package team

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An entryMoment tells entries apart at the boundary. Their other fields may have been concealed or masked on one side.
type entryMoment struct {
	micros int64
	action memory.Action
}

func momentOf(e memory.AuditEntry) entryMoment { return entryMoment{e.Time.UnixMicro(), e.Action} }

// entriesBeyond returns the entries of one trail that another lacks.
func entriesBeyond(trail, held []memory.AuditEntry) []memory.AuditEntry {
	isHeld := make(map[entryMoment]bool, len(held))
	for _, e := range held {
		isHeld[momentOf(e)] = true
	}
	return slices.DeleteFunc(slices.Clone(trail), func(e memory.AuditEntry) bool { return isHeld[momentOf(e)] })
}

// newEntries returns the entries of a copy that the server lacks, and that the caller could have made.
func (a *admission) newEntries(incoming, stored replica.Copy, isNew bool) (entries []memory.AuditEntry) {
	wasArchived := slices.ContainsFunc(incoming.Audit, func(e memory.AuditEntry) bool { return e.Action == memory.ActionArchive })
	for _, e := range entriesBeyond(incoming.Audit, stored.Audit) {
		if !isNew && (e.Action == memory.ActionRemember || e.Action == memory.ActionImport) {
			continue // the same row was imported in two places
		}
		err := a.checkEntry(e, &stored.Memory)
		if err == nil && !isNew {
			err = checkPlace(e, stored, wasArchived)
		}
		if err != nil {
			a.refuse(incoming.ID, fmt.Errorf("the %.20s of %s: %w", e.Action, e.Time.Format(time.RFC3339), err))
			continue
		}
		e.Actor = a.signed(e.Actor)
		entries = append(entries, e)
	}
	return entries
}

// checkPlace refuses the entries that would set a stored memory's status outright. The merge believes
// the status in the first entry, and in one that names a successor.
func checkPlace(e memory.AuditEntry, stored replica.Copy, wasArchived bool) error {
	namesSuccessor := e.Ref != "" && (e.Action == memory.ActionSupersede || e.Action == memory.ActionMerge) || core.IsEnding(e)
	endsIt := e.Status == memory.Superseded || e.Status == memory.Archived && wasArchived
	switch {
	case len(stored.Audit) > 0 && !e.Time.After(stored.Audit[0].Time):
		return errors.New("it is dated no later than the memory itself")
	case namesSuccessor && !endsIt:
		return fmt.Errorf("a memory that is replaced cannot become %.20q", e.Status)
	case e.Change == core.WonCrossing:
		return errors.New("only the server settles which of two facts replaces the other")
	}
	return nil
}

func (a *admission) checkEntry(e memory.AuditEntry, m *memory.Memory) error {
	if !a.isOwn(e.Actor.User) {
		return fmt.Errorf("it is in the name of %.80q", e.Actor.User)
	}
	if err := a.checkTime(e.Time); err != nil {
		return err
	}
	if err := a.CheckChange(&store.Record{Memory: *m}); err != nil {
		return err
	}
	if _, err := a.Masker().Entry(e); err != nil {
		return err
	}
	switch e.Action {
	case memory.ActionRemember, memory.ActionImport, memory.ActionSet, memory.ActionRestore, memory.ActionArchive:
		return nil
	case memory.ActionPromote:
		if a.Role != memory.Admin {
			return errors.New("that takes the role admin")
		}
		return nil
	case memory.ActionRetract:
		if m.Kind == memory.Episode && !m.Private { // a user may take back a turn of their own conversation
			return errEpisode
		}
		return nil
	case memory.ActionConfirm, memory.ActionContest, memory.ActionResolve, memory.ActionDismiss, memory.ActionFork:
		if m.Kind == memory.Episode {
			return errEpisode
		}
		return nil
	case memory.ActionSupersede, memory.ActionMerge:
		if m.Kind == memory.Episode {
			return errEpisode
		}
		return a.checkSuccessor(m, e.Ref)
	default:
		return errors.New("no such change can be made to a memory")
	}
}

var (
	errEpisode   = errors.New("an episode is never revised")
	errSuccessor = errors.New("another user's shared fact can be replaced only by a shared one that the server has")
)

// checkSuccessor keeps a caller from ending another user's shared fact with one that the team cannot read.
// An entry with no successor is the first of a memory that replaced others.
func (a *admission) checkSuccessor(m *memory.Memory, successor string) error {
	if m.Private || m.User == a.User {
		return nil
	}
	place, known := a.visible(successor)
	if !known {
		place, known = a.offered[successor]
	}
	if !known || place.Owner != (memory.Owner{}) {
		return errSuccessor
	}
	return nil
}

// newLinks returns the links of a copy that the server lacks, and that the caller could have made.
func (a *admission) newLinks(incoming, stored replica.Copy) (links []memory.Link) {
	for _, link := range incoming.Links {
		target, exists := a.stored[link.To]
		if slices.Contains(stored.Links, link) || exists && !a.MayRead(target.Shard) {
			continue
		}
		if exists && link.Type == memory.Supersedes && !a.mayReplace(target, stored.Private) {
			continue // the entry on the other side is refused, and that is reported
		}
		links = append(links, link)
	}
	return links
}

func (a *admission) mayReplace(old placement, byPrivate bool) bool {
	isShared := old.Owner == memory.Owner{}
	if isShared && (a.PrivateOnly || byPrivate && old.author != a.User) {
		return false
	}
	return a.MayWrite(old.Scope)
}

// takeSettings gives a copy the anchors of the incoming one, if a new entry says that they changed.
// An entry's description gives every other setting's new value, so the merge takes those from there.
func takeSettings(admitted *replica.Copy, incoming replica.Copy, entries []memory.AuditEntry) {
	for _, e := range entries {
		if e.Action == memory.ActionSet && strings.HasSuffix(e.Change, "anchored afresh") {
			admitted.Anchors = incoming.Anchors
		}
	}
}
