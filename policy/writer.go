package policy

import "context"

// A TextWriter is the smallest interface that a backend must implement to receive memories.
type TextWriter interface {
	// WriteText stages text in scope, with metadata such as a frame envelope, and
	// returns the id it will have. It is not durable, and need not be visible,
	// until the backend's [Committer] has committed.
	WriteText(ctx context.Context, scope, text string, metadata map[string]string) (id string, err error)
}

// A Committer makes what a [TextWriter] has staged durable.
type Committer interface {
	Commit(ctx context.Context) error
}
