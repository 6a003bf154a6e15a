package policy

import "strings"

// RootScope is the scope of the whole team, and the ancestor of every other.
const RootScope = "/"

// NormalizeScope trims each segment of a scope and drops the empty ones. Case
// is kept. A scope of only slashes is [RootScope]; a blank one is "", which
// means unset and never root.
func NormalizeScope(scope string) string {
	var segments []string
	for segment := range strings.SplitSeq(scope, "/") {
		segment = strings.TrimSpace(segment)
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	if len(segments) == 0 && strings.Contains(scope, "/") {
		return RootScope
	}
	return strings.Join(segments, "/")
}

// ScopeEqual reports whether a and b are the same scope once normalised.
func ScopeEqual(a, b string) bool { return NormalizeScope(a) == NormalizeScope(b) }

// ScopeContains reports whether inner is outer or lies below it: "a" contains
// "a/b" but not "ab". An unset scope contains nothing and lies in nothing.
func ScopeContains(outer, inner string) bool {
	outer, inner = NormalizeScope(outer), NormalizeScope(inner)
	if outer == "" || inner == "" {
		return false
	}
	return outer == RootScope || outer == inner || strings.HasPrefix(inner, outer+"/")
}

// ScopeChain returns the scopes that a read at scope sees: scope and its ancestors, nearest first
// and ending with [RootScope]. It returns nil for an unset scope.
func ScopeChain(scope string) []string {
	scope = NormalizeScope(scope)
	if scope == "" {
		return nil
	}
	var chain []string
	for scope != "" && scope != RootScope {
		chain = append(chain, scope)
		scope = scope[:max(0, strings.LastIndexByte(scope, '/'))]
	}
	return append(chain, RootScope)
}
