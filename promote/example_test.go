package promote_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
	"github.com/loam-memory/loam/store/inmem"
)

func Example() {
	docs := checkout("# Deploys\n\nReleases go out on Tuesdays.\n")
	defer os.RemoveAll(docs)
	ctx, engine := context.Background(), loam.New(inmem.New(), loam.Options{})
	defer engine.Close()
	admin := memory.Caller{Tenant: "acme"}

	for text, agents := range map[string][]string{
		"Invoices are rounded half to even": {"claude", "codex"},
		"The staging database is tiny":      {"claude"},
	} {
		stored, err := engine.Remember(ctx, admin, loam.Draft{Scope: "repo/acme/api", Text: text, Importance: 4})
		if err != nil {
			log.Panic(err)
		}
		for _, agent := range agents {
			if _, err := engine.MarkUsed(ctx, memory.Caller{Tenant: "acme", Agent: agent}, stored.Memory.ID); err != nil {
				log.Panic(err)
			}
		}
	}

	report, err := promote.Lint(ctx, engine, admin, promote.Options{
		Targets: []promote.Target{{Scope: "repo/acme/api", Docs: docs}},
		MinHits: 2, MinAgents: 2,
	})
	if err != nil {
		log.Panic(err)
	}
	for _, fact := range report.Proposed {
		fmt.Printf("proposed for %s: %s\n", fact.Path, fact.Text)
	}
	for _, fact := range report.Skipped {
		fmt.Printf("skipped (%s): %s\n", fact.Reason, fact.Text)
	}
	fmt.Println("review", report.Proposals[0].Branch)
	// Output:
	// proposed for learnings.md: Invoices are rounded half to even
	// skipped (1 of 2 hits; used by 1 of 2 agents): The staging database is tiny
	// review loam/repo-acme-api-6c7a
}

// checkout makes a git repository of one page, and returns its folder.
func checkout(page string) string {
	dir, err := os.MkdirTemp("", "docs")
	if err != nil {
		log.Panic(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "deploy.md"), []byte(page), 0o600); err != nil {
		log.Panic(err)
	}
	for _, args := range []string{"init", "add .", "-c user.name=Ana -c user.email=ana@example.com commit -m Docs"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			log.Panicf("%v: %s", err, out)
		}
	}
	return dir
}
