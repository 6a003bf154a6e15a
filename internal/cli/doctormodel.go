package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding/local"
)

// Name lets the engine's check notice that the model of this name has become another.
func (m *lazyModel) Name() string {
	if dir, err := filepath.Abs(expandHome(m.name)); err == nil && isFolder(m.name) {
		return dir
	}
	return m.name
}

// checkWeights adds a finding if a local model's weights differ from the packed copy that is
// run in their place. Damage that leaves a file's time alone shows nowhere else until the
// cache is cleared.
func (a *app) checkWeights(found []loam.Finding) []loam.Finding {
	model, ok := a.embedder.(*lazyModel)
	if !ok || slices.ContainsFunc(found, func(f loam.Finding) bool { return f.Check == "model" || f.Check == "store" }) {
		return found
	}
	dir := a.settings.modelDir(model.name)
	if _, err := os.Stat(filepath.Join(dir, "model.safetensors")); errors.Is(err, fs.ErrNotExist) {
		return found // the packed copy is enough
	}
	if unpacked, err := local.Open(dir, local.Options{}); err == nil {
		defer unpacked.Close()
		if unpacked.Model() == model.Model() {
			return found
		}
	}
	return append(found, loam.Finding{Check: "model", Detail: "the weights in " + dir + " are damaged, though their packed copy still works; get the model again"})
}
