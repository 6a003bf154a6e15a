// Package remote is a [chat.Model] behind a service that has OpenAI's /chat/completions call,
// such as OpenAI, Ollama, LiteLLM or llama.cpp.
//
// A model's thinking is left out of its replies. Requests that fail for a temporary reason are
// retried a few times. Errors never contain the key or a text.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/llm"
	"github.com/loam-memory/loam/memory"
)

// replyTokens is how long a reply may need to be, apart from the model's thinking.
const replyTokens = 1000

// Options configure a model. The zero value works with a service that has one model and no keys.
type Options struct {
	// Model is the service's name for the model.
	Model string
	// APIKey is sent as a bearer token.
	APIKey string
	// Timeout bounds each attempt. The default is five minutes, since a model on a laptop may think
	// for that long. Bound a whole call with its context.
	Timeout time.Duration
	// HTTPClient defaults to [http.DefaultClient]. Redirects are never followed.
	HTTPClient *http.Client
}

// A Model calls one model of one service. It is safe for concurrent use.
type Model struct {
	client *llm.Client
	name   string
}

var _ chat.Model = (*Model)(nil)

// New returns a model of the service at a URL such as "https://api.openai.com/v1", with or
// without /chat/completions. A bare host means its /v1. New makes no request.
func New(url string, opts Options) (*Model, error) {
	client, err := llm.New(url, llm.Options{
		Model:      opts.Model,
		APIKey:     opts.APIKey,
		Timeout:    cmp.Or(opts.Timeout, 5*time.Minute),
		HTTPClient: opts.HTTPClient,
	})
	if err != nil {
		return nil, err
	}
	return &Model{client: client, name: cmp.Or(opts.Model, "the model at "+client.Host())}, nil
}

// Name returns [Options.Model]. If that is empty, the name has the service's host.
func (m *Model) Name() string { return m.name }

// ReplyJSON implements [chat.Model]. It sends only the role and content of each message.
func (m *Model) ReplyJSON(ctx context.Context, messages []chat.Message) (string, error) {
	prompt := llm.Prompt{JSON: true, MaxTokens: replyTokens, ReasoningTokens: llm.ReasoningRoom}
	for _, message := range messages {
		prompt.Messages = append(prompt.Messages, llm.Message{Role: string(message.Role), Content: message.Content})
	}
	reply, err := m.client.Chat(ctx, prompt)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(reply.Text, "{") && json.Valid([]byte(reply.Text)):
		return reply.Text, nil
	case reply.Truncated:
		return "", memory.Errorf(memory.ErrInvalid, "%s was cut short before it finished its answer", m.name)
	}
	return "", memory.Errorf(memory.ErrInvalid, "%s did not answer with a JSON object", m.name)
}
