// Package meter bounds how much of a store one request holds in memory. Whoever serves the
// request puts a [Meter] in its context; drivers report the records that they look up, and the
// engine those that it is about to write. Without a meter there is no bound.
package meter

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// SmallBytes is what any request may hold. To hold more, it must ask.
	SmallBytes = 2 << 20
	// MaxBytes is the most that one snapshot may look up, or one commit write.
	MaxBytes = 64 << 20
)

// ErrBusy stops a transaction, before it commits, when there is no room for it to grow.
// To wait instead would hold a connection to the store that others need.
var ErrBusy = memory.Errorf(memory.ErrUnavailable, "this node is busy with other large requests; try again")

// An OverflowError says that a request needs more than [MaxBytes].
type OverflowError struct {
	// Fitted is how many records came before the one that passed the limit.
	Fitted int
}

func (*OverflowError) Error() string {
	return fmt.Sprintf("the request covers more than the limit of %d MiB of memories; ask for fewer at a time", MaxBytes>>20)
}

func (*OverflowError) Unwrap() error { return memory.ErrTooLarge }

// ReadWhatFits calls read with the most memories that it may read, and again with fewer for as long as they overflow.
func ReadWhatFits[T any](most int, read func(most int) (T, error)) (T, error) {
	for {
		result, err := read(most)
		overflow, tooMuch := errors.AsType[*OverflowError](err)
		if !tooMuch || most == 1 {
			return result, err
		}
		most = max(1, min(most, overflow.Fitted)/2)
	}
}

// A Meter decides whether one request may hold more than [SmallBytes].
type Meter interface {
	// TryGrow reports whether it may. It does not wait, and may be called from any goroutine.
	TryGrow() bool
}

// Alone is the meter of a request that need not ask for room, as when it shares its process with no other tenant.
type Alone struct{}

// TryGrow always agrees.
func (Alone) TryGrow() bool { return true }

type contextKey struct{}

// With returns a context whose work is bounded by m, or not at all if m is nil.
func With(ctx context.Context, m Meter) context.Context {
	return context.WithValue(ctx, contextKey{}, m)
}

type uncappedKey struct{}

// Uncapped returns a context for work that must not be refused for its size, such as an erasure.
// It may pass [MaxBytes], but must still ask to hold more than [SmallBytes].
func Uncapped(ctx context.Context) context.Context {
	return context.WithValue(ctx, uncappedKey{}, true)
}

func overflows(ctx context.Context, bytes int) bool {
	return bytes > MaxBytes && ctx.Value(uncappedKey{}) == nil
}

// Bounds reports whether ctx has a meter.
func Bounds(ctx context.Context) bool { return ctx.Value(contextKey{}) != nil }

// Hold returns an error unless the request may hold so many bytes at once.
func Hold(ctx context.Context, bytes int) error {
	m, bounded := ctx.Value(contextKey{}).(Meter)
	switch {
	case !bounded || bytes <= SmallBytes:
		return nil
	case overflows(ctx, bytes):
		return &OverflowError{}
	case !m.TryGrow():
		return ErrBusy
	}
	return nil
}

// A Tally adds up the records of one snapshot or one commit. The zero value is ready to use.
type Tally struct {
	counted map[string]bool
	bytes   int
}

// Add counts each record that it has not met before, and returns an error unless the request may hold them all.
func (t *Tally) Add(ctx context.Context, records ...*store.Record) error {
	if !Bounds(ctx) {
		return nil
	}
	if t.counted == nil {
		t.counted = map[string]bool{}
	}
	for _, r := range records {
		if t.counted[r.ID] {
			continue
		}
		t.bytes += recordSize(r)
		if overflows(ctx, t.bytes) {
			return &OverflowError{Fitted: len(t.counted)}
		}
		t.counted[r.ID] = true
	}
	return Hold(ctx, t.bytes)
}

// Keep counts a record that a scan holds on to, and that will not be written back. A scan cannot ask
// for fewer, so none is refused for its size. Past the first 16 MiB, each is trimmed instead.
func (t *Tally) Keep(ctx context.Context, r *store.Record) error {
	const keptWhole = 16 << 20
	if !Bounds(ctx) {
		return nil
	}
	if t.bytes > keptWhole {
		Trim(&r.Memory)
	}
	t.bytes += recordSize(r)
	return Hold(ctx, min(t.bytes, MaxBytes))
}

// Trim drops m's metadata, and the end of a long text. What is left is longer than any reason that could quote it.
func Trim(m *memory.Memory) {
	const opening = 2 * memory.MaxRefBytes
	m.Metadata = nil
	if len(m.Text) > opening {
		m.Text = strings.ToValidUTF8(m.Text[:opening], "") + " …"
	}
}

func recordSize(r *store.Record) int {
	size := Size(&r.Memory)
	for _, entry := range r.Audit {
		size += entryBytes + encodedLen(entry.Reason) + encodedLen(entry.Ref)
		size += len(entry.Actor.User) + len(entry.Actor.Agent) + len(entry.Actor.Session)
	}
	return size
}

// What the parts of a record take apart from their text.
const (
	memoryBytes = 384
	entryBytes  = 128
	itemBytes   = 32 // a tag, a link or an item of metadata
)

// Size estimates the bytes that m takes in the process or as JSON, whichever is more.
func Size(m *memory.Memory) int {
	size := memoryBytes + itemBytes*(len(m.Tags)+len(m.Links)+len(m.Metadata))
	for _, field := range []string{m.Text, m.Scope, m.Key, m.Ref, m.Speaker, m.Agent, m.User, m.Session} {
		size += encodedLen(field)
	}
	for _, tag := range m.Tags {
		size += encodedLen(tag)
	}
	for name, value := range m.Metadata {
		size += encodedLen(name) + encodedLen(value)
	}
	if m.Anchors != nil {
		size += encodedLen(m.Anchors.Repository) + encodedLen(m.Anchors.Commit)
		for _, a := range m.Anchors.Items {
			size += itemBytes + encodedLen(string(a.Kind)) + encodedLen(a.Name) + encodedLen(a.Path) + encodedLen(a.Hash)
		}
	}
	for _, contest := range m.Contests {
		size += encodedLen(contest.By) + encodedLen(contest.Reason)
	}
	return size
}

// encodedLen returns the length of s, counting six for each byte that JSON writes as \u00XX.
func encodedLen(s string) int {
	length := len(s)
	for _, b := range []byte(s) {
		isControl := b < ' ' && b != '\n' && b != '\r' && b != '\t'
		if isControl || b == '<' || b == '>' || b == '&' {
			length += len(`\u0000`) - 1
		}
	}
	return length
}
