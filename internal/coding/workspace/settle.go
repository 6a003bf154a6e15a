package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// An Engine is a store or a server, as far as choosing a scope needs it.
type Engine interface {
	List(context.Context, memory.Caller, loam.Listing) (loam.Page, error)
	Stats(context.Context, memory.Caller) (loam.Stats, error)
}

// Evidence is what tells whose a scope is.
type Evidence struct {
	Engine Engine
	Caller memory.Caller
	Claims Claims
	// DryRun says to read the claims, and make none.
	DryRun bool
}

// Settle chooses the scope of a repository that has none pinned, and sets Doubt if the choice may be wrong.
// For any other workspace it asks nothing of the engine or of git.
func (w *Workspace) Settle(ctx context.Context, e Evidence) error {
	w.claims = e.Claims
	if !w.Unpinned() {
		return nil
	}
	r := *w.derived
	held, err := e.heldScopes(ctx, r)
	if err == nil {
		w.Scope, w.Doubt = e.choose(r, held)
		if w.Scope == r.uniqueScope() {
			_, err = e.holds(ctx, w.Scope) // the key may not reach it
		}
	}
	if !errors.Is(err, memory.ErrForbidden) {
		return err
	}
	// A server names a key's scope only in the text of a refusal. The first release's servers offer no other way to learn it.
	_, within, confined := strings.Cut(err.Error(), "confined to ")
	if !confined {
		return err
	}
	w.Scope, w.Doubt = r.scopeWithin(within), ""
	if owner := e.Claims.owner(w.Scope); owner != "" && owner != r.id {
		w.Doubt = fmt.Sprintf("another repository uses %s too, but the key is confined to %s; "+
			"to keep them apart, use another key and set git config %s",
			w.Scope, within, scopeSetting)
	}
	return nil
}

// scopeWithin returns the repository's name that is at or below a key's scope, spelled as the key spells it.
// If there is none, it returns the first release's name, which the server will refuse with its reason.
func (r repository) scopeWithin(within string) string {
	depth := strings.Count(within, "/") + 1
	for _, scope := range []string{r.firstScope, r.usualScope, r.uniqueScope()} {
		if policy.ScopeContains(strings.ToLower(within), strings.ToLower(scope)) {
			below := strings.Split(scope, "/")[depth:]
			return policy.NormalizeScope(within + "/" + strings.Join(below, "/"))
		}
	}
	return r.firstScope
}

// heldScopes returns the scopes that have memories and may be the repository's, the likeliest first.
func (e Evidence) heldScopes(ctx context.Context, r repository) ([]string, error) {
	usualIsHeld, err := e.holds(ctx, r.usualScope)
	if err != nil {
		return nil, err
	}
	if usualIsHeld && !r.differsOnlyInCase(r.usualScope) {
		return []string{r.usualScope}, nil
	}
	stats, err := e.Engine.Stats(ctx, e.Caller)
	if err != nil {
		return nil, err
	}
	likeliest := []string{r.usualScope, r.firstScope}
	if r.differsOnlyInCase(r.usualScope) {
		slices.Reverse(likeliest)
	}
	var held []string
	for _, scope := range append(likeliest, slices.Sorted(maps.Keys(stats.ByScope))...) {
		isNamed := slices.Contains(likeliest, scope) || r.differsOnlyInCase(scope)
		if isNamed && stats.ByScope[scope] > 0 && !slices.Contains(held, scope) {
			held = append(held, scope)
		}
	}
	return held, nil
}

// differsOnlyInCase reports whether scope is what the first release made of the same remote in other letter case.
func (r repository) differsOnlyInCase(scope string) bool {
	return r.host != "" && scope != r.firstScope && strings.EqualFold(scope, r.firstScope)
}

// holds reports whether one of the newest memories that a scope reads is its own. That is far quicker than counting.
func (e Evidence) holds(ctx context.Context, scope string) (bool, error) {
	page, err := e.Engine.List(ctx, e.Caller, loam.Listing{Filter: loam.Filter{Scope: scope, All: true}, Limit: 20})
	return slices.ContainsFunc(page.Memories, func(m memory.Memory) bool { return m.Scope == scope }), err
}

// choose returns the repository's scope, given those that have memories, and any doubt about it.
func (e Evidence) choose(r repository, held []string) (scope, doubt string) {
	for _, scope := range held {
		owner := e.Claims.owner(scope)
		if owner == "" || owner == r.id {
			return scope, r.doubtOnKeeping(scope, held, owner == r.id)
		}
	}
	scope = r.usualScope
	if slices.Contains(held, scope) || !e.mayTake(scope, r) {
		scope = r.uniqueScope()
	}
	if len(held) > 0 && scope == r.uniqueScope() {
		doubt = fmt.Sprintf("%s is another repository's, so this one uses %s; if they are one project, run: %s",
			held[0], scope, pinCommand(held[0]))
	}
	return scope, doubt
}

// mayTake claims an empty scope at once, so that two repositories that start together do not both choose it.
func (e Evidence) mayTake(scope string, r repository) bool {
	if e.DryRun {
		owner := e.Claims.owner(scope)
		return owner == "" || owner == r.id
	}
	return e.Claims.take(scope, r.id)
}

// doubtOnKeeping returns what the user should know when a repository keeps a scope that has memories, or "".
func (r repository) doubtOnKeeping(scope string, held []string, claimed bool) string {
	for _, other := range held {
		if other != scope && strings.EqualFold(other, scope) {
			return fmt.Sprintf("this repository has memories in both %s and %s, and uses the first; for the second, run: %s",
				scope, other, pinCommand(other))
		}
	}
	if claimed || r.hasRemote && strings.EqualFold(scope, r.usualScope) {
		return ""
	}
	own := r.usualScope
	if own == scope {
		own = r.uniqueScope()
	}
	return fmt.Sprintf("using %s, which has memories, though other repositories can have that name; if they are another's, run: %s",
		scope, pinCommand(own))
}

// pinCommand returns the shell command that pins a scope.
func pinCommand(scope string) string {
	return "git config " + scopeSetting + " '" + strings.ReplaceAll(scope, "'", `'\''`) + "'"
}
