package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

const demoScope = "repo/acme/shop"

// A demoQuestion has a point, which is printed under the last of its results.
type demoQuestion struct {
	query   string
	results int
	point   string
}

var demoQuestions = []demoQuestion{
	{"Which database do we use for orders?", 1, "It was MySQL until March. The fact was corrected, so only the new one comes back."},
	{"Which port does staging listen on?", 2, "Nobody corrected this one. Loam noticed the later fact, and gives the two together."},
	{"Why did checkout go down on 11 March?", 1, `The answer says "yesterday", on the 12th.`},
	{"What did Priya say about retrying webhooks?", 1, "Her answer never says \"webhook\": the question before it does."},
	{"get_user_by_id", 1, "Identifiers match however they are spelt."},
	{"postgress backups", 1, "So do slips of the finger."},
}

type demoOptions struct {
	serve bool
	addr  string
}

func newDemoCommand(g *globals) *cobra.Command {
	var opts demoOptions
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "See a made-up team's memory be asked, corrected and promoted, in a throw-away store",
		Example: "  loam demo\n  loam demo --serve",
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			return runDemo(ctx, g.term, g.settings, opts)
		}),
	}
	cmd.Flags().BoolVar(&opts.serve, "serve", false, "open the web page on the demo's data instead")
	cmd.Flags().StringVar(&opts.addr, "addr", "127.0.0.1:0", "with --serve, the `host:port` to listen on")
	return cmd
}

// A demo is a throw-away store, in a temporary folder.
type demo struct {
	dir     string
	options loam.Options
	engine  *loam.Engine
	caller  memory.Caller
}

func (d *demo) storePath() string { return filepath.Join(d.dir, "demo.db") }

func runDemo(ctx context.Context, term *terminal, s *settings, opts demoOptions) (err error) {
	dir, err := os.MkdirTemp("", "loam-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	d := &demo{dir: dir, caller: memory.Caller{Tenant: "demo", User: "you", Agent: "demo"}}
	if d.options, err = demoEngineOptions(s); err != nil {
		return err
	}
	d.engine, err = loam.Open(ctx, d.storePath(), d.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.engine.Close()) }()

	stored, err := d.replayHistory(ctx)
	if err != nil {
		return err
	}
	if _, err := d.engine.Upkeep(ctx, d.caller, loam.UpkeepOptions{}); err != nil {
		return err
	}
	if opts.serve {
		return d.serve(ctx, term, term.logger(s.logLevel), opts.addr)
	}
	return d.tellStory(ctx, term, stored)
}

// demoEngineOptions gives the demo the user's models, if they run in this process. It calls no service.
func demoEngineOptions(s *settings) (opts loam.Options, err error) {
	opts.Reranker = s.newReranker()
	if name := s.embedderName(); name != "none" && isLocalModel(name) {
		opts.Embedder, err = s.newEmbedder()
	}
	return opts, err
}

type demoAnswer struct {
	Query string `json:"query"`
	loam.Recalled

	point string
}

// tellStory asks the demo's questions, lints its docs, moves its code, and prints what came of each.
func (d *demo) tellStory(ctx context.Context, term *terminal, created int) error {
	var answers []demoAnswer
	for _, q := range demoQuestions {
		recalled, err := d.engine.Recall(ctx, d.caller, loam.Query{Text: q.query, Filter: loam.Filter{Scope: demoScope}, Limit: q.results})
		if err != nil {
			return err
		}
		answers = append(answers, demoAnswer{Query: q.query, Recalled: recalled, point: q.point})
	}
	if d.options.Embedder != nil {
		answer, err := d.askByMeaning(ctx)
		if err != nil {
			return err
		}
		answers = append(answers, answer)
	}
	var stale *demoAnswer
	report, err := d.lint(ctx)
	if err == nil {
		stale, err = d.recallStale(ctx)
	}
	if errors.Is(err, exec.ErrNotFound) {
		term.notef("the end of the story, a proposal for the docs and a stale fact, needs git")
	} else if err != nil {
		return err
	}
	result := map[string]any{"created": created, "answers": answers, "lint": report, "stale_answer": stale}
	return term.print(result, func() { printDemo(term.out, created, answers, report, stale) })
}

// askByMeaning asks a question that only a model can answer, and says whether this one did.
func (d *demo) askByMeaning(ctx context.Context) (demoAnswer, error) {
	const query = "How do we ship to prod?"
	recalled, err := d.engine.Recall(ctx, d.caller, loam.Query{Text: query, Filter: loam.Filter{Scope: demoScope}, Limit: 1})
	point := "Your model missed this one. The answer is the fact about releases, which has no word in common with it."
	if len(recalled.Results) > 0 && recalled.Results[0].Key == "releases" {
		point = "They have no word in common. The model that you pulled matched their meaning."
	}
	return demoAnswer{Query: query, Recalled: recalled, point: point}, err
}

func printDemo(p *printer, created int, answers []demoAnswer, report promote.Report, stale *demoAnswer) {
	p.printf("Stored %d notes and chat messages of a made-up team in a throw-away store.\n", created)
	for _, answer := range answers {
		p.printf("\n%s\n", p.paint(bold, `$ loam recall "`+answer.Query+`"`))
		for j, r := range answer.Results {
			var point string
			if j == len(answer.Results)-1 {
				point = "→ " + answer.point
			}
			p.memoryParagraph(r.Memory, demoScope, point)
		}
	}
	if report.Proposals != nil {
		p.printf("\nThree agents then rely on two facts, twice each. The docs have one, and are wrong about the other.\n\n")
		p.printf("%s\n", p.paint(bold, "$ loam lint --docs docs --dry-run"))
		printLintReport(p, report, true)
	}
	if stale != nil {
		printDemoStale(p, stale)
	}
	p.printf("\n%s", demoNextSteps)
}

const demoNextSteps = `Now try it on your own project:

  go install ./cmd/loam      # in Loam's checkout; then, in any git repository:
  loam remember "We deploy on Tuesdays, after the standup"
  loam recall "when do we deploy?"
  loam setup                 # to give the same memory to your coding agent
`
