package conversation

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// Frames is for a program that keeps its own window. It stores what leaves that window in any
// backend, in frame envelopes, and commits if the writer is a [policy.Committer].
//
// Repeating a call with the same conversation id and messages writes nothing new. For that to hold
// across restarts, the backend must deduplicate by the envelope's dedup key, as [loam.Writer] does.
// Frames is safe for concurrent use.
type Frames struct {
	Writer policy.TextWriter
	// Scope is optional, if the writer has one.
	Scope string
	// Summariser is for Compact; the default is [Extractive].
	Summariser Summariser
	// MaxTokens bounds a summary; the default is 1,000.
	MaxTokens int

	mu      sync.Mutex
	written map[string]string // maps the dedup key of each frame written to its summary, or to "" for a message
}

// maxWritten bounds what a long-lived Frames remembers.
const maxWritten = 100_000

// Demote stores messages that leave the window without being summarised. Blank ones are skipped.
func (f *Frames) Demote(ctx context.Context, conversationID string, messages []chat.Message) error {
	var frames []frame
	for _, m := range messages {
		if text := plainText(m); text != "" {
			metadata := envelope(policy.DemotedMessage, conversationID, m.Role, policy.NormalizeScope(f.Scope), text)
			frames = append(frames, frame{text: text, metadata: metadata})
		}
	}
	return f.write(ctx, conversationID, frames...)
}

// Compact folds messages into the previous summary, which may be empty, and stores and returns the result.
func (f *Frames) Compact(ctx context.Context, conversationID, previous string, messages []chat.Message) (string, error) {
	if len(messages) == 0 {
		return previous, nil
	}
	t := chat.Turn{Messages: messages}
	// The dedup key is made from the input, since a model seldom writes the same summary twice.
	input := previous + "\x00" + transcript(t)
	made := frame{metadata: envelope(policy.CompactionSummary, conversationID, chat.System, policy.NormalizeScope(f.Scope), input)}
	if summary := f.summary(made); summary != "" {
		return summary, nil
	}
	summariser := f.Summariser
	if summariser == nil {
		summariser = Extractive{}
	}
	var err error
	request := SummaryRequest{Previous: previous, Turns: []chat.Turn{t}, MaxTokens: cmp.Or(f.MaxTokens, 1000)}
	made.text, err = summariser.Summarise(ctx, request)
	if err != nil {
		return "", err
	}
	made.summary = made.text
	if err := f.write(ctx, conversationID, made); err != nil {
		return "", err
	}
	return cmp.Or(f.summary(made), made.text), nil
}

type frame struct {
	text     string
	metadata map[string]string
	summary  string // what a repeated Compact returns; empty for a message
}

func (fr frame) key() string { return fr.metadata["dedup_key"] }

func (f *Frames) summary(fr frame) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.written[fr.key()]
}

func (f *Frames) write(ctx context.Context, conversationID string, frames ...frame) error {
	if strings.TrimSpace(conversationID) == "" {
		return memory.Errorf(memory.ErrIdentityRequired, "cannot store frames without a conversation id")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.written == nil || len(f.written) > maxWritten {
		f.written = map[string]string{}
	}
	for _, fr := range frames {
		if _, done := f.written[fr.key()]; done {
			continue
		}
		if _, err := f.Writer.WriteText(ctx, f.Scope, fr.text, fr.metadata); err != nil {
			return err
		}
		f.written[fr.key()] = fr.summary
	}
	committer, commits := f.Writer.(policy.Committer)
	if !commits {
		return nil
	}
	err := committer.Commit(ctx)
	if err != nil { // the backend may have lost what it had staged
		for _, fr := range frames {
			delete(f.written, fr.key())
		}
	}
	return err
}
