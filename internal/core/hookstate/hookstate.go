// Package hookstate keeps what one hook event leaves for the next, in a file for each
// conversation under the cache folder. The files hold text that is not stored yet, so an
// erasure has to reach them too.
package hookstate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/loam-memory/loam/internal/durable"
)

// lifetime is how long the notes of an idle conversation are kept, and how long a message waits.
const lifetime = 7 * 24 * time.Hour

// Notes are the state of one conversation. Losing them costs a repeated reminder, or an unstored prompt.
type Notes struct {
	// Session, Client, Agent and Transcript let another conversation's hook store what this one left waiting.
	Session    string `json:"session,omitempty"`
	Client     string `json:"client,omitempty"`
	Agent      string `json:"agent,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Project is the folder in which the conversation began, and CaptureOff whether that
	// folder refused capture when it was last asked.
	Project    string `json:"project,omitempty"`
	CaptureOff bool   `json:"capture_off,omitempty"`
	// Shown is the ids that the agent has been told of since it was last compacted.
	Shown []string `json:"shown,omitempty"`
	// Briefed says that the agent has had a briefing. BriefedOnCompaction says that the latest one
	// followed a compaction which the client has yet to report.
	Briefed             bool `json:"briefed,omitempty"`
	BriefedOnCompaction bool `json:"briefed_on_compaction,omitempty"`
	// Last is the latest event, if it was handled without an error.
	Last Handled `json:"last,omitzero"`
	// Waiting is what has been said, masked, and is not stored yet.
	Waiting []Message `json:"waiting,omitempty"`
	// Heard says that prompts arrive as events, so the transcript is not needed for them.
	Heard bool `json:"heard,omitempty"`
	// AskedAt and AskedIn are the destination and scope of the last prompt. Its reply may go nowhere else.
	AskedAt Destination `json:"asked_at,omitzero"`
	AskedIn string      `json:"asked_in,omitempty"`
	// Withheld says that the last prompt is not to be stored, and so nor is its reply.
	Withheld bool `json:"withheld,omitempty"`
	// Incomplete says that some earlier turn was withheld, erased or stored elsewhere. A summary
	// of the conversation may quote any turn, so from then on none is stored.
	Incomplete bool `json:"incomplete,omitempty"`
	// Replied is a hash of the last reply, until the next prompt.
	Replied string `json:"replied,omitempty"`
	// Refs is the refs most recently given to messages.
	Refs []string `json:"refs,omitempty"`
}

// Handled records an event, so that a hook which is registered twice acts on it once.
type Handled struct {
	Fingerprint string    `json:"fingerprint"`
	At          time.Time `json:"at"`
	// ShownBefore is how many ids had been shown before the event.
	ShownBefore int `json:"shown_before,omitempty"`
}

// A Message is a prompt or reply that waits to be stored.
type Message struct {
	To      Destination `json:"to"`
	Scope   string      `json:"scope"`
	Speaker string      `json:"speaker"`
	Text    string      `json:"text"`
	At      time.Time   `json:"at"`
	Ref     string      `json:"ref,omitempty"`
	// Files lists the files that the agent changed on the way to a reply.
	Files []string `json:"files,omitempty"`
}

// A Destination says whose memory a message belongs to.
type Destination struct {
	// Store is the id of the store. It is empty where a server is used.
	Store string `json:"store,omitempty"`
	// Server and Key are hashes of the server's address and of the key that is sent to it.
	Server string `json:"server,omitempty"`
	Key    string `json:"key,omitempty"`
	// Tenant and User are empty where only the server knows them.
	Tenant string `json:"tenant,omitempty"`
	User   string `json:"user,omitempty"`
}

// ServerDestination returns the destination of what is sent to a server with a key.
func ServerDestination(address, key string) Destination {
	return Destination{Server: hash(address), Key: hash(key)}
}

func hash(s string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(s))) }

// MayBe reports whether two destinations could be one person's memory. A part that is not
// known matches any, since dropping one waiting exchange is better than storing an erased one.
func (d Destination) MayBe(other Destination) bool {
	matches := func(a, b string) bool { return a == "" || b == "" || a == b }
	return matches(d.Store, other.Store) && matches(d.Server, other.Server) &&
		matches(d.Tenant, other.Tenant) && matches(d.User, other.User)
}

// A File is one conversation's notes, locked against other processes until it is closed.
type File struct {
	Notes
	path string
	lock *flock.Flock
	// unusable is why the notes can be neither read nor saved.
	unusable error
}

func folder(cacheDir string) string { return filepath.Join(cacheDir, "hooks") }

// Open locks and reads a conversation's notes. Missing or damaged notes read as empty.
// So do notes in a folder that cannot be used, and saving those fails.
func Open(ctx context.Context, cacheDir, session string) (*File, error) {
	if err := os.MkdirAll(folder(cacheDir), 0o700); err != nil {
		return &File{unusable: err}, nil
	}
	f, err := open(ctx, filepath.Join(folder(cacheDir), hash(session)+".json"))
	if err != nil && ctx.Err() == nil {
		return &File{unusable: err}, nil
	}
	return f, err
}

func open(ctx context.Context, path string) (*File, error) {
	f := &File{path: path, lock: flock.New(path + ".lock")}
	if _, err := f.lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	f.Notes = readNotes(path)
	return f, nil
}

func readNotes(path string) Notes {
	var notes Notes
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &notes) != nil {
		return Notes{}
	}
	notes.Waiting = slices.DeleteFunc(notes.Waiting, func(m Message) bool { return !m.At.IsZero() && time.Since(m.At) > lifetime })
	return notes
}

// Save replaces the file in one step.
func (f *File) Save() error {
	if f.unusable != nil {
		return f.unusable
	}
	data, err := json.Marshal(f.Notes)
	if err != nil {
		return err
	}
	return atomic.WriteFile(f.path, bytes.NewReader(data))
}

// Close releases the lock, and saves nothing.
func (f *File) Close() error {
	if f.unusable != nil {
		return nil
	}
	return f.lock.Close()
}

// OthersWaiting yields the notes of the other conversations in which messages wait. Each is locked while
// it is yielded. One that is locked already is passed over, since its own hook is at work.
func (f *File) OthersWaiting() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		if f.unusable != nil {
			return
		}
		entries, _ := os.ReadDir(filepath.Dir(f.path))
		for _, entry := range entries {
			path := filepath.Join(filepath.Dir(f.path), entry.Name())
			if path == f.path || filepath.Ext(path) != ".json" || len(readNotes(path).Waiting) == 0 {
				continue
			}
			other := &File{path: path, lock: flock.New(path + ".lock")}
			if locked, _ := other.lock.TryLock(); !locked {
				continue
			}
			other.Notes = readNotes(path) // they may have changed before the lock was taken
			more := yield(other)
			_ = other.Close()
			if !more {
				return
			}
		}
	}
}

// Forget drops the waiting messages that match, from every conversation. The reply to a
// dropped prompt will not be stored either, since it may quote the prompt, and nor
// will a summary of a conversation whose prompts matched.
func Forget(ctx context.Context, cacheDir string, matches func(Message) bool) error {
	if cacheDir == "" {
		return nil
	}
	entries, err := os.ReadDir(folder(cacheDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		name, _, isNotes := strings.Cut(entry.Name(), ".json")
		if isNotes && !strings.HasSuffix(entry.Name(), ".lock") {
			path := filepath.Join(folder(cacheDir), name+".json")
			err = errors.Join(err, forgetIn(ctx, path, filepath.Join(folder(cacheDir), entry.Name()), matches))
		}
	}
	return errors.Join(err, durable.SyncFolder(folder(cacheDir))) // or a power cut could bring back older notes
}

// forgetIn is Forget for one file, which is the notes at path or a copy left by a killed Save.
func forgetIn(ctx context.Context, path, file string, matches func(Message) bool) error {
	f, err := open(ctx, path)
	if err != nil {
		return err
	}
	defer f.Close()
	if file != path {
		return os.RemoveAll(file)
	}
	before := len(f.Waiting)
	f.Waiting = slices.DeleteFunc(f.Waiting, matches)
	dropped := len(f.Waiting) < before
	lastPromptMatches := f.Heard && matches(Message{To: f.AskedAt, Scope: f.AskedIn})
	if !dropped && !lastPromptMatches {
		return nil
	}
	f.Heard = true
	f.Withheld = true
	f.Incomplete = true
	return f.Save()
}

// DropOld deletes the notes of conversations that have been idle for a week. What it cannot
// delete is tried again the next time.
func (f *File) DropOld() {
	if f.unusable != nil {
		return
	}
	dir := filepath.Dir(f.path)
	isOld := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || time.Since(info.ModTime()) > lifetime
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isOld(path) && isOld(strings.TrimSuffix(path, ".lock")) {
			_ = os.Remove(path)
		}
	}
}
