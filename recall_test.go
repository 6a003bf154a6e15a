package loam_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func TestRecallFindsWhatPeopleType(t *testing.T) {
	cases := map[string][]string{
		"We use MySQL for orders":       {"Which database do we use for orders?", "ordering"},
		"don't edit src/a-b.go":         {"don't edit", "don’t edit", "a-b.go", "src/a-b.go"},
		"edit src/b-c.go freely":        {"b-c.go"},
		"明天部署api服务":                     {"部署", "api", "ＡＰＩ", "什么时候部署？"},
		"データベースは毎晩バックアップする":             {"バックアップ"},
		"배포는 화요일에 합니다":                  {"배포", "화요일"},
		"Релизы выходят по вторникам":   {"релиз во вторник"},
		"call getUserById first":        {"user by id", "UserById", "get_user_by_id"},
		"C is for the firmware":         {"C"},
		"C++ is for the renderer":       {"c++"},
		"C# is for the desktop client":  {"C#", "what about C#?"},
		"café on 🚀 day":                 {"cafe", "🚀", "CAFE\u0301"},
		"auth middleware order matters": {"middlew", "midleware", "middelware"},
		"Bought a standing desk":        {"what did I buy?"},
		"Will owns billing":             {"ask Will"},
		"to be or not to be":            {"not to be"},
		"The budget is 10,000 euros":    {"10000"},
		"Fixed in 9fceb02d0ae598e95dc9": {"9fceb02"},
	}
	withAndWithoutAModel(t, func(w world) {
		for text := range cases {
			w.note(text)
		}
		for text, queries := range cases {
			for _, query := range queries {
				w.first(query, text)
			}
		}
	})
}

func TestNoQueryIsASyntaxError(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.note("Some Title is the name of the page")
		for _, query := range []string{`a"b`, `*`, `NOT`, `(`, `'; --`, "\x00", "\xff\xfe", `%_\`, "\x01\x08"} {
			w.equal(w.recall(query), []string{})
		}
		w.first(`"Some Title"?`, "Some Title is the name of the page")
	})
}

func TestUnrelatedQueryFindsNothing(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		w.note("Read the deployment guide before you break the build", "Notify each recipient when a deploy thread ends", "Port 8081 is for the banner service")
		w.equal(w.recall("banana bread recipe"), []string{})
		if !w.embeds { // to a model, one port is much like another
			w.equal(w.recall("what is the 8080 for?"), []string{})
		}
	})
}

func TestRecallFiltersBeforeTheLimit(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		for i := range 150 {
			w.note(fmt.Sprint("deploy deploy checklist ", i))
		}
		const weak = "One of the many things that the weekly rota covers is the deploy"
		w.store(loam.Draft{Text: weak, Tags: []string{"Ops", "rota"}, At: date("2025-01-01")})
		for _, f := range []loam.Filter{{Tags: []string{"ops"}}, {Tags: []string{"rota", "OPS"}}, {Before: date("2025-01-02")}} {
			w.equal(w.texts(loam.Query{Text: "deploy checklist", Filter: f, Limit: 5}), []string{weak})
		}
		for _, f := range []loam.Filter{{Tags: []string{"ops", "other"}}, {Kinds: []memory.Kind{memory.Episode}}, {Agent: "nobody"}, {Before: date("2025-01-01")}} {
			w.equal(w.texts(loam.Query{Text: "deploy checklist", Filter: f}), []string{})
		}
	})
}

func TestKeysAndTagsAreSearched(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.store(loam.Draft{Text: "JWT", Key: "auth.method", Tags: []string{"security"}}).Memory.ID
		w.first("auth", "JWT")
		w.first("security", "JWT")
		w.set(id, loam.Changes{Tags: &[]string{"on-call"}})
		w.first("call", "JWT")
		w.equal(w.recall("security"), []string{})
	})
}

func TestAFactIsNotBuriedByChatAboutIt(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		const fact = "The staging database password rotates every Monday morning, by a job that the platform team owns"
		w.store(loam.Draft{Key: "k", Text: "staging database password"})
		w.store(loam.Draft{Key: "k", Text: fact})
		w.note("Never paste the staging database password")
		for session := range 10 {
			var turns []string
			for i := range 20 {
				turns = append(turns, []string{"user: staging database password?", "assistant: The staging database password, for staging."}[i%2])
			}
			w.chat(fmt.Sprint(session), w.Now(), turns...)
		}
		for _, query := range []string{"staging database password", "password", "what is our staging database password policy?"} {
			if got := w.recall(query); !slices.Contains(got[:3], fact) {
				w.Errorf("recall %q = %q, want the fact in the first three", query, got)
			}
		}
	})
}

func TestAFactLeadsChatThatMatchesOnlyALittleBetter(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		const fact = "Thumbnails render lazily"
		w.note(fact, "Invoices are sent monthly")
		w.chat("s", w.Now(), "user: gallery thumbnails flicker", "assistant: Gallery thumbnails flicker less now", "user: they do")
		w.first("gallery thumbnails flicker while photos render slowly during scrolling", fact)
	})
}

func TestALearnedFactRanksBelowASimilarOneThatWasStored(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Text: "Nobody enjoys linting", Tags: []string{"learned"}})
		w.note("Ruff handles linting in CI") // longer, so that its words alone score less
		w.equal(w.recall("linting"), []string{"Ruff handles linting in CI", "Nobody enjoys linting"})
	})
}

func TestAWeakFactDoesNotBeatTheTurnThatAnswers(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		w.note("The cache is in Redis", "The cache has no owner", "Invoices are sent monthly", "Lunch is at noon")
		w.chat("s", w.Now(), "Bo: Morning", "Ana: The cache stampede came from the midnight cron job")
		w.first("what caused the cache stampede at midnight?", "The cache stampede came from the midnight cron job")
	})
}

func TestDatesInAQueryCount(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		for at, text := range map[string]string{
			"2023-05-08": "shipped yesterday", "2023-09-01": "shipped, shipped", "2023-11-20": "Hired a designer", "2026-03-03": "shipped the new search page",
		} {
			w.store(loam.Draft{Text: text, At: date(at)})
		}
		w.first("what shipped on 7 May 2023", "shipped yesterday")
		w.first("what shipped in May?", "shipped yesterday")
		w.first("what shipped yesterday?", "shipped the new search page")
		w.equal(w.recall("banana bread recipe for 20 November 2023"), []string{})
		w.equal(w.recall("2023-05-07"), []string{"shipped yesterday"})
		w.equal(w.recall("what happened in November 2023?"), []string{"Hired a designer"})
	})
}

func TestConversationSignals(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.chat("one", date("2026-01-05"), "Bo: Where did you park the van?", "Cy: Behind the bakery.")
		w.chat("two", date("2026-01-06"), "Bo: I like green tea", "Cy: Nice.", "Bo: Sure.", "Cy: I like black tea")
		w.chat("three", date("2026-01-07"), "user: Peanuts make me ill", "assistant: Peanuts, peanuts: noted")
		w.chat("four", date("2026-01-08"), "Bo: We moved office last week")
		w.chat("five", date("2026-01-09"), "Bo: We moved office")

		w.equal(w.recall("van park"), []string{"Where did you park the van?", "Behind the bakery."})
		w.first("what tea does Bo like?", "I like green tea")
		w.first("what tea does Cy like?", "I like black tea")
		w.first("can I eat peanuts?", "Peanuts make me ill")
		w.first("when was the office moved?", "We moved office last week")
		w.first("was the office moved?", "We moved office")
		w.equal(len(w.recall("Cy")) >= 3, true)
	})
}

func TestSalienceIsAMildPrior(t *testing.T) {
	onEachDriver(t, func(w world) {
		used := w.note("retry policy alpha")
		w.store(loam.Draft{Text: "retry policy bravo", Importance: 5})
		w.note("retry policy delta", "retry policy gamma")
		w.store(loam.Draft{Text: "retry jitter", Importance: 1})
		w.equal(w.recall("retry policy")[:4], []string{"retry policy bravo", "retry policy gamma", "retry policy delta", "retry policy alpha"})
		for range 5 {
			w.pass(day)
			w.use(used)
		}
		w.first("retry policy", "retry policy alpha")
		w.first("retry jitter", "retry jitter")

		w.chat("s", w.Now(), "Bo: hello")
		w.equal(w.texts(loam.Query{Limit: 3}), []string{"retry policy alpha", "retry policy bravo", "retry policy gamma"})
		w.equal(w.get(used).Hits, 5)
	})
}

func TestExplainSharesAddUpToTheScore(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.chat("s", date("2026-01-05"), "Cy: How did the launch go?", "Bo: The launch was yesterday")
		best := w.ask(loam.Query{Text: "When did Bo launch, in January 2026?", Explain: true}).Results[0]
		sum := 0.0
		for _, name := range []string{"words", "neighbours", "session", "speaker", "date", "when", "salience"} {
			if sum += best.Signals[name]; best.Signals[name] <= 0 {
				w.Errorf("%s has no share in %v", name, best.Signals)
			}
		}
		w.equal(math.Abs(sum-best.Score) < 1e-4, true)
		w.equal(w.ask(loam.Query{Text: "launch"}).Results[0].Signals, map[string]float64{})
	})
}

func TestBudgetCutsToPassagesBeforeItDrops(t *testing.T) {
	words := func(s string) int { return len(strings.Fields(s)) }
	w := newWorld(t, "inmem:", loam.Options{CountTokens: words})
	filler := strings.Repeat("Nothing much happens in this sentence. ", 60)
	w.note("Rollback is quick", filler+"A rollback needs the previous image tag. "+filler, strings.Repeat("字", 5000)+" rollback")

	answer := w.ask(loam.Query{Text: "rollback image", Budget: 80})
	w.equal([]int{len(answer.Results), answer.Omitted}, []int{3, 0})
	for _, r := range answer.Results {
		long := strings.Contains(r.Text, "image tag")
		w.equal([]bool{r.Cut, strings.HasPrefix(r.Text, "… Nothing"), strings.HasSuffix(r.Text, "sentence. …")}, []bool{long, long, long})
	}

	for budget := 1; budget < 120; budget++ {
		answer := w.ask(loam.Query{Text: "rollback image", Budget: budget})
		total := 0
		for _, r := range answer.Results {
			total += 2 + words(r.Text) // an id and a date
		}
		if total > budget || len(answer.Results)+answer.Omitted != 3 {
			t.Fatalf("budget %d: %d tokens in %d results, %d omitted", budget, total, len(answer.Results), answer.Omitted)
		}
	}
}

func TestRecallSeesAncestorsButNeverSiblings(t *testing.T) {
	onEachDriver(t, func(w world) {
		for _, scope := range []string{"/", "a", " a // b/ ", "a/b/c", "a/bc", "ab", "A"} {
			w.store(loam.Draft{Text: "note in " + scope, Scope: scope})
		}
		seen := func(f loam.Filter) (scopes []string) {
			for _, r := range w.ask(loam.Query{Text: "note", Filter: f}).Results {
				scopes = append(scopes, r.Scope)
			}
			slices.Sort(scopes)
			return scopes
		}
		w.equal(seen(loam.Filter{Scope: "a/b"}), []string{"/", "a", "a/b"})
		w.equal(seen(loam.Filter{Scope: "a/b", Subtree: true}), []string{"/", "a", "a/b", "a/b/c"})
		w.equal(seen(loam.Filter{Scope: "/"}), []string{"/"})
		w.refused(errOf(w.Recall(w.Context(), ana, loam.Query{Text: "note"})), memory.ErrInvalid, "no scope")
	})
}

func TestExpiredAndWorkingMemoriesEnd(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.who.Session = "s1"
		w.store(loam.Draft{Text: "scratch plan", Kind: memory.Working})
		freeze := w.store(loam.Draft{Text: "code freeze plan", ExpiresAt: w.Now().Add(2 * day)}).Memory.ID
		w.equal(w.as(ana).recall("plan"), []string{"code freeze plan"})
		w.pass(day - time.Microsecond)
		w.equal(len(w.recall("plan")), 2)
		w.pass(time.Microsecond)
		w.equal(w.recall("plan"), []string{"code freeze plan"})
		w.pass(day)
		w.equal(w.list(loam.Filter{Scope: api, All: true}), []string{})
		w.refused(errOf(w.Get(w.Context(), ana, freeze)), memory.ErrNotFound)
		w.equal(w.store(loam.Draft{Text: "code freeze plan"}).Outcome, loam.Created)
	})
}

func TestListPagesWithoutGapsWhileOthersWrite(t *testing.T) {
	onEachDriver(t, func(w world) {
		for i, d := range []loam.Draft{{At: date("2020-01-01")}, {Scope: "/"}, {}, {}, {Private: true}} {
			d.Text = fmt.Sprint(i)
			w.store(d)
		}
		var got []string
		for l := (loam.Listing{Filter: here, Limit: 2}); ; {
			page, err := w.List(w.Context(), ana, l)
			w.ok(err)
			got, l.Cursor = append(got, textsOf(page.Memories)...), page.Next
			if w.pass(time.Second); page.Next == "" {
				break
			}
			w.note("newer " + page.Next)
		}
		w.equal(got, []string{"4", "3", "2", "1", "0"})
		w.refused(errOf(w.List(w.Context(), ana, loam.Listing{Filter: here, Cursor: "W10"})), memory.ErrInvalid, "cursor")
	})
}
