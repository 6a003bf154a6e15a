// Package embedding defines what lets an engine recall by meaning: a model that
// turns texts into vectors, which lie close together when the texts are about
// the same thing.
//
// Give an [Embedder] to the engine in its options. The engine embeds each memory as a
// [Passage], after the write and never as a part of it, and each question as a [Query].
// It ranks by words as well, so recall still works without an embedder, or while one is
// down. A [Reranker] is an optional second model, which reorders the best results.
//
// Package local runs a model in the process, and package remote calls one over HTTP.
// To use anything else, implement the two methods of [Embedder], as the example shows.
package embedding

import "context"

// An Embedder turns texts into vectors. It must be safe for concurrent use.
type Embedder interface {
	// Model describes the vectors. It is the same on every call.
	Model() Model

	// Embed returns one vector for each text, in order. The vectors all have the same length, and are
	// compared by cosine. An error of kind memory.ErrInvalid says that a text was refused and always
	// will be. After any other error, the texts are tried again later.
	Embed(ctx context.Context, purpose Purpose, texts []string) ([][]float32, error)
}

// A Model identifies the vectors that an [Embedder] makes.
type Model struct {
	// ID is stored with each vector, and only vectors with the same ID are compared.
	// It must change when the weights do.
	ID string
	// MaxTokens is how much of a text the model reads, or 0 if that is unknown.
	// Longer memories are embedded in passages.
	MaxTokens int
}

// Purpose says what a text is for. Some models embed a question and its answer differently.
type Purpose int

// The purposes.
const (
	Passage Purpose = iota // to be stored and found
	Query                  // to search with
)

// A Reranker scores texts by reading each one together with the query. That is slower than
// comparing vectors, and more accurate. It must be safe for concurrent use.
type Reranker interface {
	// Score returns a logit for each text, in order: the higher, the better it answers.
	Score(ctx context.Context, query string, texts []string) ([]float32, error)
}
