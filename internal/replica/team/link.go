package team

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/store"
)

// A link is how far one local user has synced with one user of one server's store. It exists
// once the user has agreed to that. Its JSON is a stored format.
type link struct {
	Server    string       `json:"server"`
	LocalUser string       `json:"local_user"`
	Identity  SyncIdentity `json:"identity"`
	Agreed    time.Time    `json:"agreed"`
	// Listing is the server's digest of its shards, if they have all been received up to there.
	Listing string `json:"listing,omitempty"`
}

func (l *link) key() string {
	return digest(l.Server, l.LocalUser, l.Identity.Store, l.Identity.Tenant, l.Identity.User)
}

// A progress is how far one shard of a link has been exchanged. Its JSON is a stored format.
type progress struct {
	SyncShard
	Link string `json:"link"`
	// Sent is a cursor of the local shard, and Received one of the server's.
	Sent     string `json:"sent,omitempty"`
	Received string `json:"received,omitempty"`
	// Pushed is the end of the server's shard after a push, until Received has passed it.
	// If the server no longer knows it, then what was pushed is lost.
	Pushed string `json:"pushed,omitempty"`
	// Terms is a digest of what decides which changes go. When it differs, all are offered again.
	Terms string `json:"terms,omitempty"`
}

// A chatConsent lets the captured chat of a scope go to a server. Its JSON is a stored format.
type chatConsent struct {
	// Dir is the repository in which capture is on for the team. It is asked again at each sync.
	Dir string `json:"dir"`
	// Since keeps back what was captured earlier.
	Since time.Time `json:"since,omitzero"`
}

func (p *Peer) address() string { return strings.TrimRight(p.Server, "/") }

// latestLink returns the link to the server that was agreed to last, or nil. It makes no request.
func (p *Peer) latestLink(c *core.Call) (latest *link, _ error) {
	links, err := loadAll[link](c, state.SyncLink)
	for _, l := range links {
		if l.Server == p.address() && l.LocalUser == c.User && (latest == nil || l.Agreed.After(latest.Agreed)) {
			latest = &l
		}
	}
	return latest, err
}

func loadProgress(c *core.Call, l *link) (map[SyncShard]progress, error) {
	all, err := loadAll[progress](c, state.SyncCursor)
	key := l.key()
	found := map[SyncShard]progress{}
	for _, shard := range all {
		if shard.Link == key {
			found[shard.SyncShard] = shard
		}
	}
	return found, err
}

// chatConsents returns what has been noted of capture, by scope.
func (p *Peer) chatConsents(c *core.Call) (map[string]chatConsent, error) {
	consents := map[string]chatConsent{}
	return consents, c.View(func(snap store.Snapshot) error {
		_, err := state.SyncChat.Load(snap, digest(p.address(), c.User), &consents)
		return err
	})
}

// NoteCapture records whether the repository in dir has capture on for the team. If it has, then
// the chat that is captured in its scope from now on goes to the server.
func (p *Peer) NoteCapture(c *core.Call, scope, dir string, isOn bool) error {
	consents, err := p.chatConsents(c)
	if _, wasOn := consents[scope]; err != nil || wasOn == isOn {
		return err
	}
	delete(consents, scope)
	if isOn {
		consents[scope] = chatConsent{Dir: dir, Since: c.Now()}
	}
	return save(c, state.SyncChat, digest(p.address(), c.User), consents)
}

// A refusal is a change that a server did not take. Its JSON is a stored format.
type refusal struct {
	Link string `json:"link"`
	// Unreported is kept only until the user has been told.
	Unreported *replica.Refusal `json:"unreported,omitempty"`
}

// noteRefusals records those of some refusals that are new.
func noteRefusals(c *core.Call, l *link, refused []replica.Refusal) error {
	return c.Write(func(tx *core.Tx) error {
		noted := map[string]bool{}
		for _, r := range refused {
			record, err := state.SyncRefusal.Get(tx.Snap, digest(l.key(), r))
			if err != nil {
				return err
			}
			if record.Value == nil && !noted[record.Key] {
				noted[record.Key] = true
				record.Value, _ = json.Marshal(refusal{Link: l.key(), Unreported: &r}) // it holds only strings
				tx.PutState(record)
			}
		}
		return nil
	})
}

// unreportedRefusals returns the refusals that the user has not been told of. With tell, they count as told from now on.
func unreportedRefusals(c *core.Call, l *link, tell bool) (refused []replica.Refusal, _ error) {
	key := l.key()
	err := c.Write(func(tx *core.Tx) error {
		refused = nil
		records, err := state.SyncRefusal.All(tx.Snap)
		for _, record := range records {
			var r refusal
			if json.Unmarshal(record.Value, &r) != nil || r.Link != key || r.Unreported == nil {
				continue
			}
			refused = append(refused, *r.Unreported)
			if tell {
				record.Value, _ = json.Marshal(refusal{Link: key}) // it holds only a string
				tx.PutState(record)
			}
		}
		return err
	})
	return refused, err
}

// loadAll decodes every record of a kind. A damaged one is left out, which only has work done again.
func loadAll[T any](c *core.Call, kind state.Kind) (values []T, _ error) {
	err := c.View(func(snap store.Snapshot) error {
		records, err := kind.All(snap)
		for _, record := range records {
			var value T
			if json.Unmarshal(record.Value, &value) == nil {
				values = append(values, value)
			}
		}
		return err
	})
	return values, err
}

// save writes a record, unless it is so already.
func save(c *core.Call, kind state.Kind, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Write(func(tx *core.Tx) error {
		record, err := kind.Get(tx.Snap, key)
		if err == nil && string(record.Value) != string(encoded) {
			record.Value = encoded
			tx.PutState(record)
		}
		return err
	})
}
