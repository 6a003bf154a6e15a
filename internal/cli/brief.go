package cli

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/memory"
)

func newBriefCommand(g *globals) *cobra.Command {
	var query loam.BriefQuery
	cmd := &cobra.Command{
		Use:   "brief",
		Short: "Show what an agent is told when a conversation starts",
		Long: `Show what an agent is told when a conversation starts.

That is the standing instructions and pinned facts; how to build, test and release;
other facts, spread over topics; what came of your last conversation here; and how
much waits for review.`,
		Example: `  loam brief
  loam brief --budget 500 --json`,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runBrief(ctx, g.term, conn, query)
		}),
	}
	intFlag(cmd, &query.Budget, "budget", math.MaxInt32, "the most `tokens` to give (default 2000)")
	return cmd
}

func runBrief(ctx context.Context, term *terminal, conn *connection, query loam.BriefQuery) error {
	query.Scope = conn.workspace.Scope
	query.ChatScope = hook.CaptureScope(conn.workspace.Home, hook.ClaudeCode)
	conn.catchUpToRead(ctx, query.Scope, false)
	b, err := conn.engine.Brief(ctx, conn.caller, query)
	if err != nil {
		return err
	}
	return term.print(b, func() {
		if len(b.Memories)+b.Omitted+b.Review == 0 && b.LastConversation == nil {
			term.notef("nothing is known in %s yet", query.Scope)
		}
		printBriefing(term.out, b, query.Scope)
	})
}

func printBriefing(p *printer, b loam.Briefing, scope string) {
	printFacts := func(heading string, facts []memory.Memory) {
		if len(facts) > 0 {
			p.printf("%s\n", p.paint(bold, heading))
		}
		for _, m := range facts {
			author := timeline.Actor(memory.Actor{User: m.User, Agent: m.Agent})
			if m.Private || author == "" {
				p.memoryParagraph(m, scope)
			} else {
				p.memoryParagraph(m, scope, "by "+author)
			}
		}
	}
	printFacts("Standing instructions and pinned facts", b.Memories[:b.Standing])
	printFacts("Facts", b.Memories[b.Standing:])
	if b.Omitted > 0 {
		p.printf("Facts left out: %d. Raise --budget to see more.\n", b.Omitted)
	}
	if b.LastConversation != nil {
		printRecap(p, b.LastConversation)
	}
	if b.MoreReview {
		p.printf("Items that wait in 'loam review': more than %d.\n", b.Review)
	} else if b.Review > 0 {
		p.printf("Items that wait in 'loam review': %d.\n", b.Review)
	}
}

func printRecap(p *printer, r *loam.Recap) {
	const labelWidth = len("Files changed  ")
	printPart := func(label, text string) { p.printf("%-*s%s\n", labelWidth, label, p.wrap(text, labelWidth)) }
	printTurn := func(label string, m *memory.Memory) {
		if m != nil {
			printPart(label, m.Text+" ("+formatDay(m.At)+")")
		}
	}
	p.printf("%s\n", p.paint(bold, "The last conversation"))
	printTurn("Task", r.Task)
	printTurn("Last request", r.LastRequest)
	for _, m := range r.Outcome {
		printTurn("Outcome", &m)
	}
	if len(r.Files) > 0 {
		printPart("Files changed", strings.Join(r.Files, ", "))
	}
	for _, m := range r.WorkLeft {
		printTurn("Work left", &m)
	}
}
