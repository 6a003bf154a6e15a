package conversation

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A receipt records which episodes a TakeBack request retracted.
type receipt struct {
	Request  string `json:"request"` // a hash of the request id
	Episodes []int  `json:"episodes"`
}

// TakeBack removes the last message and returns it, or [memory.ErrNotFound] if there is
// none. It is retracted: recall leaves it out, and its history remains. So are the facts that were
// learned from it alone.
func (m *Memory) TakeBack(ctx context.Context, caller memory.Caller) (taken chat.Message, err error) {
	var request string
	if caller.RequestID != "" {
		request = fmt.Sprintf("%.16x", sha256.Sum256([]byte(caller.RequestID)))
	}
	err = m.do(ctx, caller, "take back a message", memory.Writer, func(l *log) error {
		var last turn
		var err error
		if request != "" && request == l.TookBack.Request {
			last, err = l.takenBefore()
		} else {
			last, err = l.takeBack(request)
		}
		switch {
		case err != nil:
			return err
		case len(last) == 0:
			return memory.Errorf(memory.ErrNotFound, "the conversation has no message to take back")
		}
		taken = last.decode().Messages[0]
		return nil
	})
	return taken, err
}

// takenBefore returns the episodes of the last message that was taken back, unless they have been erased.
func (l *log) takenBefore() (message turn, _ error) {
	for _, n := range l.TookBack.Episodes {
		found, err := l.tx.Get(l.id(n))
		if len(found) == 0 {
			return nil, err
		}
		message = append(message, episode{found[l.id(n)], n})
	}
	return message, nil
}

// takeBack retracts the episodes of the last message, if there is one, and returns them.
func (l *log) takeBack(request string) (message turn, _ error) {
	t, err := first(l.latest())
	if len(t) == 0 {
		return nil, err
	}
	from := slices.IndexFunc(t, func(e episode) bool { return e.number(messageKey) == t[len(t)-1].number(messageKey) })
	message = t[from:]
	l.End.Turn = t.number()
	if from > 0 { // the rest of its turn stays
		l.End.Turn++
	}
	l.TookBack = receipt{Request: request}
	for _, e := range message {
		l.TookBack.Episodes = append(l.TookBack.Episodes, e.n)
	}
	l.tx.Retract("taken back", message.ids()...)
	if err := l.tx.Unlearn(message.ids()...); err != nil {
		return nil, err
	}
	if message[0].n < l.Folded.Episode {
		l.tx.Retract("a message in it was taken back", l.Summary)
		l.resetSummary()
	}
	return message, l.save()
}

// Clear erases the conversation's turns and summaries, as [loam.Engine.Erase] does, and returns how
// many memories were erased.
func (m *Memory) Clear(ctx context.Context, caller memory.Caller) (erased int, err error) {
	err = m.do(ctx, caller, "clear a conversation", memory.Writer, func(l *log) (err error) {
		scope := l.Scope
		if l.exists() {
			l.progress = progress{}
			l.tx.DeleteState(l.record)
		}
		set, err := erasure.SelectSession(l.tx.Tx, scope, func(m *memory.Memory) bool {
			_, parseErr := policy.ParseEnvelope(m.Metadata)
			return parseErr == nil
		})
		if err != nil {
			return err
		}
		erased = len(set.Records)
		_, err = erasure.Remove(l.tx.Tx, set)
		l.tx.AfterCommit(func() error { return erasure.Scrub(l.tx.Call) })
		return err
	})
	return erased, err
}
