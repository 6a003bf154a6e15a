package conversation

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// progress is the value of a conversation's state record. Its size does not grow with the
// conversation, because it lists no ids: each episode's id is derived from Seed and the episode's
// number.
type progress struct {
	Scope   string `json:"scope"`
	Session string `json:"session"`
	Seed    string `json:"seed"`
	// End is the position after the last episode. Everything before Folded is in the summary, or was
	// dropped from it.
	End     cursor `json:"end"`
	Folded  cursor `json:"folded"`
	Summary string `json:"summary,omitempty"`
	Dropped int    `json:"dropped,omitempty"`
	// Redo is the number of turns that the summary covered when it was lost, for example to an erasure.
	// None of those turns is dropped while the summary is rebuilt.
	Redo int `json:"redo,omitempty"`
	// Recent and SummaryTokens come from the window of the last write, and are 0 if its strategy
	// has no summary. They are stored so that a read with another window changes nothing.
	Recent        int `json:"recent,omitempty"`
	SummaryTokens int `json:"summary_tokens,omitempty"`

	Health   Health `json:"health"`
	Failures int    `json:"failures,omitempty"` // in a row
	// The summariser is not called before Due, either because it has just failed or because the attempt
	// named in Attempt is still running.
	Due     time.Time `json:"due,omitzero"`
	Attempt string    `json:"attempt,omitempty"`

	// TookBack records the result of the last TakeBack, in case that request is repeated.
	TookBack receipt `json:"took_back,omitzero"`
}

// A cursor is a position in a conversation: the numbers of episodes and turns before it.
type cursor struct {
	Episode int `json:"episode"`
	Turn    int `json:"turn"`
}

// A log is one conversation, opened inside a transaction.
type log struct {
	progress
	*Memory
	tx      *core.Editor
	caller  memory.Caller
	record  store.State
	summary string // the text of the current summary
	events  []memory.Event
}

// open loads the caller's conversation, which need not exist yet.
func (m *Memory) open(tx *core.Editor, caller memory.Caller) (l *log, err error) {
	l = &log{Memory: m, tx: tx, caller: caller, progress: progress{Health: Healthy}}
	l.record, err = state.Conversation.Get(tx.Snap, fmt.Sprintf("%.16x", sha256.Sum256([]byte(caller.User+"\x00"+caller.Session))))
	if err != nil || !l.exists() {
		return l, err
	}
	if err := json.Unmarshal(l.record.Value, &l.progress); err != nil {
		return nil, fmt.Errorf("the conversation's state record is damaged: %w", err)
	}
	if _, err := tx.Scope(l.Scope); err != nil {
		return nil, err
	}
	if err := l.catchUp(); err != nil || l.Summary == "" {
		return l, err
	}
	found, err := tx.Get(l.Summary)
	if summary := found[l.Summary]; l.isLive(summary) {
		l.summary = summary.Text
	} else { // the summary is gone, as happens when any turn that it covers is erased
		l.resetSummary()
	}
	return l, err
}

func (l *log) exists() bool { return l.record.Value != nil }

// begin starts a new conversation in scope. If one exists, it is reset, and keeps its own scope.
func (l *log) begin(scope string) (err error) {
	l.progress = progress{Scope: cmp.Or(l.Scope, scope), Session: l.caller.Session, Seed: memory.NewID(), Health: Healthy}
	l.Scope, err = l.tx.Scope(l.Scope)
	return err
}

// resetSummary discards the summary, so that it is rebuilt from the first turn.
func (l *log) resetSummary() {
	l.Redo = l.Folded.Turn
	l.Summary, l.summary = "", ""
	l.Folded = cursor{}
	l.Dropped = 0
}

// adoptWindow stores the summary settings of the window that this write uses. They apply to the
// conversation from now on.
func (l *log) adoptWindow() {
	l.Recent, l.SummaryTokens = 0, 0
	if l.window.Strategy == RollingSummary {
		l.Recent, l.SummaryTokens = l.window.Recent, l.summaryBudget()
	}
}

// catchUp moves the end past episodes that an import has brought from a later copy of
// this conversation.
func (l *log) catchUp() error {
	for {
		id := l.id(l.End.Episode)
		found, err := l.tx.Get(id)
		if len(found) == 0 {
			return err
		}
		l.End = turn{{found[id], l.End.Episode}}.end()
	}
}

func (l *log) save() (err error) {
	// The turns that the summariser failed on may have been taken back, or the strategy may have changed.
	if l.backlog() == 0 && l.progress.Health != Healthy {
		l.Failures = 0
		l.Due = time.Time{}
		l.Attempt = ""
		l.setHealth(Healthy, "the backlog is empty")
	}
	l.record.Owner = memory.Owner{User: l.caller.User}
	l.record.Value, err = json.Marshal(l.progress)
	l.tx.PutState(l.record)
	return err
}

// backlog counts the turns that have left the window and are not in the summary.
func (l *log) backlog() int {
	if l.Recent == 0 {
		return 0
	}
	return max(0, l.End.Turn-l.Recent-l.Folded.Turn)
}

// isLive reports whether a memory is still part of the conversation. The zero Memory is not.
func (l *log) isLive(m memory.Memory) bool { return m.Status.Current() && !m.Expired(l.kernel.Now()) }

// id returns the id of the nth episode. This is a stored format.
func (l *log) id(n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", l.Seed, n))
	return memory.IDFrom([8]byte(sum[:]))
}

// The directions in which to read.
const (
	forward  = 1
	backward = -1
)

// episodes yields the live episodes, starting at the nth and going in the given direction.
func (l *log) episodes(n, direction int) iter.Seq2[episode, error] {
	return func(yield func(episode, error) bool) {
		for chunk := 12; n >= 0 && n < l.End.Episode; chunk = min(2*chunk, 1024) {
			var ids []string
			for at := n; at >= 0 && at < l.End.Episode && len(ids) < chunk; at += direction {
				ids = append(ids, l.id(at))
			}
			found, err := l.tx.Get(ids...)
			if err != nil {
				yield(episode{}, err)
				return
			}
			for _, id := range ids {
				if l.isLive(found[id]) && !yield(episode{found[id], n}, nil) {
					return
				}
				n += direction
			}
		}
	}
}

// turns yields the turns from the nth episode on.
func (l *log) turns(n, direction int) iter.Seq2[turn, error] {
	return func(yield func(turn, error) bool) {
		var t turn
		flush := func() bool {
			if direction == backward {
				slices.Reverse(t)
			}
			return len(t) == 0 || yield(t, nil)
		}
		for e, err := range l.episodes(n, direction) {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(t) > 0 && e.number(turnKey) != t.number() {
				if !flush() {
					return
				}
				t = nil
			}
			t = append(t, e)
		}
		flush()
	}
}

// latest yields the turns, newest first.
func (l *log) latest() iter.Seq2[turn, error] { return l.turns(l.End.Episode-1, backward) }

// first returns the first value of a sequence, or the zero value if it is empty.
func first[T any](seq iter.Seq2[T, error]) (none T, _ error) {
	for v, err := range seq {
		return v, err
	}
	return none, nil
}
