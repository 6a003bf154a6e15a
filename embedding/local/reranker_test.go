package local_test

import (
	"errors"
	"testing"

	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

func TestRerankerScoresUntilClosed(t *testing.T) {
	dir := t.TempDir()
	check(t, berttest.WriteCrossEncoder(dir))
	r, err := local.OpenReranker(dir, local.Options{})
	check(t, err)
	if s, err := r.Score(t.Context(), "q", []string{"a", "b", "a"}); err != nil || s[0] == s[1] || s[0] != s[2] {
		t.Errorf("got %v, %v", s, err)
	}
	check(t, r.Close())
	if _, err := r.Score(t.Context(), "q", []string{"a"}); !errors.Is(err, memory.ErrClosed) {
		t.Errorf("after Close, got %v", err)
	}
}

func TestOpenRerankerRefusesASentenceModel(t *testing.T) {
	if _, err := local.OpenReranker(tiny(t), local.Options{}); !errors.Is(err, memory.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
