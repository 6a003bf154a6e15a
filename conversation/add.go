package conversation

import (
	"cmp"
	"context"

	"github.com/loam-memory/loam/memory"
)

// Added is what became of a turn.
type Added struct {
	// IDs are those of its episodes. A duplicate gives only the first.
	IDs []string `json:"ids"`
	// Duplicate says that a turn with its id was there already.
	Duplicate bool `json:"duplicate,omitempty"`
	// Masked names each secret that was masked.
	Masked []string `json:"masked,omitempty"`
}

// Add stores a turn, durably. It never waits for the summariser, or fails because of it.
//
// The caller's request id serves as the turn's id if it has none. An id that comes again
// with another opening is [memory.ErrConflict]. A turn that opens with a tool's result
// joins the one before, which has the call.
func (m *Memory) Add(ctx context.Context, caller memory.Caller, t Turn) (added Added, err error) {
	t.ID = cmp.Or(t.ID, caller.RequestID)
	err = m.do(ctx, caller, "add a turn", memory.Writer, func(l *log) (err error) {
		added = Added{IDs: []string{}}
		if err := t.check(); err != nil || m.window.Strategy == None {
			return err
		}
		if !l.exists() {
			if err := l.begin(m.window.Scope); err != nil {
				return err
			}
		}
		if err := l.catchUp(); err != nil {
			return err
		}
		switch id, same, err := l.tx.Twin(l.encode(t, 0)[0]); {
		case err != nil:
			return err
		case id != "" && !same:
			return memory.Errorf(memory.ErrConflict, "the turn id %.60q was used before for other messages; give each turn its own", t.ID)
		case id != "":
			added = Added{IDs: []string{id}, Duplicate: true}
			return nil
		}
		if added, err = l.append(t); err != nil {
			return err
		}
		return cmp.Or(l.overflow(), l.save())
	})
	return added, err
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

func (l *log) append(t Turn) (added Added, _ error) {
	number := l.End.Turn
	if t.Messages[0].Role == Tool {
		number = max(0, number-1)
	}
	episodes := l.encode(t, number)
	for _, e := range episodes {
		masked, err := l.tx.Add(e, "")
		if err != nil {
			return Added{}, err
		}
		added.IDs, added.Masked = append(added.IDs, e.ID), append(added.Masked, masked...)
	}
	l.End = cursor{Episode: l.End.Episode + len(episodes), Turn: number + 1}
	return added, nil
}
