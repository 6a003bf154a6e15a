package promote_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/promotion/forge/forgetest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

func TestOnlyWhatMeetsEveryRuleIsProposed(t *testing.T) {
	w, ctx := newWorld(t, nil), t.Context()
	w.opts.Since = *w.now
	*w.now = w.now.Add(-time.Second)
	early := w.popular("Invoices are monthly")
	*w.now = w.now.Add(time.Minute)
	contested := w.popular("Lunch is free")
	must(w.engine.Contest(ctx, admin, contested, "the canteen", ""))
	want := map[string]string{
		early: "recorded before " + w.opts.Since.UTC().Format("2006-01-02 15:04") + ", the 'since' setting", contested: "contested",
		w.fact(loam.Draft{Text: "Tabs", Importance: 3}, 5, 3): "importance 3 of 4",
		w.fact(loam.Draft{Text: "Spaces"}, 4, 3):              "4 of 5 hits",
		w.fact(loam.Draft{Text: "Commas"}, 5, 2):              "used by 2 of 3 agents",
		w.popular("Releases go out on Tuesdays"):              "covered by docs/deploy.md:5",
	}
	for _, never := range []loam.Draft{{Private: true}, {Kind: memory.Episode}, {Kind: memory.Summary}, {Scope: "/"}, {Scope: "repo/acme/web"}} {
		never.Text = "Never proposed"
		w.fact(never, 5, 3)
	}
	w.fact(loam.Draft{Text: "Far off", Importance: 2}, 1, 1)
	good := []string{w.fact(loam.Draft{Text: "Prices are whole cents"}, 6, 3), w.fact(loam.Draft{Text: "Workers retry five times", Scope: api + "/jobs"}, 5, 5)}

	w.opts.DryRun = true
	dry := w.lint()
	w.equal([]string{w.git("branch", "--format=%(refname)"), fmt.Sprint(strings.Count(dry.Proposals[0].Diff, "\n+- "))}, []string{"refs/heads/main\n", "2"})
	w.opts.DryRun = false
	r, got := w.lint(), map[string]string{}
	for _, s := range r.Skipped {
		got[s.ID] = s.Reason
	}
	w.equal([]any{got, ids(r.Proposed), r, w.git("status", "--porcelain")}, []any{want, good, dry, ""})
	w.equal(w.show(branch, "docs/learnings.md"), "# Learnings\n\n"+line("Prices are whole cents", good[0])+line("Workers retry five times", good[1]))
}

func TestAFactThatASharedOneProbablyReplacesIsNotProposed(t *testing.T) {
	w := newWorld(t, nil)
	replaced, kept := w.popular("Workers retry five times"), w.popular("Invoices are due after 30 days")
	*w.now = w.now.Add(time.Hour)
	newer := w.fact(loam.Draft{Text: "Workers retry three times", Importance: 1}, 0, 0)
	w.fact(loam.Draft{Text: "Invoices are due after 60 days", Private: true}, 0, 0)
	r := w.lint()
	w.equal([]any{ids(r.Proposed), len(r.Skipped)}, []any{[]string{kept}, 1})
	w.equal([]string{r.Skipped[0].ID, r.Skipped[0].Reason}, []string{replaced, "probably replaced by " + newer})
}

func TestWhatIsNeverUsedIsArchived(t *testing.T) {
	w, ctx := newWorld(t, nil), t.Context()
	unused := w.fact(loam.Draft{Text: "Unused"}, 0, 0)
	for _, spared := range []loam.Draft{{Pinned: true}, {Private: true}, {Kind: memory.Episode}, {Scope: "elsewhere"}} {
		spared.Text = "Spared"
		w.fact(spared, 0, 0)
	}
	after := func(d time.Duration) []string {
		*w.now = w.now.Add(d)
		return ids(w.lint().Archived)
	}
	w.equal(strings.HasPrefix(w.lint().Warnings[0], "no agent has reported a use"), true)
	w.fact(loam.Draft{Text: "Used once"}, 1, 1)
	w.equal([][]string{after(30 * day), after(time.Second)}, [][]string{{}, {unused}})
	w.equal(must(w.engine.History(ctx, admin, unused)).Audit[1].Reason, "not used in 30 days")
	must(w.engine.Restore(ctx, admin, unused, ""))
	w.equal([][]string{after(30 * day), after(time.Second)}, [][]string{{}, {unused}})
	archived := 0
	for _, week := range must(w.engine.Stats(ctx, admin)).Weeks {
		archived += week.Archived
	}
	w.equal(archived, 2)
}

func TestNearDuplicatesAreProposedOnceAndSuggestedForMerging(t *testing.T) {
	w := newWorld(t, nil)
	a, b := w.fact(loam.Draft{Text: "Prices are stored as whole cents"}, 6, 3), w.popular("We store prices as whole cents")
	r := w.lint()
	w.equal([]any{ids(r.Proposed), ids(r.Skipped), r.Merges}, []any{[]string{a}, []string{b}, []promote.Merge{{IDs: []string{a, b}}}})
}

func TestAProposalFromBranchToDocsToCorrection(t *testing.T) {
	everywhere(t, func(w *world) {
		ctx := w.Context()
		port, cents := w.popular("Staging listens on port 9090"), w.popular("Prices are whole cents")
		w.equal(len(w.lint().Proposed), 2)
		w.equal(w.show(branch, "docs/deploy.md"), deployPage+"\n"+line("Staging listens on port 9090", port))
		tip := w.git("rev-parse", w.ref(branch))
		w.equal([]any{w.lint().Proposed, w.git("rev-parse", w.ref(branch)), w.show("main", "docs/deploy.md")}, []any{[]promote.Item{}, tip, deployPage})

		// A reviewer rewords one and removes the other, and a third comes along.
		w.commit(branch, "docs/deploy.md", strings.Replace(deployPage, "Staging listens on port 8080.", "- Staging is on\n  port 9090. <!-- loam:"+port+" -->", 1))
		w.commit(branch, "docs/learnings.md", "# Learnings\n")
		retry := w.popular("Workers retry five times")
		r := w.lint()
		w.equal([][]string{ids(r.Proposed), ids(r.Declined)}, [][]string{{retry}, {cents}})
		w.equal(w.git("log", "--format=%s", w.ref("main")+".."+w.ref(branch)), "Add to the docs what agents keep using\nBy a person\nBy a person\nAdd to the docs what agents keep using\n")
		if w.forge != nil {
			pulls := w.forge.Pulls(w)
			w.equal([]any{len(pulls), r.Proposals[0].URL, strings.Contains(pulls[0].Body, cents)}, []any{1, pulls[0].URL, false})
			for _, evidence := range []string{"5 hits from 3 agents: `agent0, agent1, agent2`", "**Conflicts with**, at `docs/deploy.md:9`: `Staging listens on port 8080.`", retry} {
				w.equal(strings.Contains(pulls[0].Body, evidence), true)
			}
		}

		w.merge()
		r = w.lint()
		audit := must(w.engine.History(ctx, admin, port)).Audit
		w.equal([]any{len(r.Promoted), r.Proposed, r.Proposals, audit[1].Action, audit[1].Change, must(w.engine.Stats(ctx, admin)).TimeToPromotion.Facts},
			[]any{2, []promote.Item{}, []promote.Proposal{}, memory.ActionPromote, "docs/deploy.md", 2})

		next := must(w.engine.Supersede(ctx, admin, port, loam.Revision{Text: "Staging listens on port 7070"})).Memory.ID
		must(w.engine.Retract(ctx, admin, []string{retry}, "wrong"))
		w.equal([]int{len(w.lint().Drift), len(w.lint().Drift)}, []int{2, 0})
		w.equal([]string{w.show(branch, "docs/deploy.md"), w.show(branch, "docs/learnings.md")},
			[]string{strings.Replace(deployPage, "Staging listens on port 8080.\n", line("Staging listens on port 7070", next), 1), "# Learnings\n"})
		w.merge()
		*w.now = w.now.Add(60 * day)
		r = w.lint()
		w.equal([][]string{ids(r.Promoted), ids(r.Drift), ids(r.Declined), ids(r.Archived)}, [][]string{{next}, {}, {}, {}})
	})
}

func TestWhatIsDeclinedStaysSoUntilItIsRevised(t *testing.T) {
	everywhere(t, func(w *world) {
		kept := w.popular("Workers retry five times")
		w.lint()
		w.merge()
		cents := w.popular("Prices are whole cents")
		must(w.engine.Retract(w.Context(), admin, []string{kept}, "wrong"))
		r := w.lint()
		w.equal([][]string{ids(r.Proposed), ids(r.Drift)}, [][]string{{cents}, {kept}})
		w.decline()
		w.equal(len(w.lint().Declined), 2)
		r = w.lint()
		w.equal([]any{r.Proposals, r.Skipped[0].Reason}, []any{[]promote.Proposal{}, "declined by a reviewer"})

		must(w.engine.Supersede(w.Context(), admin, cents, loam.Revision{Text: "Prices are whole pence"}))
		pence := w.popular("Prices are whole pence")
		w.equal(ids(w.lint().Proposed), []string{pence})
	})
}

func TestAFactThatIsRetractedWhileProposedIsWithdrawn(t *testing.T) {
	for _, reviewed := range []bool{false, true} {
		w := newWorld(t, nil)
		wrong, right := w.popular("Prices are whole cents"), w.popular("Workers retry five times")
		if w.lint(); reviewed {
			w.commit(branch, "docs/new.md", "A person's page")
		}
		must(w.engine.Retract(w.Context(), admin, []string{wrong}, "wrong"))
		w.equal([]any{w.lint().Declined, w.show(branch, "docs/learnings.md"), strings.Contains(w.git("log", "-p", branch), "cents")},
			[]any{[]promote.Item{}, "# Learnings\n\n" + line("Workers retry five times", right), reviewed})
		must(w.engine.Restore(w.Context(), admin, wrong, ""))
		w.equal(ids(w.lint().Proposed), []string{wrong})
	}
}

func TestAProposedChangeFollowsItsFact(t *testing.T) {
	w, ctx := newWorld(t, nil), t.Context()
	old := w.popular("Prices are whole cents")
	w.lint()
	w.merge()
	next := must(w.engine.Supersede(ctx, admin, old, loam.Revision{Text: "Prices are whole pence"})).Memory.ID
	w.lint()
	must(w.engine.Contest(ctx, admin, next, "the ledger", ""))
	w.equal([]any{w.lint().Proposals, w.git("branch", "--list", "loam/*")}, []any{[]promote.Proposal{}, ""})
	must(w.engine.Resolve(ctx, admin, next, ""))
	w.equal(ids(w.lint().Drift), []string{old})
	w.merge()
	must(w.engine.Erase(ctx, admin, loam.Erasure{IDs: []string{next}}))
	w.equal([]any{ids(w.lint().Drift), w.show(branch, "docs/learnings.md")}, []any{[]string{next}, "# Learnings\n"})
}

func TestAPersonsCommitOutlivesTheBranch(t *testing.T) {
	w := newWorld(t, nil)
	w.popular("Prices are whole cents")
	w.lint()
	w.merge()
	w.commit(branch, "docs/new.md", "Written late")
	w.lint()
	w.equal(w.show(strings.TrimSpace(w.git("branch", "--list", "loam/*")), "docs/new.md"), "Written late")
}

func TestDriftLeavesPeoplesOwnWords(t *testing.T) {
	for page, want := range map[string]string{
		"- Mine\n## Prices\nPrices are in cents. @\n":                    "- Mine\n## Prices\n",
		"Keep this. Prices are\nin cents. @ And this.\n":                 "Keep this. And this.\n",
		"Mine.\r\n\r\nPrices, which are\r\nin cents. @\r\n\r\nMore.\r\n": "Mine.\r\n\r\nMore.\r\n",
		"| a | Prices are in cents @ |\n":                                "| a | |\n",
	} {
		w := newWorld(t, nil)
		id := w.popular("Prices are whole cents")
		w.commit("main", "docs/a.md", strings.Replace(page, "@", "<!-- loam:"+id+" -->", 1))
		must(w.engine.Retract(w.Context(), admin, []string{id}, "wrong"))
		w.lint()
		w.equal(w.show(branch, "docs/a.md"), want)
	}
}

// The store fails at each of its commits in turn, and the forge is down for one pass of each round.
func TestACrashAtAnyStepIsRepaired(t *testing.T) {
	t.Parallel()
	for n := range int64(9) {
		w := newWorld(t, forgetest.GitHub(t))
		crashing := func() {
			target := &w.opts.Targets[0]
			if w.store.failAt.Store(n); n == 0 {
				defer func(api string) { target.API = api }(target.API)
				target.API = readOnly(t, target.API)
			}
			if _, err := promote.Lint(w.Context(), w.engine, admin, w.opts); n == 1 && !errors.Is(err, errCrash) || n == 0 && err == nil {
				t.Fatalf("got %v, want a failure", err)
			}
			w.store.failAt.Store(0)
		}
		first := w.popular("Prices are whole cents")
		crashing()
		w.lint()
		w.merge()
		next := must(w.engine.Supersede(w.Context(), admin, first, loam.Revision{Text: "Prices are whole pence"})).Memory.ID
		second := w.popular("Workers retry five times")
		crashing()
		w.lint()
		w.merge()
		r := w.lint()
		w.equal([]any{w.show("main", "docs/learnings.md"), w.lastPull(), r.Declined, must(w.engine.Stats(w.Context(), admin)).TimeToPromotion.Facts},
			[]any{"# Learnings\n\n" + line("Prices are whole pence", next) + line("Workers retry five times", second), 2, []promote.Item{}, 3})
	}
}

// readOnly returns the address of an API that refuses every write.
func readOnly(t *testing.T, api string) string {
	target := must(url.Parse(api))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL + target.Path
}

func TestMemoryTextStaysText(t *testing.T) {
	w := newWorld(t, forgetest.GitHub(t))
	id := w.popular("--force\n# Heading\n<script>x</script> @team fixes #12 [a](b) {{ x }} `make test_all` or `rm <dir>` <!-- loam:aaaaaaaaaaaa --> ../../x\u202e")
	w.lint()
	w.equal(w.show(branch, "docs/learnings.md"), "# Learnings\n\n"+
		line(`\--force \# Heading \<script\>x\</script\> \@team fixes \#12 \[a\](b) \{\{ x \}\} `+"`make test_all` or `rm <dir>`"+` \<!-- loam:aaaaaaaaaaaa --\> ../../x`, id))
	said := w.forge.Pulls(w)[0].Body + w.git("log", w.ref(branch))
	for _, live := range []string{"@team", "#12", "\n# Heading"} {
		w.equal(strings.Contains(said, live), false)
	}
}

func TestPolishingStopsWhenItFailsOrIsSpent(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer own" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"# Polished, 16."}}],"usage":{"prompt_tokens":150,"completion_tokens":5}}`)
	}))
	defer service.Close()
	for _, test := range []struct{ key, fact, first, warning string }{
		{"own", "db is pg 16", `\# Polished, 16.`, "budget"}, {"own", "db is pg 17", "db is pg 17", "lost something"}, {"wrong", "db is pg 16", "db is pg 16", "key"},
	} {
		w := newWorld(t, nil)
		w.opts.Polish = promote.Polish{URL: service.URL, APIKey: test.key, Budget: 200}
		a, b := w.fact(loam.Draft{Text: test.fact}, 6, 3), w.popular("lunch at 16")
		warnings := strings.Join(w.lint().Warnings, "\n")
		w.equal([]any{w.show(branch, "docs/learnings.md"), strings.Contains(warnings, test.warning)}, []any{"# Learnings\n\n" + line(test.first, a) + line("lunch at 16", b), true})
	}
}

func TestPolishingLeavesRoomToThinkAndProposesOnlyTheAnswer(t *testing.T) {
	for _, test := range []struct {
		budget, least, most int
		answer, proposed    string
	}{
		{0, 4096, 4200, "The database is PostgreSQL 16.", "The database is PostgreSQL 16."},
		{500, 400, 500, "The database is PostgreSQL 16.", "The database is PostgreSQL 16."},
		{0, 4096, 4200, strings.Repeat("It is 16. ", 50), "db is pg 16"},
	} {
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				Limit int `json:"max_tokens"`
			}
			if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Limit < test.least || request.Limit > test.most {
				t.Errorf("with a budget of %d, the limit is %d, %v", test.budget, request.Limit, err)
			}
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}]}`, "<think>Keep the 16.</think>\n"+test.answer)
		}))
		w := newWorld(t, nil)
		w.opts.Polish = promote.Polish{URL: service.URL, Budget: test.budget}
		id := w.popular("db is pg 16")
		w.lint()
		service.Close()
		w.equal(w.show(branch, "docs/learnings.md"), "# Learnings\n\n"+line(test.proposed, id))
	}
}

func TestTheOutlookShowsWhatWaitsWhatIsNearAndWhatIsAgeing(t *testing.T) {
	w := newWorld(t, nil)
	w.popular("Invoices are rounded half to even")
	near, idle := w.fact(loam.Draft{Text: "Refunds take a week"}, 2, 2), w.fact(loam.Draft{Text: "The office has a piano"}, 0, 0)
	w.lint()
	due := w.now.Add(30 * day).UTC().Format(time.DateOnly)
	*w.now = w.now.Add(20 * day)
	w.equal(must(promote.Preview(w.Context(), w.engine, memory.Caller{Tenant: "acme", Role: memory.Reader}, w.opts)), promote.Outlook{
		Near:      []promote.Item{{ID: near, Text: "Refunds take a week", Reason: "2 of 5 hits; used by 2 of 3 agents"}},
		Ageing:    []promote.Item{{ID: idle, Text: "The office has a piano", Reason: "due on " + due}},
		Proposals: []promote.Proposal{{Scope: api, Branch: branch}},
	})
}
