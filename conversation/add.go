package conversation

import (
	"cmp"
	"context"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// Added is what became of a turn.
type Added struct {
	// IDs are those of its episodes.
	IDs []string `json:"ids"`
	// Duplicate says that a turn with its id was there already.
	Duplicate bool `json:"duplicate,omitempty"`
	// Masked names each secret that was masked.
	Masked []string `json:"masked,omitempty"`
}

// Add stores a turn, durably. It never waits for the summariser, or fails because of it.
//
// The caller's request id serves as the turn's id if it has none. An id that comes again
// with other messages is [memory.ErrConflict], unless they only carry on the last turn.
// A turn that opens with a tool's result joins the one before, which has the call.
func (m *Memory) Add(ctx context.Context, caller memory.Caller, t chat.Turn) (added Added, err error) {
	t.ID = cmp.Or(t.ID, caller.RequestID)
	err = m.do(ctx, caller, "add a turn", memory.Writer, func(l *log) (err error) {
		added = Added{IDs: []string{}}
		if err := check(t); err != nil || m.window.Strategy == None {
			return err
		}
		if !l.exists() {
			if err := l.begin(m.window.Scope); err != nil {
				return err
			}
		}
		stored, err := l.stored(t)
		if err != nil {
			return err
		}
		if added, err = l.append(t, len(stored)); err != nil {
			return err
		}
		added.Duplicate = len(added.IDs) == 0
		added.IDs = append(stored, added.IDs...)
		if added.Duplicate {
			return nil
		}
		l.adoptWindow()
		return cmp.Or(l.overflow(), l.save())
	})
	return added, err
}

// stored returns the ids of the episodes of t that are there already. They must be all of
// it, or else its opening, with nothing said since.
func (l *log) stored(t chat.Turn) (ids []string, _ error) {
	taken := memory.Errorf(memory.ErrConflict, "the turn id %.60q was used before for other messages; give each turn its own", t.ID)
	episodes := l.encode(t, 0, 0)
	for _, e := range episodes {
		id, same, err := l.tx.Duplicate(e)
		if err != nil || id != "" && !same {
			return nil, cmp.Or(err, taken)
		}
		if id == "" {
			break
		}
		ids = append(ids, id)
	}
	if len(ids) == 0 || len(ids) == len(episodes) {
		return ids, nil
	}
	last, err := first(l.episodes(l.End.Episode-1, backward))
	if err != nil || last.ID != ids[len(ids)-1] {
		return nil, cmp.Or(err, taken)
	}
	return ids, nil
}

// append stores t, less the first skip of its episodes, which are there already. Then, or if
// it opens with a tool's result, it carries on the last turn.
func (l *log) append(t chat.Turn, skip int) (added Added, _ error) {
	number := l.End.Turn
	if skip > 0 || t.Messages[0].Role == chat.Tool {
		number = max(0, number-1)
	}
	for _, e := range l.encode(t, number, skip)[skip:] {
		masked, err := l.tx.Add(e, "")
		if err != nil {
			return Added{}, err
		}
		added.IDs = append(added.IDs, e.ID)
		added.Masked = append(added.Masked, masked...)
		l.End = cursor{Episode: l.End.Episode + 1, Turn: number + 1}
	}
	return added, nil
}
