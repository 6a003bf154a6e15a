package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// allRepositories is the scope above every repository's. A model that names it means its own repository.
const allRepositories = "repo"

// checkScope refuses a write to a scope that the model seems to have made up: one that the home does
// not read, and in which nobody has stored anything. With no home, there is no better scope to name.
func (env Env) checkScope(ctx context.Context, named string) error {
	scope, err := core.CleanScope(named)
	if err != nil {
		return err
	}
	home := policy.NormalizeScope(env.Home.Scope)
	if scope == home {
		return nil
	}
	if scope == allRepositories {
		return env.refuseScope(scope, "is read by every repository")
	}
	if home == "" || env.Home.Personal || policy.ScopeContains(scope, home) {
		return nil
	}
	stats, err := env.Engine.Stats(ctx, env.Caller)
	if err != nil {
		return err
	}
	// In a repository, a bare word such as "project" is refused even if an earlier mistake put memories there.
	isBareWord := policy.ScopeContains(allRepositories, home) && !strings.Contains(scope, "/")
	if stats.ByScope[scope] > 0 && !isBareWord {
		return nil
	}
	if env.Caller.Within != "" && !policy.ScopeContains(env.Caller.Within, scope) {
		return nil // the engine refuses it as forbidden
	}
	return env.refuseScope(scope, "is not one that recall reads here")
}

func (env Env) refuseScope(scope, why string) error {
	home := "the default one"
	if env.Home.Scope != "" && !env.Home.Personal {
		home = env.Home.Scope
	}
	return memory.Errorf(memory.ErrInvalid, `nothing was stored: scope %q %s; leave scope out to use %s, or pass "/" for the whole team`,
		scope, why, home)
}

// advice returns what the model should know or do after a write to the scope that it named. It may return "".
func (env Env) advice(named string, stored loam.Remembered, related []memory.Memory) string {
	advice := adviceOn(stored.Memory, related)
	scope := stored.Memory.Scope
	if strings.TrimSpace(named) == "" || scope == policy.RootScope || slices.Contains(policy.ScopeChain(env.Home.Scope), scope) {
		return advice
	}
	unread := fmt.Sprintf("Recall finds this only if given scope %q. If that was not meant, remember it again with no scope.", scope)
	return strings.TrimSpace(unread + " " + advice)
}
