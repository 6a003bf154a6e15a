// Package state is the registry of state records: the small records that a store keeps beside
// the memories. Every kind is declared here, with its key, its value and whether it is exported.
//
// The names and the values' JSON are stored formats.
package state

import (
	"encoding/json"
	"fmt"

	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/store"
)

// Exported records are part of a tenant's memory, and go wherever it is exported to.
var (
	// Conversation is a conversation's cursors and health, by a hash of its user and session.
	Conversation = exported("memory.state")
	// Effect is the receipt of a write whose request id holds for good, by a hash of that id.
	Effect = exported("memory.effect")
	// Tombstone is the audit entry of an erasure, by the erased memory's id.
	Tombstone = exported("memory.erased")
	// Promotion is what became of a fact that was proposed for the docs, by the fact's id.
	Promotion = exported("memory.promotion")
	// LintBranch is what the last pass of lint left on a branch, by the branch's name.
	LintBranch = exported("memory.lint")
	// Page is the ids of the facts that an imported page last gave, by hashes of their shard and of the file's identity.
	Page = exported("memory.page")
)

// Local records describe one store, and are left out of exports.
var (
	// Receipt is the outcome of a write with a request id, by a hash of that id. It lasts a day.
	Receipt = local("memory.request")
	// AdminAction is the audit entry of an export or erasure that reached other users, by a random id.
	AdminAction = local("memory.deed")
	// PendingScrub says that erased text may still be in the store's files. Its key is random, and its value says what to sweep.
	PendingScrub = local("memory.scrub")
	// DamagedMemory is a damaged memory that a repair has set aside, by a random id. It is the
	// only kind that holds a memory's text, so every erasure looks through these too.
	DamagedMemory = local("memory.damaged")
	// DamagedState is a damaged state record that a repair has set aside, by a random id.
	DamagedState = local("memory.damaged-state")
	// ModelSpace is how an embedding model's cosines are spread, by the model's id.
	ModelSpace = local("memory.model")
	// ModelName is the id of the model that a name stood for, by a hash of the name.
	ModelName = local("memory.model.name")
	// EmbeddingLease says which memories are being embedded, by a hash of the model and shard.
	EmbeddingLease = local("memory.embedding")
	// Marks is the guesses that other facts replace or repeat a fact, by its id. A language
	// model's reason may quote either fact, so every erasure sweeps these.
	Marks = local("memory.marks")
	// ShownMarks notes that a fact has marks for a review to show, by its id. A review reads all of these, and few Marks.
	ShownMarks = local("memory.marks.shown")
	// MarkFence is one empty record, which orders that sweep and the writing of marks.
	MarkFence = local("memory.marks.fence")
	// MarkCursor is how far a shard's facts have been compared with earlier ones, by a hash of the shard.
	MarkCursor = local("memory.marks.cursor")
	// SyncLink is a user's agreement to sync with a server, by a hash of both sides' identities.
	SyncLink = local("sync.server")
	// SyncCursor is how far a shard has been exchanged with a server, by a hash of the link and the shard.
	SyncCursor = local("sync.server.cursor")
	// SyncChat is the scopes whose captured chat goes to a server, by a hash of its address and the user.
	SyncChat = local("sync.server.chat")
	// SyncRefusal is a change that a server refused, by a hash of the link, the id and the reason.
	SyncRefusal = local("sync.server.refusal")
	// SyncLease says which process is syncing in the background, by a hash of the server's address and the user.
	SyncLease = local("sync.server.lease")
	// VerdictLease says which process is asking a language model about marks.
	VerdictLease = local("memory.marks.lease")
	// HeldLinks is the links to a memory that a merge has held back, by that memory's id.
	HeldLinks = local("memory.links")
	// Lesson is some episodes that wait to be learned from, by a random id.
	Lesson = local("memory.lesson")
	// LessonLease says which process is asking a language model about lessons.
	LessonLease = local("memory.lesson.lease")
	// FolderProgress is where the last sync with a folder ended, by a hash of its scope and path.
	FolderProgress = local("sync.folder")
	// FolderBucket is the files of one subfolder that a sync has dealt with, by that hash and one of the subfolder's name.
	FolderBucket = local("sync.folder.bucket")
	// FolderErasure says that a folder has erased a fact which the store never had, by its id and a hash of the folder's scope.
	FolderErasure = local("sync.folder.erased")
	// FolderFollowing is the folders that the start hook may read, and how far it has read them, by a hash of their scope.
	FolderFollowing = local("sync.folder.following")
	// JobFailure is a job's last error, by the job's name. It is deleted when the job succeeds.
	JobFailure = local("job.failure")
)

// A server keeps these in a tenant that no caller can name, so they are never exported.
var (
	// Schedule is when a scheduled job is next due, by the job's name.
	Schedule = local("job")
	// APIKey is a key's hash and rights, by the key's id.
	APIKey = local("key")
	// Locked says that the server has had a key, and so never answers without one.
	Locked = local("locked")
)

// A Kind is one kind of state record.
type Kind struct{ name string }

var localKinds = map[string]bool{}

func exported(name string) Kind { return Kind{name} }

func local(name string) Kind {
	localKinds[name] = true
	return Kind{name}
}

// IsExported reports whether a record belongs in an export. One of an unknown kind does,
// since a later version may have written it.
func IsExported(s store.State) bool { return !localKinds[s.Kind] }

// Name returns the kind as it is stored.
func (k Kind) Name() string { return k.name }

// New returns a record that the store does not have yet.
func (k Kind) New(key string) store.State { return store.State{Kind: k.name, Key: key} }

// Get returns the record with a key. If there is none, it has no Value, and can be filled in and written.
func (k Kind) Get(snap store.Snapshot, key string) (store.State, error) {
	found, err := snap.States(k.name, key)
	if len(found) == 0 {
		return k.New(key), err
	}
	return found[0], err
}

// GetAll returns the records that exist of some keys, in no order.
func (k Kind) GetAll(snap store.Snapshot, keys []string) ([]store.State, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	if finder, ok := snap.(storeext.StateFinder); ok {
		return finder.StatesByKey(k.name, keys...)
	}
	var all []store.State
	for _, key := range keys {
		found, err := snap.States(k.name, key)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Load is Get that also decodes the record into value. A missing record leaves value as it is.
func (k Kind) Load(snap store.Snapshot, key string, value any) (store.State, error) {
	s, err := k.Get(snap, key)
	if err != nil || s.Value == nil {
		return s, err
	}
	if err := json.Unmarshal(s.Value, value); err != nil {
		return s, fmt.Errorf("the state record %s %.60q is damaged: %w", k.name, key, err)
	}
	return s, nil
}

// All returns every record of the kind, in order of key.
func (k Kind) All(snap store.Snapshot) ([]store.State, error) { return snap.States(k.name, "") }
