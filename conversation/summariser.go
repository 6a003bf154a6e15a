package conversation

import (
	"context"
	"strings"

	"github.com/loam-memory/loam/chat"
)

// A Summariser folds turns into a summary. It must be safe for concurrent use.
type Summariser interface {
	// Summarise returns a summary, of about maxTokens at most, of all that the previous one
	// covers, which may be empty, and of the turns after it. Its errors are logged, so they
	// should not quote the conversation.
	Summarise(ctx context.Context, previous string, turns []chat.Turn, maxTokens int) (string, error)
}

// Echo is a summariser for tests. It adds a line for each message, and leaves nothing out.
type Echo struct{}

// Summarise never fails.
func (Echo) Summarise(_ context.Context, previous string, turns []chat.Turn, _ int) (string, error) {
	return strings.TrimSpace(previous + "\n" + transcript(turns...)), nil
}
