package policy

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/blake3"
)

// DedupKey identifies a frame by its content: the BLAKE3 hash of the arguments
// joined by NUL, in lower-case hex. It is the key that Rig memory adapters use,
// and not the rule by which Loam's own store finds duplicates.
//
// The arguments are hashed as they are, so pass scope through [NormalizeScope]
// if its spelling may vary; no scope is "". Only text may safely contain NUL.
func DedupKey(kind FrameKind, conversationID, role, scope, text string) string {
	sum := blake3.Sum256([]byte(strings.Join([]string{string(kind), conversationID, role, scope, text}, "\x00")))
	return hex.EncodeToString(sum[:])
}

// A DedupSet remembers which keys this process has seen. It is saved and loaded
// as JSON. The zero DedupSet is empty, and it is safe for concurrent use.
type DedupSet struct {
	mu   sync.Mutex
	keys map[string]struct{}
}

// Add adds key and reports whether it was absent. Of any number of concurrent
// calls with one new key, exactly one returns true.
func (s *DedupSet) Add(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.keys[key]; ok {
		return false
	}
	if s.keys == nil {
		s.keys = map[string]struct{}{}
	}
	s.keys[key] = struct{}{}
	return true
}

// Remove forgets key, so that a write that failed after [DedupSet.Add] can be
// tried again.
func (s *DedupSet) Remove(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.keys, key)
}

// MarshalJSON saves the keys as a sorted array, so equal sets give equal bytes.
func (s *DedupSet) MarshalJSON() ([]byte, error) {
	s.mu.Lock()
	keys := slices.AppendSeq(make([]string, 0, len(s.keys)), maps.Keys(s.keys))
	s.mu.Unlock()
	slices.Sort(keys)
	return json.Marshal(keys)
}

// UnmarshalJSON adds the keys of a saved set to those in s. On an error it adds
// none.
func (s *DedupSet) UnmarshalJSON(data []byte) error {
	var keys []string
	if err := json.Unmarshal(data, &keys); err != nil {
		return fmt.Errorf("a saved dedup set is an array of strings: %w", err)
	}
	for _, key := range keys {
		s.Add(key)
	}
	return nil
}
