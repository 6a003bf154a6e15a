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

// checkWeights returns a finding if a local model's weights differ from their packed copy in the cache.
// The packed copy is what runs, so damage to the weights that leaves their modification time unchanged
// would otherwise go unnoticed until the cache is cleared.
func checkWeights(s *settings, model *lazyModel) []loam.Finding {
	if _, err := model.open(); err != nil {
		return nil // the engine's check has reported this
	}
	dir := s.modelDir(model.name)
	if _, err := os.Stat(filepath.Join(dir, "model.safetensors")); errors.Is(err, fs.ErrNotExist) {
		return nil // the packed copy is enough
	}
	if unpacked, err := local.Open(dir, local.Options{}); err == nil {
		defer unpacked.Close()
		if unpacked.Model() == model.Model() {
			return nil
		}
	}
	detail := fmt.Sprintf("the weights in %s differ from their packed copy, so one of them is damaged; get the model again, and delete %s",
		dir, s.localModelOptions().CacheDir)
	return []loam.Finding{{Check: "model", Detail: detail}}
}
