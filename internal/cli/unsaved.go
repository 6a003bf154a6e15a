package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/coding/setup"
)

// unsaved returns the settings that came from flags and variables, and that a server
// started without them needs in order to see the same memories, and use the same models.
func (s *settings) unsaved() ([]setup.Setting, error) {
	if s.home == "" {
		return nil, errors.New("there is no folder for Loam; set LOAM_HOME")
	}
	saved, err := s.rereadConfig()
	if err != nil {
		return nil, err
	}
	saved.Store = cmp.Or(saved.Store, s.defaultStore())
	current, err := s.configToSave(saved.Store)
	if err != nil {
		return nil, err
	}

	var unsaved []setup.Setting
	add := func(key, value, savedValue, shown string) {
		if value != savedValue {
			unsaved = append(unsaved, setup.Setting{Key: key, Value: value, Shown: cmp.Or(shown, value, `""`)})
		}
	}
	const hidden = "(hidden)"
	add("store", current.Store, saved.Store, current.storeName())
	add("server", current.Server, saved.Server, "")
	add("sync_server", current.SyncServer, saved.SyncServer, "")
	add("api_key", current.APIKey, saved.APIKey, hidden)
	add("tenant", s.explicitTenant, saved.Tenant, "")
	add("user", s.explicitUser, saved.User, "")
	add("capture", current.Capture, saved.Capture, "")
	add("learn", current.Learn, saved.Learn, "")
	add("embedder", current.Embedder, saved.Embedder, withoutCredentials(current.Embedder))
	add("embedder_model", current.EmbedderModel, saved.EmbedderModel, "")
	add("embedder_api_key", current.EmbedderAPIKey, saved.EmbedderAPIKey, hidden)
	add("llm", current.LLM, saved.LLM, withoutCredentials(current.LLM))
	add("llm_model", current.LLMModel, saved.LLMModel, "")
	add("llm_api_key", current.LLMAPIKey, saved.LLMAPIKey, hidden)
	add("llm_apply_verdicts", current.LLMApplyVerdicts, saved.LLMApplyVerdicts, "")
	return unsaved, nil
}

// configToSave returns the current settings, checked and with their paths made absolute.
// If a server is set, the store stays as it was saved.
func (s *settings) configToSave(savedStore string) (c config, err error) {
	c = s.config
	switch {
	case c.Server != "":
		c.Store = savedStore
		_, err = client.New(c.Server, client.Options{}) // only to check the address
	case c.Store == "inmem:":
		err = usagef("the store inmem: keeps nothing between runs; name a file or a postgres:// URL")
	case c.storeIsPath():
		c.Store, err = filepath.Abs(c.Store)
	}
	if err == nil && isModelFolder(c.Embedder) {
		c.Embedder, err = filepath.Abs(expandHome(c.Embedder))
	}
	return c, err
}

// movedHome returns Loam's folder if an environment variable chose it, and otherwise "".
func (s *settings) movedHome() string {
	if os.Getenv("LOAM_HOME") == "" && os.Getenv("XDG_DATA_HOME") == "" {
		return ""
	}
	return s.home
}
