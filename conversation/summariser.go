package conversation

import (
	"context"
	"strings"

	"github.com/loam-memory/loam/chat"
)

// A Summariser folds turns into a summary. It must be safe for concurrent use.
type Summariser interface {
	// Summarise returns a summary of all that the previous one covers, and of the turns after
	// it. Its errors are logged, so they should not quote the conversation.
	Summarise(context.Context, SummaryRequest) (string, error)
}

// A SummaryRequest is what a [Summariser] is given.
type SummaryRequest struct {
	// Previous is the summary so far, which is empty at first.
	Previous string
	// Turns are those that follow it, in order.
	Turns []chat.Turn
	// MaxTokens is about the longest that the new summary should be.
	MaxTokens int
}

// Echo is a summariser for tests. It adds a line for each message, and leaves nothing out.
type Echo struct{}

// Summarise never fails.
func (Echo) Summarise(_ context.Context, r SummaryRequest) (string, error) {
	return strings.TrimSpace(r.Previous + "\n" + transcript(r.Turns...)), nil
}
