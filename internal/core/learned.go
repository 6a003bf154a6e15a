package core

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// This file has what the kernel knows of learned facts. Package learn makes them.

// LearnedTag is the tag of a fact that was learned from what its user said.
const LearnedTag = rank.LearnedTag

// Evidence returns the ids of the episodes that a fact was learned from, or nil if it was not learned.
// A later version keeps the tag, but is the work of whoever revised it.
func Evidence(r *store.Record) []string {
	wasRevised := len(r.Audit) > 0 && r.Audit[0].Action != memory.ActionRemember
	if wasRevised {
		return nil
	}
	return LearnedFrom(&r.Memory)
}

// LearnedFrom is [Evidence] for a caller that has no audit entries. So it cannot tell a learned fact
// from a fork of one, for which it returns the id of the original.
func LearnedFrom(m *memory.Memory) (ids []string) {
	if m.Kind != memory.Fact || !m.Private || !slices.Contains(m.Tags, LearnedTag) {
		return nil
	}
	for _, l := range m.Links {
		if l.Type == memory.DerivedFrom {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// HasMaskedSecret reports whether a secret was taken out of a text before it was stored.
func HasMaskedSecret(text string) bool { return redact.IsMasked(text) }

// A Lesson is some episodes of one user that wait to be learned from. Its JSON is a stored format.
type Lesson struct {
	Episodes []string  `json:"episodes"`
	Queued   time.Time `json:"queued"`
}

// QueueLessons has the learning job read those of some new memories that are what a user said.
func (tx *Tx) QueueLessons(memories ...*memory.Memory) {
	const perRecord = 100
	byUser := map[string][]string{}
	for _, m := range memories {
		if m.Kind == memory.Episode && m.User != "" && isSaidByUser(m) {
			byUser[m.User] = append(byUser[m.User], m.ID)
		}
	}
	for user, ids := range byUser {
		for some := range slices.Chunk(ids, perRecord) {
			s := state.Lesson.New(memory.NewID())
			s.Owner = memory.Owner{User: user}
			s.Value, _ = json.Marshal(Lesson{Episodes: some, Queued: tx.Time}) // it holds only strings and a clock's time
			tx.PutState(s)
		}
	}
}

func isSaidByUser(m *memory.Memory) bool {
	if IsFrame(m) {
		return m.Metadata["chat_role"] == "user"
	}
	return strings.EqualFold(m.Speaker, "user") || strings.EqualFold(m.Speaker, m.User)
}

// evidenceWithdrawn is the Change of the audit entry that [Editor.Unlearn] leaves.
const evidenceWithdrawn = "its evidence was taken back"

// Unlearn retracts the learned facts that rest on no evidence but episodes which this transaction has retracted.
func (ed *Editor) Unlearn(episodes ...string) error {
	first := ed.Held(episodes[0])
	var learned []*store.Record
	for r, err := range ed.Snap.Changes(first.Shard(), first.Seq) {
		if err != nil {
			return err
		}
		if slices.ContainsFunc(Evidence(r), func(id string) bool { return slices.Contains(episodes, id) }) {
			learned = append(learned, r)
		}
	}
	learned, _ = ed.Hold(learned, nil)
	for _, fact := range learned {
		evidence, err := ed.Hold(ed.Snap.ByID(Evidence(fact)...))
		if err != nil {
			return err
		}
		stands := slices.ContainsFunc(evidence, func(r *store.Record) bool { return r.Status != memory.Retracted })
		if !stands && fact.Status.Current() {
			ed.Retire(fact, memory.Retracted, memory.AuditEntry{Action: memory.ActionRetract, Change: evidenceWithdrawn})
			ed.retracted = append(ed.retracted, fact)
		}
	}
	return nil
}

// IsRejected reports whether someone has said that a memory was never true. One that only lost its
// evidence may be stored again.
func IsRejected(r *store.Record) bool {
	for _, e := range slices.Backward(r.Audit) {
		if e.Action == memory.ActionRetract {
			return r.Status == memory.Retracted && IsRejection(e)
		}
	}
	return r.Status == memory.Retracted
}

// IsRejection reports whether the entry of a retraction says that the memory was never true.
func IsRejection(e memory.AuditEntry) bool { return e.Change != evidenceWithdrawn }

// KeptPrivate is the Change of the audit entry by which a fact's owner declines to share it.
const KeptPrivate = "not shared"

// Declined reports whether a fact's owner has declined to share it.
func Declined(r *store.Record) bool {
	return slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool { return e.Change == KeptPrivate })
}
