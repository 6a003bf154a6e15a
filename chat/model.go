package chat

import "context"

// A Model is a language model. Its methods must be safe for concurrent use.
type Model interface {
	// Name names the model in verdicts and in the audit trail.
	Name() string
	// ReplyJSON returns the model's answer to messages that ask for one JSON object, with no text around
	// it. An error of the kind memory.ErrInvalid says that asking the same again would not help.
	ReplyJSON(ctx context.Context, messages []Message) (string, error)
}
