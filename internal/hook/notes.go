package hook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// notes are what one event of a conversation leaves for the next. Losing them costs a repeat.
type notes struct {
	// Shown is the ids that the agent has been told of since it was last compacted.
	Shown []string `json:"shown,omitempty"`
	// Waiting is what has been said, masked, and is not stored yet.
	Waiting []said `json:"waiting,omitempty"`
	// Heard says that prompts come here as events, so the transcript is not needed for them.
	// Withheld says that the last one was not to be captured, and so nor is its reply.
	Heard    bool `json:"heard,omitempty"`
	Withheld bool `json:"withheld,omitempty"`
	// Replied is a hash of the last reply, until the next prompt. Refs is the latest refs given.
	Replied string   `json:"replied,omitempty"`
	Refs    []string `json:"refs,omitempty"`
}

type said struct {
	Speaker string    `json:"speaker"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	Ref     string    `json:"ref,omitempty"`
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
