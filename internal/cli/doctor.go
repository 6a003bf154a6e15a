package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
)

type doctorOptions struct{ repair bool }

type diagnosis struct {
	loam.Checkup
	// ConnectionOnly says that the server answers, but the key may not check its store.
	ConnectionOnly bool           `json:"connection_only,omitempty"`
	LLM            *checkedLLM    `json:"llm,omitempty"`
	SignIn         *checkedSignIn `json:"sign_in,omitempty"`
	Agents         []checkedAgent `json:"agents,omitempty"`
	HookTroubles   []string       `json:"hook_troubles,omitempty"`
	Stale          *staleCount    `json:"stale,omitempty"`
	Languages      *languageHint  `json:"languages,omitempty"`
}

func newDoctorCommand(g *globals) *cobra.Command {
	var opts doctorOptions
	cmd := &cobra.Command{
		Use:        "doctor",
		SuggestFor: []string{"status", "check"},
		Short:      "Check the store, and the coding agents that use it",
		Long: `Check that the store's files are sound, links resolve, one memory is current per key,
the indexes equal the store, no erasure is unfinished, and the model in use is undamaged.
If a language model is set, ask it a test question that holds no memory.
If sign-in is set up, check its rules, and read its issuer's metadata and signing keys.
In a checkout, count the stale facts, which are not a problem of the store.
Suggest the multilingual model if many memories need it.
Then start the server as each coding agent would in this folder, and show the store and
scope that it gets, and the hooks' troubles of the past week. The exit status is 1 if
there is a problem.`,
		Example: "  loam doctor\n  loam doctor --repair",
		RunE: g.withEngine(func(ctx context.Context, conn *connection, _ []string) error {
			return runDoctor(ctx, g.term, conn, opts)
		}),
	}
	cmd.Flags().BoolVar(&opts.repair, "repair", false,
		"first set damaged rows aside, rebuild the index caches, finish erasures, and drop links that lead nowhere")
	return cmd
}

func runDoctor(ctx context.Context, term *terminal, conn *connection, opts doctorOptions) error {
	noteNewStore(term, conn)
	if found, err := findWorkspace(ctx, conn.settings, "."); err == nil {
		noteUnreadFolder(ctx, term, conn, found.Scope)
	}
	if opts.repair {
		if err := conn.engine.Repair(ctx, conn.caller); err != nil {
			return err
		}
	}
	d, err := diagnose(ctx, conn)
	if err != nil {
		return err
	}
	err = term.print(d, func() { printDiagnosis(term.out, d, conn) })
	if len(d.Problems) > 0 {
		problems := describe.Number(len(d.Problems), "problem", "problems")
		err = errors.Join(err, fmt.Errorf("found %s; 'loam doctor --repair' mends those that a repair can", problems))
	}
	if d.LLM != nil && d.LLM.Problem != "" {
		err = errors.Join(err, errors.New("the language model cannot be used; its problem says why"))
	}
	if d.SignIn != nil && d.SignIn.Problem != "" {
		err = errors.Join(err, errors.New("nobody can sign in; its problem says why"))
	}
	if slices.ContainsFunc(d.Agents, func(c checkedAgent) bool { return c.Problem != "" }) {
		err = errors.Join(err, errors.New("a coding agent cannot use Loam; its problem says what to do"))
	}
	return err
}

func diagnose(ctx context.Context, conn *connection) (d diagnosis, err error) {
	d.Checkup, err = conn.engine.Check(ctx, conn.caller)
	if conn.isRemote() && errors.Is(err, memory.ErrForbidden) {
		d.Problems = []loam.Finding{}
		d.ConnectionOnly = true
		_, err = conn.engine.List(ctx, conn.caller, loam.Listing{Limit: 1})
	}
	if err != nil {
		return d, err
	}
	for i := range d.Problems {
		d.Problems[i].Detail = withFlagHints(d.Problems[i].Detail)
	}
	if model := conn.localModel(); model != nil {
		d.Problems = append(d.Problems, checkWeights(conn.settings, model)...)
	}
	if !conn.isRemote() { // a server has its own setting
		d.LLM = checkLLM(ctx, conn.settings)
		d.SignIn = checkSignIn(ctx, conn.settings)
	}
	d.Stale = countStale(ctx, conn)
	d.Languages = suggestMultilingual(ctx, conn)
	d.HookTroubles = conn.settings.hookTroubles(time.Now())
	d.Agents, err = checkAgents(ctx, conn.settings.absoluteBackendName())
	return d, err
}

func printDiagnosis(p *printer, d diagnosis, conn *connection) {
	backend := conn.settings.backendName()
	for _, f := range d.Problems {
		p.printf("%s %s\n", p.paint(red, strings.TrimSpace(f.Check+" "+f.ID)+":"), sanitise(f.Detail))
	}
	if d.ConnectionOnly {
		p.printf("%s accepts the key. Checking its store takes an admin's.\n", sanitise(backend))
	} else if len(d.Problems) == 0 {
		p.printf("No problems in %s, in %s\n", describe.Number(d.Memories, "memory", "memories"), sanitise(backend))
	}
	for _, id := range d.SetAside {
		p.printf("%s it was damaged; import it again from a backup, or erase it\n", p.paint(yellow, "set aside "+sanitise(id)+":"))
	}
	printStaleCount(p, d.Stale)
	printLanguageHint(p, d.Languages)
	printJobs(p, d.Jobs)
	if !conn.isRemote() {
		printLLM(p, d.LLM)
		printSignIn(p, d.SignIn)
	}
	for _, c := range d.Agents {
		printAgent(p, c)
	}
	if len(d.Agents) == 0 {
		p.printf("No coding agent is set up; 'loam setup' does that.\n")
	}
	for _, line := range d.HookTroubles {
		p.printf("%s %s\n", p.paint(yellow, "hook warning:"), sanitise(line))
	}
}
