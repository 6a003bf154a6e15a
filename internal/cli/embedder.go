package cli

import (
	"cmp"
	"context"
	"errors"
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

// modelDir returns where a model is: the folder that it names, or else where it is pulled to.
func (s *settings) modelDir(model string) string {
	if isModelFolder(model) {
		return expandHome(model)
	}
	return filepath.Join(s.home, "models", filepath.FromSlash(model))
}

// isModelFolder reports whether a model is named by a path. It looks only at the spelling, and not at
// the disk, so that a folder in a repository cannot stand in for a model of the same name.
func isModelFolder(model string) bool {
	return filepath.IsAbs(model) || strings.HasPrefix(model, ".") || strings.HasPrefix(model, "~/")
}

// isLocalModel reports whether name is that of a model that runs in this process, and not "none" or a URL.
func isLocalModel(name string) bool { return isModelFolder(name) || hub.ValidName(name) }

// downloadedModels lists the models that a pull has put in the home folder.
func (s *settings) downloadedModels() []string {
	if s.home == "" {
		return nil
	}
	return hub.Pulled(filepath.Join(s.home, "models"))
}

// The roles that a model can have.
const (
	embedderRole = "embedder"
	rerankerRole = "reranker"
)

// roleFile returns the file that names the model last pulled for a role.
func (s *settings) roleFile(role string) string { return filepath.Join(s.home, "models", role+".txt") }

// pulledModel returns the name of the model last pulled for a role, or "".
func (s *settings) pulledModel(role string) string {
	if s.home == "" {
		return ""
	}
	name, _ := os.ReadFile(s.roleFile(role))
	return strings.TrimSpace(string(name))
}

func (s *settings) embedderName() string {
	return choiceOf(cmp.Or(s.Embedder, s.pulledModel(embedderRole), "none")).Model
}

func (s *settings) localModelOptions() local.Options {
	if s.home == "" {
		return local.Options{}
	}
	return local.Options{CacheDir: filepath.Join(s.home, "cache", "models")}
}

// newEmbedder returns nil if there is no embedder.
func (s *settings) newEmbedder() (embedding.Embedder, error) {
	name := s.embedderName()
	switch {
	case name == "none":
		return nil, nil
	case strings.Contains(name, "://"):
		return remote.New(name, remote.Options{
			Model:         s.EmbedderModel,
			APIKey:        s.EmbedderAPIKey,
			QueryPrefix:   s.EmbedderQueryPrefix,
			PassagePrefix: s.EmbedderPassagePrefix,
		})
	case isLocalModel(name):
		open := sync.OnceValues(func() (*local.Embedder, error) { return openModel(s, name, local.Open) })
		return &lazyModel{name: name, open: open}, nil
	default:
		return nil, usagef("unknown embedder %q; give none, a URL, a model such as %s, or a folder such as ./model", name, defaultModel)
	}
}

// openModel always fails with ErrUnavailable. The engine would take ErrInvalid for a fault in the text being embedded.
func openModel[T any](s *settings, name string, open func(string, local.Options) (*T, error)) (*T, error) {
	dir := s.modelDir(name)
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) && !isModelFolder(name) {
		return nil, memory.Errorf(memory.ErrUnavailable, "the model %s is not here; run 'loam model pull %[1]s'", name)
	}
	model, err := open(dir, s.localModelOptions())
	switch {
	case err == nil:
		return model, nil
	case isModelFolder(name):
		return nil, memory.Errorf(memory.ErrUnavailable, "%s", err.Error())
	default:
		return nil, memory.Errorf(memory.ErrUnavailable, "%s; 'loam model pull %s' mends a damaged model", err.Error(), name)
	}
}

// A lazyModel is an embedder that opens its model on first use, so most commands never load it.
// If the model cannot be opened, it acts as an embedder that is down: writes and recall by words still work.
type lazyModel struct {
	name string
	open func() (*local.Embedder, error)
}

// Name lets the engine's check notice that the files behind this name have changed.
func (m *lazyModel) Name() string {
	if dir, err := filepath.Abs(expandHome(m.name)); err == nil && isModelFolder(m.name) {
		return dir
	}
	return m.name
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
	name := s.pulledModel(rerankerRole)
	if name == "" {
		return nil
	}
	return lazyReranker(sync.OnceValues(func() (*local.Reranker, error) { return openModel(s, name, local.OpenReranker) }))
}

// A lazyReranker opens its model on first use.
type lazyReranker func() (*local.Reranker, error)

func (open lazyReranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	model, err := open()
	if err != nil {
		return nil, err
	}
	return model.Score(ctx, query, texts)
}
