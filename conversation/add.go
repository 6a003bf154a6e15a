package conversation

import (
	"cmp"
	"context"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// Added is the result of adding a turn.
type Added struct {
	// IDs are the ids of the turn's episodes.
	IDs []string `json:"ids"`
	// Duplicate says that a turn with the same id was already stored.
	Duplicate bool `json:"duplicate,omitempty"`
	// Masked names each secret that was masked.
	Masked []string `json:"masked,omitempty"`
}

// Add stores a turn, durably. It never waits for the summariser, or fails because of it.
//
// If the turn has no id, the caller's request id is used. Reusing an id with different messages
// returns [memory.ErrConflict], unless the new messages only extend the last turn. A turn that
// starts with a tool's result is joined to the previous turn, which has the call.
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
		return cmp.Or(l.dropExcessBacklog(), l.save())
	})
	return added, err
}

// stored returns the ids of the episodes of t that are already stored. These must be either all of
// t, or a prefix of t that is at the very end of the conversation. Anything else is a conflict.
func (l *log) stored(t chat.Turn) (ids []string, _ error) {
	conflict := memory.Errorf(memory.ErrConflict, "the turn id %.60q was used before for other messages; give each turn its own", t.ID)
	episodes, _ := l.encode(t, 0, 0)
	for _, e := range episodes {
		id, same, err := l.tx.Duplicate(e)
		if err != nil || id != "" && !same {
			return nil, cmp.Or(err, conflict)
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
		return nil, cmp.Or(err, conflict)
	}
	return ids, nil
}

// append stores the episodes of t except the first skip, which are already stored. If skip is not
// zero, or t starts with a tool's result, the episodes continue the last turn instead of starting a
// new one.
func (l *log) append(t chat.Turn, skip int) (added Added, _ error) {
	number := l.End.Turn
	if skip > 0 || t.Messages[0].Role == chat.Tool {
		number = max(0, number-1)
	}
	var lessons []*memory.Memory
	episodes, secrets := l.encode(t, number, skip)
	if skip < len(episodes) {
		added.Masked = secrets
	}
	for _, e := range episodes[skip:] {
		masked, err := l.tx.Add(e, "")
		if err != nil {
			return Added{}, err
		}
		added.IDs = append(added.IDs, e.ID)
		added.Masked = append(added.Masked, masked...)
		l.End = cursor{Episode: l.End.Episode + 1, Turn: number + 1}
		lessons = append(lessons, &e)
	}
	if l.window.Learn {
		l.tx.QueueLessons(lessons...)
	}
	return added, nil
}
