package cli

import (
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// demoHistory is a few months of a made-up team's notes and chat.
//
//go:embed demo.jsonl
var demoHistory string

const demoScope = "repo/acme/shop"

var demoQuestions = []struct{ query, point string }{
	{"Which database do we use for orders?", "It was MySQL until March. The fact was corrected, so only the new one comes back."},
	{"Why did checkout go down on 11 March?", `The answer says "yesterday", on the 12th.`},
	{"What did Priya say about retrying webhooks?", "Her answer never says \"webhook\": the question before it does."},
	{"get_user_by_id", "Identifiers match however they are spelt."},
	{"postgress backups", "So do slips of the finger."},
}

func (a *app) demo() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "See a made-up team's memory be asked, corrected and promoted, in a throw-away store",
		Example: "  loam demo\n  loam demo --serve",
	}
	serve := cmd.Flags().Bool("serve", false, "open the web page on the demo's data instead")
	addr := cmd.Flags().String("addr", "127.0.0.1:0", "with --serve, the `host:port` to listen on")
	return a.command(cmd, 0, 0, func([]string) (err error) {
		dir, err := os.MkdirTemp("", "loam-demo-")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, a.close(), os.RemoveAll(dir)) }()
		engine, err := loam.Open(a.ctx, filepath.Join(dir, "demo.db"), loam.Options{})
		if err != nil {
			return err
		}
		a.engine = engine
		caller := memory.Caller{Tenant: "demo", User: "you", Agent: "demo"}
		if *serve {
			return a.serveDemo(engine, dir, caller, *addr)
		}
		return a.tell(engine, dir, caller)
	})
}

type demoAnswer struct {
	Query string `json:"query"`
	loam.Recalled
}

func (a *app) tell(engine *loam.Engine, dir string, caller memory.Caller) error {
	stored, err := a.engine.Import(a.ctx, caller, strings.NewReader(demoHistory), loam.ImportOptions{Scope: demoScope})
	if err != nil {
		return err
	}
	answers := make([]demoAnswer, len(demoQuestions))
	for i, q := range demoQuestions {
		answers[i].Query = q.query
		if answers[i].Recalled, err = a.engine.Recall(a.ctx, caller, loam.Query{Text: q.query, Filter: loam.Filter{Scope: demoScope}, Limit: 1}); err != nil {
			return err
		}
	}
	report, err := a.demoPromotion(engine, caller, dir)
	if errors.Is(err, exec.ErrNotFound) {
		a.notef("the end of the story, a proposal for the docs, needs git")
	} else if err != nil {
		return err
	}
	return a.print(map[string]any{"created": stored.Created, "answers": answers, "lint": report}, func() {
		p := a.out
		p.printf("Stored %d notes and chat messages of a made-up team in a throw-away store.\n", stored.Created)
		for i, answer := range answers {
			p.printf("\n%s\n", p.paint(bold, `$ loam recall "`+answer.Query+`"`))
			for _, r := range answer.Results {
				p.paragraph(r.Memory, demoScope, "→ "+demoQuestions[i].point)
			}
		}
		if report.Proposals != nil {
			p.printf("\nThree agents then rely on two facts, twice each. The docs have one, and are wrong about the other.\n\n%s\n", p.paint(bold, "$ loam lint --docs docs --dry-run"))
			p.linted(report, true)
		}
		p.printf("\n%s", demoNext)
	})
}

const demoNext = `Now try it on your own project:

  go install ./cmd/loam      # in Loam's checkout; then, in any git repository:
  loam remember "We deploy on Tuesdays, after the standup"
  loam recall "when do we deploy?"
  loam setup                 # to give the same memory to your coding agent
`
