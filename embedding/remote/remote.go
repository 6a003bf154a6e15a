// Package remote embeds texts through a service that has OpenAI's /embeddings call,
// such as OpenAI, Ollama, LiteLLM or llama.cpp.
//
// Requests that fail for a temporary reason are retried a few times, and none is made
// before the time that a Retry-After header names. Errors never contain the key or a text.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/llm"
	"github.com/loam-memory/loam/internal/search/tokens"
	"github.com/loam-memory/loam/memory"
)

// batchTokens is far below OpenAI's limit for a request, so that a model on a laptop answers in time.
const batchTokens = 16_000

// Options configure an embedder. The zero value works with a service that has one model and no keys.
type Options struct {
	// Model is the service's name for the model. Stored vectors are identified by this name and the
	// prefixes, so the service can move to another URL. If Model is empty, they are identified by the
	// URL.
	Model string
	// APIKey is sent as a bearer token.
	APIKey string
	// QueryPrefix and PassagePrefix go before each text, for models trained with
	// them: E5's are "query: " and "passage: ".
	QueryPrefix, PassagePrefix string
	// MaxTokens is how much of a text the model reads; the default is unknown.
	MaxTokens int
	// BatchSize is the most texts in a request; the default is 64. More saves round
	// trips, and makes each slower. A batch that the service finds too large is halved.
	BatchSize int
	// Timeout bounds each attempt; the default is a minute. Bound a whole call with its context.
	Timeout time.Duration
	// HTTPClient defaults to [http.DefaultClient]. Redirects are never followed.
	HTTPClient *http.Client
}

// An Embedder calls one model of one service. It is safe for concurrent use.
type Embedder struct {
	client    *llm.Client
	model     embedding.Model
	prefix    map[embedding.Purpose]string
	batchSize int
}

var _ embedding.Embedder = (*Embedder)(nil)

// New returns an embedder for the service at a URL such as "https://api.openai.com/v1",
// with or without /embeddings. A bare host means its /v1. New makes no request.
func New(url string, opts Options) (*Embedder, error) {
	if opts.MaxTokens < 0 || opts.BatchSize < 0 {
		return nil, memory.Errorf(memory.ErrInvalid, "the token limit or the batch size is negative; leave it zero for the default")
	}
	client, err := llm.New(url, llm.Options{Model: opts.Model, APIKey: opts.APIKey, Timeout: opts.Timeout, HTTPClient: opts.HTTPClient})
	if err != nil {
		return nil, err
	}
	id := "remote:" + cmp.Or(opts.Model, client.Service())
	if opts.QueryPrefix != "" || opts.PassagePrefix != "" {
		id += fmt.Sprintf(" %q %q", opts.QueryPrefix, opts.PassagePrefix)
	}
	return &Embedder{
		client:    client,
		model:     embedding.Model{ID: id, MaxTokens: opts.MaxTokens},
		prefix:    map[embedding.Purpose]string{embedding.Query: opts.QueryPrefix, embedding.Passage: opts.PassagePrefix},
		batchSize: cmp.Or(opts.BatchSize, 64),
	}, nil
}

// Model describes the vectors.
func (e *Embedder) Model() embedding.Model { return e.model }

// Embed returns one vector for each text, in order. An error is [memory.ErrInvalid]
// only if the service refused a text that was sent alone.
func (e *Embedder) Embed(ctx context.Context, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = e.prefix[purpose] + text
		if strings.TrimSpace(inputs[i]) == "" {
			inputs[i] = "." // services refuse a blank
		}
	}
	vectors := make([][]float32, 0, len(texts))
	for size := e.batchSize; len(inputs) > 0; {
		batch := nextBatch(inputs, size)
		got, err := e.client.Embeddings(ctx, batch)
		switch {
		case errors.Is(err, memory.ErrInvalid) && len(batch) > 1:
			size = (len(batch) + 1) / 2
		case err != nil:
			return nil, err
		case len(vectors) > 0 && len(got[0]) != len(vectors[0]):
			return nil, memory.Errorf(memory.ErrUnavailable,
				"the model service sent vectors of %d numbers and then of %d; check that it serves one model by that name",
				len(vectors[0]), len(got[0]))
		default:
			vectors = append(vectors, got...)
			inputs = inputs[len(batch):]
		}
	}
	return vectors, nil
}

// nextBatch returns as many of the first inputs as fit in a request, and at least one.
func nextBatch(inputs []string, size int) []string {
	total := 0
	for i, input := range inputs {
		total += tokens.Estimate(input)
		if i == size || i > 0 && total > batchTokens {
			return inputs[:i]
		}
	}
	return inputs
}
