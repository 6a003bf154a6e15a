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
// started without them needs in order to see the same memories.
func (s *settings) unsaved() (unsaved []setup.Setting, err error) {
	if s.home == "" {
		return nil, errors.New("there is no folder for Loam; set LOAM_HOME")
	}
	saved, err := s.reread()
	if err != nil {
		return nil, err
	}
	now := s.config
	switch {
	case now.Server != "":
		now.Store = cmp.Or(saved.Store, filepath.Join(s.home, "loam.db"))
		_, err = client.New(now.Server, client.Options{})
	case now.Store == "inmem:":
		err = usagef("the store inmem: keeps nothing between runs; name a file or a postgres:// URL")
	case now.isPath():
		now.Store, err = filepath.Abs(now.Store)
	}
	if err == nil && now.Embedder != "" && isFolder(now.Embedder) {
		now.Embedder, err = filepath.Abs(expandHome(now.Embedder))
	}
	add := func(key, value, was, shown string) {
		if value != was {
			unsaved = append(unsaved, setup.Setting{Key: key, Value: value, Shown: cmp.Or(shown, value, `""`)})
		}
	}
	const hidden = "(hidden)"
	add("store", now.Store, cmp.Or(saved.Store, filepath.Join(s.home, "loam.db")), now.storeName())
	add("server", now.Server, saved.Server, "")
	add("api_key", now.APIKey, saved.APIKey, hidden)
	add("tenant", s.named.Tenant, saved.Tenant, "")
	add("user", s.named.User, saved.User, "")
	add("capture", now.Capture, saved.Capture, "")
	add("embedder", now.Embedder, saved.Embedder, (&config{Store: now.Embedder}).storeName())
	add("embedder_model", now.EmbedderModel, saved.EmbedderModel, "")
	add("embedder_api_key", now.EmbedderAPIKey, saved.EmbedderAPIKey, hidden)
	return unsaved, err
}

// movedHome returns Loam's folder if a variable of the shell chose it, and else "".
func (s *settings) movedHome() string {
	if os.Getenv("LOAM_HOME") == "" && os.Getenv("XDG_DATA_HOME") == "" {
		return ""
	}
	return s.home
}
