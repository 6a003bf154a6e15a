package conversation

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type receipt struct {
	Request  string `json:"request"` // a hash
	Episodes []int  `json:"episodes"`
}

// TakeBack removes the last message and returns it, or [memory.ErrNotFound] if there is
// none. It is retracted: recall leaves it out, and its history remains.
func (m *Memory) TakeBack(ctx context.Context, caller memory.Caller) (taken chat.Message, err error) {
	var request string
	if caller.RequestID != "" {
		request = fmt.Sprintf("%.16x", sha256.Sum256([]byte(caller.RequestID)))
	}
	err = m.do(ctx, caller, "take back a message", memory.Writer, func(l *log) error {
		last, err := l.takeBack(request)
		if err == nil && len(last) == 0 {
			err = memory.Errorf(memory.ErrNotFound, "the conversation has no message to take back")
		}
		if err == nil {
			taken = last.decode().Messages[0]
		}
		return err
	})
	return taken, err
}

func (l *log) takeBack(request string) (last turn, _ error) {
	if request != "" && request == l.TookBack.Request {
		for _, n := range l.TookBack.Episodes {
			found, err := l.tx.Get(l.id(n))
			if len(found) == 0 {
				return nil, err
			}
			last = append(last, episode{found[l.id(n)], n})
		}
		return last, nil
	}
	for t, err := range l.latest() {
		if err != nil {
			return nil, err
		}
		from := slices.IndexFunc(t, func(e episode) bool { return e.number(messageKey) == t[len(t)-1].number(messageKey) })
		last, l.End.Turn, l.TookBack = t[from:], t.number()+min(from, 1), receipt{Request: request}
		for _, e := range last {
			l.TookBack.Episodes = append(l.TookBack.Episodes, e.n)
		}
		if l.tx.Retract("taken back", last.ids()...); last[0].n < l.Folded.Episode {
			l.tx.Retract("a message in it was taken back", l.Summary)
			l.unfold()
		}
		return last, l.save()
	}
	return nil, nil
}

// Clear erases the conversation's turns and summaries, as [loam.Engine.Erase] does, and
// returns how many memories went.
func (m *Memory) Clear(ctx context.Context, caller memory.Caller) (erased int, err error) {
	err = m.do(ctx, caller, "clear a conversation", memory.Writer, func(l *log) (err error) {
		scope := l.Scope
		if l.exists() {
			l.state, l.record.Value = state{}, nil
			l.tx.PutState(l.record)
		}
		erased, err = l.tx.Erase(scope, func(m *memory.Memory) bool {
			_, notFrame := policy.ParseEnvelope(m.Metadata)
			return m.Session == caller.Session && notFrame == nil
		})
		return err
	})
	return erased, err
}
