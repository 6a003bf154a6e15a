package hook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// notes are what one event of a conversation leaves for the next. Losing them costs a repeat.
type notes struct {
	// Shown is the ids that the agent has been told of since it was last compacted.
	Shown []string `json:"shown,omitempty"`
	// Prompts, which are masked, wait for the reply that they will be stored with.
	Prompts []said `json:"prompts,omitempty"`
}

type said struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

func (h *Hook) notesFile() string {
	return filepath.Join(h.StateDir, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(h.Session))))
}

func (h *Hook) loadNotes() (n notes) {
	if data, err := os.ReadFile(h.notesFile()); err != nil || json.Unmarshal(data, &n) != nil {
		return notes{}
	}
	return n
}

func (h *Hook) saveNotes(n notes) error {
	if len(n.Shown)+len(n.Prompts) == 0 {
		if err := os.Remove(h.notesFile()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(n)
	return errors.Join(err, os.MkdirAll(h.StateDir, 0o700), os.WriteFile(h.notesFile(), data, 0o600))
}

func (h *Hook) dropOldNotes() {
	entries, _ := os.ReadDir(h.StateDir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(h.StateDir, entry.Name())) // the next start tries again
		}
	}
}
