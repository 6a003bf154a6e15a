package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

const demoPage = `# The shop

## Storage

Orders are stored in a MySQL 8 database.

## Releases

Releases go out through the Argo pipeline on Tuesdays. Never deploy by hand.
`

// demoPromotion has agents use the demo's two most important facts, and lints docs made in dir.
func (a *app) demoPromotion(engine *loam.Engine, caller memory.Caller, dir string) (promote.Report, error) {
	facts, err := engine.Lookup(a.ctx, caller, demoScope, "db.engine", "releases")
	for i := 0; err == nil && i < 6; i++ {
		agent := memory.Caller{Tenant: caller.Tenant, Agent: []string{"coder", "reviewer", "on-call"}[i%3], Session: fmt.Sprint(i)}
		_, err = engine.MarkUsed(a.ctx, agent, facts[0].ID, facts[1].ID)
	}
	docs := filepath.Join(dir, "shop", "docs")
	err = errors.Join(err, os.MkdirAll(docs, 0o700), os.WriteFile(filepath.Join(docs, "shop.md"), []byte(demoPage), 0o600))
	for _, args := range []string{"init -q", "add .", "-c user.name=demo -c user.email=demo@localhost commit -qm docs"} {
		git := exec.CommandContext(a.ctx, "git", strings.Fields(args)...)
		git.Dir, git.Env = filepath.Dir(docs), slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
		if git.Env = append(git.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1"); err == nil {
			err = git.Run()
		}
	}
	if err != nil {
		return promote.Report{}, err
	}
	return promote.Lint(a.ctx, engine, caller, promote.Options{Targets: []promote.Target{{Scope: demoScope, Docs: docs}}, DryRun: true})
}
