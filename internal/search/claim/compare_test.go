package claim

import (
	"strings"
	"testing"
)

func relationOf(older, newer string, closeness float64) Relation {
	rarity := RarityAmong(2, func(string) int { return 2 })
	return Compare(Parse(newer), []Neighbour{{Claim: Parse(older), Closeness: closeness}}, rarity)[0].Relation
}

func TestWordsAloneTellPlainUpdatesFromFactsThatBothHold(t *testing.T) {
	for _, c := range []struct {
		older, newer string
		replaces     bool
	}{
		{"Staging listens on port 8080", "Staging listens on port 9090", true},
		{"Mia works at Initech", "Mia works at Globex now", true},
		{"Deploys are allowed on Fridays", "Deploys are not allowed on Fridays", true},
		{"The nightly export goes to S3", "We moved the nightly export to GCS", true},
		{"Priya owns the billing service", "Tomas owns the billing service", true},
		{"The oldest React that we support is 17", "The oldest React that we support is 18", true},
		{"Switched the session cache to Redis", "Switched the session cache to Valkey", true},
		{"Der Testserver läuft auf Port 8080", "Der Testserver läuft auf Port 9090", true},
		{"We use npm", "We use pnpm", true},
		{"We support Go 1.15 and later", "We support Go 1.21 and later", true},
		{"Shop › Commands: We support Go 1.15 or newer", "We support Go 1.21 or newer", true},

		{"The billing service listens on port 8080", "The search service listens on port 9090", false},
		{"Mia is allergic to peanuts", "Mia is allergic to shellfish", false},
		{"We support PostgreSQL 15", "We support PostgreSQL 16", false},
		{"We support Go 1.21 and later", "We support Node 20 and later", false},
		{"Mia plays the cello", "Mia also plays the piano", false},
		{"Access tokens expire after 15 minutes", "Refresh tokens expire after 30 days", false},
		{"Fixed the login bug", "Fixed the search bug", false},
		{"Added retries to the orders API", "Added paging to the orders API", false},
		{"Run the tests with make check", "From now on, write the test first", false},
		{"Ticket 12 is closed", "Ticket 13 is closed", false},
		{"We use npm", "We use Prettier for formatting", false},
		{"We use npm", "We use TypeScript in strict mode", false},
		{"Prices are whole cents", "Lunch is at noon", false},
	} {
		if got := relationOf(c.older, c.newer, NoCloseness) == Replaces; got != c.replaces {
			t.Errorf("%q replaces %q: got %t", c.newer, c.older, got)
		}
	}
}

func TestHeadingsHideNoUpdateAndStillTellFactsApart(t *testing.T) {
	const trail = "Acme storefront › Project conventions › Tools and versions: "
	for _, c := range []struct {
		older, newer string
		replaces     bool
	}{
		{"Project conventions: We use npm", "We use pnpm", true},
		{"We use npm", "Project conventions: We use pnpm", true},
		{trail + "We support Go 1.15 and later", "We support Go 1.21 and later", true},
		{trail + "We use npm", trail + "We use pnpm", true},
		{"Step 1: Install › Tools: We use npm", "We use pnpm", true},

		{"Frontend: We use npm", "Backend: We use poetry", false},
		{"Frontend: We use npm", "The backend uses poetry", false},
		{"Priya Nair: Prefers email", "I prefer calls", false},
		{trail + "We use npm", "We use Prettier for formatting", false},
		{"Project conventions: We use npm", "We use npm", false},
	} {
		if got := relationOf(c.older, c.newer, NoCloseness) == Replaces; got != c.replaces {
			t.Errorf("%q replaces %q: got %t", c.newer, c.older, got)
		}
	}
	if relationOf("Forbidden: Push to main", "Push to main", NoCloseness) == Repeats {
		t.Error("a heading that forbids was left out")
	}
}

func TestForbiddingWhatARuleRequiresIsAnUpdateEitherWayRound(t *testing.T) {
	// A fact that is more like either than they are like each other leaves the signals no lead to go by.
	rarity := RarityAmong(3, func(string) int { return 2 })
	replaces := func(older, newer string) bool {
		neighbours := []Neighbour{{Claim: Parse(older), Closeness: NoCloseness}, {Claim: Parse(newer), Closeness: NoCloseness}}
		return Compare(Parse(newer), neighbours, rarity)[0].Relation == Replaces
	}
	for _, c := range []struct {
		a, b     string
		opposite bool
	}{
		{"From now on, run gofumpt before committing", "Never use gofumpt", true},
		{"Before you commit, run gofumpt", "Please don't use gofumpt, it makes noisy diffs", true},
		{"Always format the code with gofumpt", "Stop using gofumpt because it is slow", true},
		{"Shop › Style: Run `gofumpt` on each file", "Avoid gofumpt", true},
		{"Always squash commits before merging a branch", "Never squash", true},

		{"Run gofumpt before committing", "Never use gofumpt on generated code", false},
		{"Run gofumpt before committing", "Don't forget gofumpt", false},
		{"Use pnpm instead of npm for scripts", "Never use npm", false},
		{"If you use npm, the lock file breaks", "Never use npm", false},
		{"Mocks hide real bugs", "Don't use mocks", false},
		{"Don't run gofumpt before committing", "Never use gofumpt", false},
		{"Frontend: Run npm before a release", "Backend: Never use npm", false},
	} {
		if forward, back := replaces(c.a, c.b), replaces(c.b, c.a); forward != c.opposite || back != c.opposite {
			t.Errorf("%q then %q: got %t, and %t the other way round", c.a, c.b, forward, back)
		}
	}
}

func TestClosenessAloneNeverMakesARepeat(t *testing.T) {
	for _, c := range []struct {
		older, newer string
		repeats      bool
	}{
		{"User prefers dark mode", "The user likes dark mode", true},
		{"User prefers dark mode", "User prefers a dark theme", true},
		{"User prefers dark mode", "User prefers light mode", false},
		{"Staging listens on port 8080", "Staging listens on port 9090", false},
		{"The limit went from 5 to 10", "The limit went from 10 to 5", false},
		{"Deploys are allowed on Fridays", "Deploys are never allowed on Fridays", false},
	} {
		if got := relationOf(c.older, c.newer, 0.95) == Repeats; got != c.repeats {
			t.Errorf("%q repeats %q: got %t", c.newer, c.older, got)
		}
	}
}

func FuzzAnyTwoTextsCanBeCompared(f *testing.F) {
	f.Add("", "too")
	f.Add("the 1", strings.Repeat("no longer, 数据 a-b ", 200))
	f.Add("\xff.", "the the")
	f.Fuzz(func(t *testing.T, a, b string) {
		if relationOf(a, b, NoCloseness) == Replaces && len(sharedTerms(Parse(a), Parse(b))) == 0 {
			t.Errorf("%q replaces %q, though they share no word", b, a)
		}
	})
}
