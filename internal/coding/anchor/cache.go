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
	// fateLife is the life of what became of an anchor, unless git's index changes first.
	fateLife = time.Hour
	// retryAfter is how long work that ran out of time is not tried again.
	retryAfter = 5 * time.Minute
	// worthKeeping is the least time that an answer which can be outdated must have taken. So in a small
	// repository, every answer is fresh.
	worthKeeping = 150 * time.Millisecond
)

// A keptAnswer is a file of the cache.
type keptAnswer[T any] struct {
	Answer  T
	Expires time.Time
}

// cached returns what work gave for a key within its life, or else does the work. A call that has no
// deadline does not settle for an answer that may be outdated.
func cached[T any](t *tree, life time.Duration, key []any, work func() (T, error)) (T, error) {
	if t.cacheDir == "" {
		return work()
	}
	spelled, _ := json.Marshal(append(key, t.top)) // it holds only plain data
	file := filepath.Join(core.AnchorCache(t.cacheDir), fmt.Sprintf("%.16x", sha256.Sum256(spelled)))
	var kept keptAnswer[T]
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &kept) == nil {
		_, isInAHurry := t.ctx.Deadline()
		if left := time.Until(kept.Expires); left > 0 && isInAHurry || left > always/2 {
			return kept.Answer, nil
		}
	}

	began := time.Now()
	answer, err := work()
	wasSlow := time.Since(began) > worthKeeping
	switch {
	case err == nil && (wasSlow || life == always):
		keep(file, keptAnswer[T]{Answer: answer, Expires: began.Add(life)})
	case t.ctx.Err() != nil && wasSlow: // so that the next prompts do not wait for it too
		keep(file, keptAnswer[T]{Expires: began.Add(retryAfter)})
	}
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// keep writes a file of the cache. If that fails, the work is just done again next time.
func keep[T any](file string, answer keptAnswer[T]) {
	data, _ := json.Marshal(answer)
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = os.WriteFile(file, data, 0o600)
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
