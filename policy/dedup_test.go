package policy_test

import (
	"encoding/json"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/loam-memory/loam/policy"
)

func TestDedupKeyMatchesRigAdapters(t *testing.T) {
	const want = "78028f2415a7930cc609ed0591f76161f96db178f1c163151640f645f07db967"
	if got := policy.DedupKey(policy.DemotedMessage, "conv-1", "user", "", "hello"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDedupKeyDependsOnEveryFieldAndItsBounds(t *testing.T) {
	seen := map[string][5]string{}
	for _, f := range [][5]string{
		{"demoted_message", "c", "user", "a", "hi"},
		{"compaction_summary", "c", "user", "a", "hi"},
		{"demoted_message", "d", "user", "a", "hi"},
		{"demoted_message", "c", "tool", "a", "hi"},
		{"demoted_message", "c", "user", "a/", "hi"},
		{"demoted_message", "c", "user", "a", "Hi"},
		{"demoted_message", "c", "user", "", "ahi"},
	} {
		key := policy.DedupKey(policy.FrameKind(f[0]), f[1], f[2], f[3], f[4])
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q share a key", f, other)
		}
		seen[key] = f
	}
}

func TestDedupSetAdmitsEachKeyOnceAmongRacingCallers(t *testing.T) {
	var (
		set      policy.DedupSet
		admitted atomic.Int32
		callers  sync.WaitGroup
	)
	for range 8 {
		callers.Go(func() {
			for key := range 500 {
				if set.Add(strconv.Itoa(key)) {
					admitted.Add(1)
				}
			}
		})
	}
	callers.Wait()
	if got := admitted.Load(); got != 500 {
		t.Errorf("admitted %d keys, want 500", got)
	}
}

func TestDedupSetAdmitsARemovedKeyAgain(t *testing.T) {
	var set policy.DedupSet
	set.Remove("a")
	set.Add("a")
	set.Remove("a")
	if !set.Add("a") {
		t.Error("a removed key is still there")
	}
}

func checkSaved(t *testing.T, set *policy.DedupSet, want string) {
	t.Helper()
	if got, err := json.Marshal(set); err != nil || string(got) != want {
		t.Errorf("saved %s, %v; want %s", got, err, want)
	}
}

func TestDedupSetLoadsByMergingAndSavesSorted(t *testing.T) {
	var set policy.DedupSet
	checkSaved(t, &set, `[]`)
	set.Add("b")
	if err := json.Unmarshal([]byte(`["c","a","c"]`), &set); err != nil {
		t.Fatal(err)
	}
	checkSaved(t, &set, `["a","b","c"]`)
}

func TestDedupSetLoadsNothingFromDamagedInput(t *testing.T) {
	for _, damaged := range []string{`["a",1]`, `["a"`, `{"a":true}`} {
		var set policy.DedupSet
		if err := json.Unmarshal([]byte(damaged), &set); err == nil {
			t.Errorf("loaded %s", damaged)
		}
		checkSaved(t, &set, `[]`)
	}
}
