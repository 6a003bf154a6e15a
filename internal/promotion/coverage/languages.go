package coverage

import (
	"context"
	"sync"

	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/text"
)

// languages holds the languages that a model knows. They are measured when a fact is first not in English.
type languages struct {
	mu    sync.Mutex
	known *meaning.Languages
}

// reads reports whether the model knows a sentence's language.
func (m *model) reads(ctx context.Context, sentence string) (bool, error) {
	if text.IsEnglish(sentence) {
		return true, nil
	}
	l := m.languages
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known == nil {
		known, err := meaning.MeasureLanguages(ctx, m.embedder)
		if err != nil {
			return false, err
		}
		l.known = &known
	}
	return l.known.Reads(sentence), nil
}
