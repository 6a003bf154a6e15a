package binding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// A view reads and writes memory for one memory section of a spec: the root's, or a task's.
type view struct {
	*Binding
	task  string
	env   tools.Env
	slots []session.Slot
	chats api.Conversations // nil if it keeps no conversation
}

func (b *Binding) newView(task string, m *session.MemorySpec) (_ *view, err error) {
	if m == nil {
		return nil, memory.Errorf(memory.ErrInvalid, "there is no memory section to bind")
	}
	caller := b.opts.Caller
	caller.PrivateOnly = caller.PrivateOnly || caller.User != "" && !m.Shared
	home := core.HomeIn(m.Scope, b.opts.Scope).ThroughServer() // if neither names a scope, the engine or server chooses
	v := &view{Binding: b, task: task, slots: m.Slots, env: tools.Env{Engine: b.engine, Caller: caller, Home: home}}
	v.env.Slots = v.keys()
	conv := cmp.Or(m.Conversation, &session.ConversationSpec{})
	w := conversation.Window{Scope: v.env.Home.Scope, Strategy: conversation.Strategy(conv.Strategy), Budget: conv.Budget, Recent: conv.Recent}
	switch {
	case b.local != nil && v.env.Home.Scope == "" && caller.Within == "":
		err = memory.Errorf(memory.ErrInvalid, "the memory section has no scope; give it one, such as app/travel")
	case w.Strategy == conversation.None || caller.User == "" && m.Conversation == nil: // it keeps no conversation
	case caller.User == "":
		err = memory.Errorf(memory.ErrIdentityRequired, "to keep a conversation takes a user; name one, or make the strategy none")
	default:
		v.chats, err = b.conversations(w)
	}
	return v, err
}

// conversationCaller returns the caller that owns the view's conversation. A task's conversation
// has a session of its own.
func (v *view) conversationCaller() memory.Caller {
	c := v.env.Caller
	if v.task != "" {
		c.Session += "/" + v.task
	}
	return c
}

// writeEnv returns the environment for a write. If id is set, a request id is derived from it, so
// that the write happens only once in this session and task. The derivation is a stored format.
func (v *view) writeEnv(kind, id string) tools.Env {
	env := v.env
	if id != "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{env.Caller.Session, v.task, kind, id}))
		env.Caller.RequestID = fmt.Sprintf("%s%.16x", memory.EffectPrefix, sum)
	}
	return env
}

func (v *view) project(ctx context.Context) (session.Projection, error) {
	p := session.Projection{}
	if len(v.slots) == 0 {
		return p, nil
	}
	found, err := v.engine.Lookup(ctx, v.env.Caller, v.env.Home.Scope, v.keys()...)
	if err != nil {
		return nil, fmt.Errorf("cannot fill the slots: %w", err)
	}
	for _, m := range found {
		for _, slot := range v.slots {
			if strings.TrimSpace(slot.Key) == m.Key {
				p[slot.To] = m.Text
			}
		}
	}
	v.markUsed(ctx, found)
	return p, nil
}

func (v *view) keys() []string {
	keys := make([]string, len(v.slots))
	for i, slot := range v.slots {
		keys[i] = slot.Key
	}
	return keys
}

// markUsed reports a use of each memory that fills a slot, once for each binding. It does nothing
// if the caller may not report uses, or the binding is sealed.
func (v *view) markUsed(ctx context.Context, filled []memory.Memory) {
	var ids []string
	v.mu.Lock()
	for _, m := range filled {
		if !v.used[m.ID] {
			ids = append(ids, m.ID)
			v.used[m.ID] = true
		}
	}
	v.mu.Unlock()
	if len(ids) == 0 {
		return
	}
	_ = v.writing.Do(context.WithoutCancel(ctx), nil, func() error {
		err := finish(ctx, func(ctx context.Context) error {
			_, err := v.engine.MarkUsed(ctx, v.env.Caller, ids...)
			return err
		})
		// It is not a failure if the caller is only a reader, or the memory has just been erased.
		if !errors.Is(err, memory.ErrForbidden) && !errors.Is(err, memory.ErrNotFound) {
			v.report("the use of a slot", err)
		}
		return nil
	})
}

// remember stores a note as the remember tool would.
func (v *view) remember(ctx context.Context, n session.Note) error {
	env := v.writeEnv("note", n.ID)
	_, err := v.engine.Remember(ctx, env.Caller, env.Place(loam.Draft{Text: n.Text, Key: n.Key}))
	return err
}

func (v *view) ingest(ctx context.Context, t chat.Turn) error {
	if v.chats == nil {
		return nil
	}
	added, err := v.chats.Add(ctx, v.conversationCaller(), t)
	if err != nil || added.Duplicate {
		return err
	}
	v.mu.Lock()
	v.talked[v.conversationCaller().Session] = v
	v.mu.Unlock()
	return v.extractLater(ctx, t, added.IDs)
}

func (v *view) past(ctx context.Context, input string) ([]chat.Message, error) {
	if v.chats == nil {
		return nil, nil
	}
	c, err := v.chats.Context(ctx, v.conversationCaller(), input)
	return c.Messages, err
}

// cloneMessages copies messages, so that the host can reuse its own while a write is queued.
func cloneMessages(messages []chat.Message) []chat.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].ToolCalls = slices.Clone(messages[i].ToolCalls)
	}
	return messages
}

func (v *view) call(ctx context.Context, t tools.Tool, c session.Call) (result any, err error) {
	if t.ReadOnly {
		return t.Call(ctx, v.env, c.Arguments)
	}
	err = v.writeNow(ctx, func(ctx context.Context) error {
		result, err = t.Call(ctx, v.writeEnv("call", c.RequestID), c.Arguments)
		return err
	})
	return result, err
}

// adapt converts one of Loam's tools to a [session.Tool].
func adapt(t tools.Tool, call func(context.Context, session.Call) (any, error)) session.Tool {
	schema, _ := json.Marshal(t.Schema) // it has only strings and numbers
	adapted := session.Tool{Name: t.Name, Description: t.Description, Schema: schema, Policy: session.Commit, Call: call}
	if t.ReadOnly {
		adapted.Policy = session.Read
	}
	return adapted
}
