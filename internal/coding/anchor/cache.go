package anchor

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
)

const (
	// always is the life of an answer that only an erasure outdates.
	always = 100 * 365 * 24 * time.Hour
	// worthKeeping is the least time that an answer which can be outdated must have taken. So in a small
	// repository, every answer is fresh.
	worthKeeping = 150 * time.Millisecond
)

// cached returns what work gave for a key within its life, or else does the work.
func cached[T any](t *tree, life time.Duration, key []any, work func() (T, error)) (T, error) {
	if t.cacheDir == "" {
		return work()
	}
	spelled, _ := json.Marshal(append(key, t.top)) // it holds only plain data
	file := filepath.Join(core.AnchorCache(t.cacheDir), fmt.Sprintf("%.16x", sha256.Sum256(spelled)))
	if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) < life {
		var kept T
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &kept) == nil {
			return kept, nil
		}
	}
	began := time.Now()
	answer, err := work()
	if err != nil {
		var none T
		return none, err
	}
	if life == always || time.Since(began) > worthKeeping {
		data, _ := json.Marshal(answer)
		_ = os.MkdirAll(filepath.Dir(file), 0o700) // if either fails, the work is done again next time
		_ = os.WriteFile(file, data, 0o600)
	}
	return answer, nil
}

// version changes when git's index does, as it does on a commit, a checkout or a merge.
func (t *tree) version() (version time.Time) {
	gitDir := filepath.Join(t.top, ".git")
	if pointer, err := os.ReadFile(gitDir); err == nil { // a worktree or a submodule
		gitDir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(t.top, gitDir)
		}
	}
	if info, err := os.Stat(filepath.Join(gitDir, "index")); err == nil {
		version = info.ModTime()
	}
	return version
}
