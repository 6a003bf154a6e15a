package folder

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A fact's public form is all that a folder may hold of it. What the store has and what a file says
// are both put in that form before they are compared.

// belongs reports whether a memory is one that the folder of a scope holds.
func belongs(m *memory.Memory, scope string) bool {
	return m.Kind == memory.Fact && !m.Private && policy.ScopeContains(scope, m.Scope)
}

// findOutsiders returns the stored memories that do not belong in the folder, among some copies and what they refer to.
func findOutsiders(c *core.Call, scope string, copies []replica.Copy) (map[string]bool, error) {
	outsiders := map[string]bool{}
	err := replica.VisitNamed(c, copies, func(r *store.Record) {
		if !belongs(&r.Memory, scope) {
			outsiders[r.ID] = true
		}
	})
	return outsiders, err
}

// publicForm returns a fact without its uses, its sessions, its secrets, or any trace of the outsiders.
// It masks secrets even for a store that keeps them.
func publicForm(fact replica.Copy, outsiders map[string]bool) replica.Copy {
	public := replica.Copy{Memory: memory.Memory{
		ID: fact.ID, Scope: fact.Scope, Kind: fact.Kind, Key: masked(fact.Key),
		Status: fact.Status, Importance: fact.Importance, Pinned: fact.Pinned, Anchors: fact.Anchors,
		At: fact.At, Until: fact.Until, RecordedAt: fact.RecordedAt, RetiredAt: fact.RetiredAt, ExpiresAt: fact.ExpiresAt,
		Agent: fact.Agent, User: core.ClaimedUser(fact.User), Speaker: masked(fact.Speaker),
		Ref: publicNote(fact.Ref, fact.Session), Metadata: publicMetadata(fact.Metadata, fact.Session),
	}}
	public.Text, _ = redact.Value(fact.Key, fact.Text)
	if outsiders[fact.Ref] {
		public.Ref = ""
	}
	for _, tag := range fact.Tags {
		public.Tags = append(public.Tags, masked(tag))
	}

	madeFromOutsider := false
	for _, link := range fact.Links {
		if !outsiders[link.To] {
			public.Links = append(public.Links, link)
		} else if link.Type != memory.ContestedBy {
			madeFromOutsider = true
		}
	}
	slices.SortFunc(public.Links, func(a, b memory.Link) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.To, b.To)) })

	for i, entry := range fact.Audit {
		if i == 0 && madeFromOutsider {
			entry.Reason = ""
		}
		if entry, kept := publicEntry(entry, outsiders); kept {
			public.Audit = append(public.Audit, entry)
		}
	}
	return public
}

// publicEntry returns an audit entry's public form, or false if it has none.
func publicEntry(entry memory.AuditEntry, outsiders map[string]bool) (memory.AuditEntry, bool) {
	if outsiders[entry.Ref] || entry.Ref == core.UnreadableEvidence {
		switch entry.Action {
		case memory.ActionFork, memory.ActionDismiss: // it changed nothing about this fact
			return entry, false
		case memory.ActionContest:
			entry.Ref = core.UnreadableEvidence
		default:
			entry.Ref = ""
		}
		entry.Reason = ""
	}
	entry.ID = ""
	entry.Ref = publicNote(entry.Ref, entry.Actor.Session)
	entry.Reason = publicNote(entry.Reason, entry.Actor.Session)
	entry.Actor = memory.Actor{User: core.ClaimedUser(entry.Actor.User), Agent: entry.Actor.Agent}
	return entry, true
}

const (
	// hiddenSession stands in for a session's id inside other text.
	hiddenSession = "[session]"
	// minSessionBytes is the length below which a session's name could be part of a text by chance.
	minSessionBytes = 6
)

// publicNote returns a ref, a reason or a value with no secret, and without the session in which it was written.
func publicNote(note, session string) string {
	if len(session) >= minSessionBytes || session != "" && note == session {
		note = strings.ReplaceAll(note, session, hiddenSession)
	}
	return masked(note)
}

// sessionFields are the names under which metadata holds a session's id.
var sessionFields = []string{"session", "session_id", "sessionid", "conversation_id"}

func publicMetadata(metadata map[string]string, session string) map[string]string {
	var public map[string]string
	for name, value := range metadata {
		if slices.Contains(sessionFields, strings.ToLower(name)) {
			continue
		}
		if public == nil {
			public = map[string]string{}
		}
		public[name], _ = redact.Value(name, publicNote(value, session))
	}
	return public
}

func masked(text string) string {
	if text == "" {
		return ""
	}
	text, _ = redact.Text(text)
	return text
}

// occasionPrefix starts the session of a stored use that came from a folder. The rest is the folder's occasion.
const occasionPrefix = "folder:"

// publicUse returns a use as a folder holds it. The occasion must not depend on the fact, since
// the merge moves a duplicate's uses to the fact that stays.
func publicUse(stored memory.Use) use {
	public := use{User: core.ClaimedUser(stored.Actor.User), Agent: stored.Actor.Agent, Day: stored.Time.UTC().Format(time.DateOnly)}
	session := stored.Actor.Session
	if occasion, cameFromFolder := strings.CutPrefix(session, occasionPrefix); cameFromFolder && occasionForm.MatchString(occasion) {
		public.Occasion = occasion
	} else if session != "" {
		public.Occasion = shortHash([]byte("loam occasion\n" + session))
	}
	return public
}

// A useSet has the users who used a fact, by agent and occasion.
type useSet map[[2]string][]string

func (u use) key() [2]string { return [2]string{u.Agent, cmp.Or(u.Occasion, u.Day)} }

// add adds a use, and reports whether it is new. A use whose user has been erased matches that of any user.
func (s useSet) add(u use) bool {
	users := s[u.key()]
	if len(users) > 0 && (u.User == "" || slices.Contains(users, u.User) || slices.Contains(users, "")) {
		return false
	}
	s[u.key()] = append(users, u.User)
	return true
}
