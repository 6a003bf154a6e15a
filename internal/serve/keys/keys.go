// Package keys keeps a server's API keys in its store, where every node sees a new
// or revoked one at once.
package keys

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// System is the tenant of a server's own records. No caller can name it, since the
// engine refuses a tenant with a control character.
const System = "\x01system"

const prefix = "loam_"

// A Key is what a token allows.
type Key struct {
	ID     string      `json:"id"`
	Tenant string      `json:"tenant"`
	User   string      `json:"user,omitempty"`
	Agent  string      `json:"agent"`
	Scope  string      `json:"scope,omitempty"`
	Role   memory.Role `json:"role"`
	// Service lets each request name its user.
	Service   bool      `json:"service,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// Validate returns an error if the key lacks a name that it needs, or has one that no caller may have.
func (k Key) Validate() error {
	hasControl := strings.ContainsFunc(k.Tenant+k.User+k.Agent+k.Scope, unicode.IsControl)
	longestName := max(len(k.Tenant), len(k.User), len(k.Agent), len(k.Scope))
	switch {
	case k.Tenant == "" || k.Agent == "" || k.Role == "":
		return memory.Errorf(memory.ErrInvalid, "a key needs a tenant, an agent and a role")
	case k.Service && k.User != "":
		return memory.Errorf(memory.ErrInvalid, "a service key names its user with each request, so it cannot have one")
	case strings.Count(policy.NormalizeScope(k.Scope), "/") >= memory.MaxScopeSegments:
		return memory.Errorf(memory.ErrTooLarge, "the scope is over the limit of %d segments", memory.MaxScopeSegments)
	case hasControl || longestName > memory.MaxNameBytes:
		return memory.Errorf(memory.ErrInvalid,
			"a key's names must be at most %d bytes, with no control characters", memory.MaxNameBytes)
	}
	return nil
}

// IsKey reports whether a bearer token has the form of an API key.
func IsKey(token string) bool { return strings.HasPrefix(token, prefix) }

// A record is a key with the hash of its token. The token is 130 random bits, so a
// slow hash would add nothing.
type record struct {
	Key
	Hash []byte `json:"hash"`
}

// A Ring is the keys of one store.
type Ring struct{ store store.Store }

// New returns the ring of s.
func New(s store.Store) *Ring { return &Ring{s} }

// Open returns the ring of the store at url. It must be closed.
func Open(ctx context.Context, url string) (*Ring, error) {
	s, err := store.Open(ctx, url)
	return &Ring{s}, err
}

// Close closes the ring's store.
func (r *Ring) Close() error { return r.store.Close() }

// Create stores a new key like k, and returns it with its token, which is not kept.
func (r *Ring) Create(ctx context.Context, k Key) (_ Key, token string, _ error) {
	if err := k.Validate(); err != nil {
		return k, "", err
	}
	k.ID = memory.NewID()
	k.Scope = policy.NormalizeScope(k.Scope)
	k.CreatedAt = time.Now().UTC().Truncate(time.Second)
	token = prefix + k.ID + "_" + rand.Text()
	hash := sha256.Sum256([]byte(token))
	return k, token, r.update(ctx, func(snap store.Snapshot) ([]store.State, error) {
		states := []store.State{record{k, hash[:]}.state(0)}
		locked, err := state.Locked.All(snap)
		if len(locked) == 0 {
			states = append(states, store.State{Kind: state.Locked.Name(), Key: "since", Value: json.RawMessage("true")})
		}
		return states, err
	})
}

// Revoke ends a key, and returns it. Revoking it again changes nothing.
func (r *Ring) Revoke(ctx context.Context, id string) (k Key, err error) {
	err = r.update(ctx, func(snap store.Snapshot) ([]store.State, error) {
		rec, version, err := find(snap, id)
		if err == nil && version == 0 {
			err = memory.Errorf(memory.ErrNotFound, "no key has that id; 'loam keys list' shows them")
		}
		if rec.RevokedAt.IsZero() {
			rec.RevokedAt = time.Now().UTC().Truncate(time.Second)
		}
		k = rec.Key
		return []store.State{rec.state(version)}, err
	})
	return k, err
}

// List returns every key, oldest first.
func (r *Ring) List(ctx context.Context) ([]Key, error) {
	all := []Key{}
	err := r.store.View(ctx, System, func(snap store.Snapshot) error {
		states, err := state.APIKey.All(snap)
		for _, s := range states {
			var k Key
			err = errors.Join(err, json.Unmarshal(s.Value, &k))
			all = append(all, k)
		}
		return err
	})
	slices.SortStableFunc(all, func(a, b Key) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, err
}

// Locked reports whether a key has ever existed.
func (r *Ring) Locked(ctx context.Context) (locked bool, err error) {
	err = r.store.View(ctx, System, func(snap store.Snapshot) error {
		states, err := state.Locked.All(snap)
		locked = len(states) > 0
		return err
	})
	return locked, err
}

// Check returns the key of a token. It does not say whether a bad one is unknown or revoked.
func (r *Ring) Check(ctx context.Context, token string) (Key, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, prefix), "_")
	var rec record
	err := r.store.View(ctx, System, func(snap store.Snapshot) (err error) {
		rec, _, err = find(snap, id)
		return err
	})
	hash := sha256.Sum256([]byte(token))
	if err == nil && (subtle.ConstantTimeCompare(hash[:], rec.Hash) != 1 || !rec.RevokedAt.IsZero()) {
		return Key{}, memory.Errorf(memory.ErrIdentityRequired, "the API key is unknown or revoked")
	}
	return rec.Key, err
}

// find returns a key's record and its version, which is 0 if there is none.
func find(snap store.Snapshot, id string) (rec record, version int64, _ error) {
	if !memory.ValidID(id) {
		return rec, 0, nil
	}
	states, err := snap.States(state.APIKey.Name(), id)
	if err != nil || len(states) == 0 {
		return rec, 0, err
	}
	err = json.Unmarshal(states[0].Value, &rec)
	return rec, states[0].Version, err
}

func (rec record) state(version int64) store.State {
	value, _ := json.Marshal(rec) // strings, bytes and times of today cannot fail
	return store.State{Kind: state.APIKey.Name(), Key: rec.ID, Value: value, Version: version}
}

// update commits the state records that plan returns, and plans again if another writer got there first.
func (r *Ring) update(ctx context.Context, plan func(store.Snapshot) ([]store.State, error)) error {
	for {
		var b store.Batch
		err := r.store.View(ctx, System, func(snap store.Snapshot) (err error) {
			b.States, err = plan(snap)
			return err
		})
		if err == nil {
			err = r.store.Commit(ctx, System, &b)
		}
		if !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}
