package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/embedding/remote"
	"github.com/loam-memory/loam/internal/encoder/hub"
	"github.com/loam-memory/loam/memory"
)

const defaultModel = "sentence-transformers/all-MiniLM-L6-v2"

// modelDir returns where a model is: the folder that it names, or else where it is pulled to.
func (s *settings) modelDir(model string) string {
	if isFolder(model) {
		return expandHome(model)
	}
	return filepath.Join(s.home, "models", filepath.FromSlash(model))
}

// isFolder goes by the spelling alone, so that a folder in a repository cannot stand in for a model.
func isFolder(model string) bool {
	return filepath.IsAbs(model) || strings.HasPrefix(model, ".") || strings.HasPrefix(model, "~/")
}

// The roles of a model. A file of that name holds the one that was last pulled for it.
const (
	embedderRole = "embedder"
	rerankerRole = "reranker"
)

func (s *settings) roleFile(role string) string { return filepath.Join(s.home, "models", role+".txt") }

func (s *settings) pulled(role string) string {
	if s.home == "" {
		return ""
	}
	name, _ := os.ReadFile(s.roleFile(role))
	return strings.TrimSpace(string(name))
}

func (s *settings) embedderName() string { return cmp.Or(s.Embedder, s.pulled(embedderRole), "none") }

func (s *settings) localOptions() local.Options {
	if s.home == "" {
		return local.Options{}
	}
	return local.Options{CacheDir: filepath.Join(s.home, "cache", "models")}
}

// newEmbedder returns nil for none.
func (s *settings) newEmbedder() (embedding.Embedder, error) {
	switch name := s.embedderName(); {
	case name == "none":
		return nil, nil
	case strings.Contains(name, "://"):
		return remote.New(name, remote.Options{
			Model: s.EmbedderModel, APIKey: s.EmbedderAPIKey, QueryPrefix: s.EmbedderQueryPrefix, PassagePrefix: s.EmbedderPassagePrefix,
		})
	case isFolder(name) || hub.ValidName(name):
		return &lazyModel{name: name, open: sync.OnceValues(func() (*local.Embedder, error) { return openModel(s, name, local.Open) })}, nil
	default:
		return nil, usagef("unknown embedder %q; give none, a URL, a model such as %s, or a folder such as ./model", name, defaultModel)
	}
}

func openModel[T any](s *settings, name string, open func(string, local.Options) (*T, error)) (*T, error) {
	dir := s.modelDir(name)
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) && !isFolder(name) {
		return nil, memory.Errorf(memory.ErrUnavailable, "the model %s is not here; run 'loam model pull %[1]s'", name)
	}
	model, err := open(dir, s.localOptions())
	if err != nil && !isFolder(name) {
		err = fmt.Errorf("%w; 'loam model pull %s' mends a damaged model", err, name)
	}
	if err != nil { // and not ErrInvalid, which would blame the text being embedded
		return nil, memory.Errorf(memory.ErrUnavailable, "%s", err.Error())
	}
	return model, nil
}

// A lazyModel is opened when it is first needed, which for most commands is never. If it
// cannot be, it is an embedder that is down: writes and words still work.
type lazyModel struct {
	name string
	open func() (*local.Embedder, error)
}

func (m *lazyModel) Model() embedding.Model {
	model, err := m.open()
	if err != nil {
		return embedding.Model{ID: m.name}
	}
	return model.Model()
}

func (m *lazyModel) Embed(ctx context.Context, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	model, err := m.open()
	if err != nil {
		return nil, err
	}
	return model.Embed(ctx, purpose, texts)
}

// newReranker returns nil if none has been pulled.
func (s *settings) newReranker() embedding.Reranker {
	name := s.pulled(rerankerRole)
	if name == "" {
		return nil
	}
	return lazyReranker(sync.OnceValues(func() (*local.Reranker, error) { return openModel(s, name, local.OpenReranker) }))
}

type lazyReranker func() (*local.Reranker, error)

func (open lazyReranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	model, err := open()
	if err != nil {
		return nil, err
	}
	return model.Score(ctx, query, texts)
}
