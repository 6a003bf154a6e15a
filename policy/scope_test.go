package policy_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loam-memory/loam/policy"
)

func TestNormalizeScopeTrimsSegmentsAndDropsEmptyOnes(t *testing.T) {
	for scope, want := range map[string]string{
		"repo/acme/api":     "repo/acme/api",
		"/ repo // Acme\t/": "repo/Acme",
		"my team/a":         "my team/a",
		"a/../b":            "a/../b",
		"/":                 "/",
		" / / ":             "/",
		"":                  "",
		"  ":                "",
	} {
		if got := policy.NormalizeScope(scope); got != want {
			t.Errorf("NormalizeScope(%q) = %q, want %q", scope, got, want)
		}
	}
}

func TestScopesMatchByWholeSegments(t *testing.T) {
	for _, c := range []struct {
		outer, inner    string
		equal, contains bool
	}{
		{"a/b", " a // b/", true, true},
		{"a", "a/b/c", false, true},
		{"/", "a", false, true},
		{"/", "//", true, true},
		{"a", "ab", false, false},
		{"a", "A", false, false},
		{"a/b", "a", false, false},
		{"a/b", "a/c", false, false},
		{"a", "/", false, false},
		{"", "a", false, false},
		{"/", "", false, false},
		{"", "", true, false},
	} {
		if got := policy.ScopeEqual(c.outer, c.inner); got != c.equal {
			t.Errorf("ScopeEqual(%q, %q) = %v", c.outer, c.inner, got)
		}
		if got := policy.ScopeContains(c.outer, c.inner); got != c.contains {
			t.Errorf("ScopeContains(%q, %q) = %v", c.outer, c.inner, got)
		}
	}
}

func TestScopeChainRunsFromScopeToRoot(t *testing.T) {
	for scope, want := range map[string][]string{
		"/a/b/": {"a/b", "a", "/"},
		"/":     {"/"},
		"":      nil,
	} {
		if got := policy.ScopeChain(scope); !slices.Equal(got, want) {
			t.Errorf("ScopeChain(%q) = %q, want %q", scope, got, want)
		}
	}
}

func TestScopeChainHoldsExactlyTheScopesThatContainIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scope := func() string {
		s := make([]byte, random.IntN(7))
		for i := range s {
			s[i] = "ab/ "[random.IntN(4)]
		}
		return string(s)
	}
	for range 10_000 {
		outer, inner := scope(), scope()
		inChain := slices.Contains(policy.ScopeChain(inner), policy.NormalizeScope(outer))
		if contains := policy.ScopeContains(outer, inner); contains != inChain {
			t.Fatalf("%q contains %q: %v, but is in its chain: %v", outer, inner, contains, inChain)
		}
	}
}
