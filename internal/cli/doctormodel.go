package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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

// checkWeights returns a finding if a local model's weights differ from the packed copy that is
// run in their place. Damage that leaves a file's time alone shows nowhere else until the
// cache is cleared.
func (a *app) checkWeights() []loam.Finding {
	model, ok := a.embedder.(*lazyModel)
	if !ok {
		return nil
	}
	if _, err := model.open(); err != nil {
		return nil // the engine's check has said so
	}
	dir := a.settings.modelDir(model.name)
	if _, err := os.Stat(filepath.Join(dir, "model.safetensors")); errors.Is(err, fs.ErrNotExist) {
		return nil // the packed copy is enough
	}
	if unpacked, err := local.Open(dir, local.Options{}); err == nil {
		defer unpacked.Close()
		if unpacked.Model() == model.Model() {
			return nil
		}
	}
	return []loam.Finding{{Check: "model", Detail: fmt.Sprintf(
		"the weights in %s differ from their packed copy, so one of them is damaged; get the model again, and delete %s", dir, a.settings.localOptions().CacheDir)}}
}
