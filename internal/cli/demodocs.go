package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

const demoPage = `# The shop

## Storage

Orders are stored in a MySQL 8 database.

## Releases

Releases go out through the Argo pipeline on Tuesdays. Never deploy by hand.
`

// lint has agents use the demo's two most important facts, and makes a dry run of lint on a page of docs.
func (d *demo) lint(ctx context.Context) (promote.Report, error) {
	if err := d.useFacts(ctx); err != nil {
		return promote.Report{}, err
	}
	docs, err := d.commitDocs(ctx)
	if err != nil {
		return promote.Report{}, err
	}
	opts := promote.Options{Targets: []promote.Target{{Scope: demoScope, Docs: docs}}, DryRun: true}
	return promote.Lint(ctx, d.engine, d.caller, opts)
}

// useFacts has three agents use two facts, in two sessions each.
func (d *demo) useFacts(ctx context.Context) error {
	facts, err := d.engine.Lookup(ctx, d.caller, demoScope, "db.engine", "releases")
	if err != nil {
		return err
	}
	agents := []string{"coder", "reviewer", "on-call"}
	for i, agent := range slices.Repeat(agents, 2) {
		caller := memory.Caller{Tenant: d.caller.Tenant, Agent: agent, Session: fmt.Sprint(i)}
		if _, err := d.engine.MarkUsed(ctx, caller, facts[0].ID, facts[1].ID); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) repository() string { return filepath.Join(d.dir, "shop") }

// commitDocs makes a git repository that holds demoPage and a file of code, and returns its docs folder.
func (d *demo) commitDocs(ctx context.Context) (string, error) {
	files := map[string]string{"docs/shop.md": demoPage, "billing/vat.py": "def vat(cents):\n    return round(cents * 0.2)\n"}
	for name, text := range files {
		file := filepath.Join(d.repository(), name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	return filepath.Join(d.repository(), "docs"), d.commit(ctx)
}

// commit commits all that is in the repository's folder.
func (d *demo) commit(ctx context.Context) error {
	// The user's own git settings, such as signing and hooks, must not apply.
	environment := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	environment = append(environment, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, args := range []string{"init -q", "add .", "-c user.name=demo -c user.email=demo@localhost commit -qm demo"} {
		git := exec.CommandContext(ctx, "git", strings.Fields(args)...)
		git.Dir = d.repository()
		git.Env = environment
		if err := git.Run(); err != nil {
			return err
		}
	}
	return nil
}
