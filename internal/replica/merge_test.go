package replica_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
)

// twoPeers returns two SQLite stores in a folder.
func twoPeers(t *testing.T) (ana, bo *peer, dir string) {
	dir = t.TempDir()
	clock := new(teamClock)
	ana = newPeer(t, filepath.Join(dir, "ana.db"), "ana", clock, 0)
	bo = newPeer(t, filepath.Join(dir, "bo.db"), "bo", clock, 0)
	return ana, bo, dir
}

func (p *peer) equal(got, want any) {
	p.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		p.Fatalf("in %s's store (-want +got):\n%s", p.who.User, diff)
	}
}

// did checks an operation, and lets a minute pass.
func (p *peer) did(_ any, err error) {
	p.Helper()
	p.ok(err)
	p.clock.pass(time.Minute)
}

func (p *peer) remember(key, text string, tags ...string) string {
	made, err := p.Remember(p.Context(), p.who, loam.Draft{Scope: apiScope, Key: key, Text: text, Tags: tags})
	p.did(made, err)
	return made.Memory.ID
}

func (p *peer) correct(id, text string) string {
	made, err := p.Supersede(p.Context(), p.who, id, loam.Revision{Text: text})
	p.did(made, err)
	return made.Memory.ID
}

// listed returns the key and text of each fact that passes a filter, in order.
func (p *peer) listed(f loam.Filter) (facts []string) {
	f.Scope = apiScope
	page, err := p.List(p.Context(), p.who, loam.Listing{Filter: f})
	p.ok(err)
	for _, m := range page.Memories {
		facts = append(facts, strings.TrimSpace(m.Key+" "+m.Text))
	}
	slices.Sort(facts)
	return facts
}

// agree syncs some peers, and checks that each then has these current facts and these conflicts.
func agree(peers []*peer, facts []string, conflicts ...string) {
	peers[0].Helper()
	syncAll(peers...)
	for _, p := range peers {
		p.equal(p.listed(loam.Filter{}), facts)
		p.equal(p.conflicts(), conflicts)
		p.checkHealth()
	}
}

func TestEachDecisionOnALostConflictTravels(t *testing.T) {
	for decision, want := range map[string][]string{
		"accept":  {"db Postgres"},
		"dismiss": {"MySQL", "db Postgres"},
		"turn":    {"db MySQL"},
	} {
		t.Run(decision, func(t *testing.T) {
			ana, bo, _ := twoPeers(t)
			loser := ana.remember("db", "MySQL")
			winner := bo.remember("db", "Postgres")
			item := loser + "-" + winner
			ana.equal(ana.pull(bo).Conflicts, []string{item})
			agree([]*peer{ana, bo}, []string{"db Postgres"}, item)
			for _, p := range []*peer{ana, bo} { // both decide at once
				switch decision {
				case "accept":
					p.did(p.Accept(t.Context(), p.who, []string{item}, ""))
				case "dismiss":
					p.did(p.Dismiss(t.Context(), p.who, []string{item}, ""))
				default:
					p.did(p.SupersedeBy(t.Context(), p.who, winner, loser, ""))
				}
			}
			agree([]*peer{ana, bo}, want)
		})
	}
}

func TestTwoCorrectionsBothHoldUntilOneIsAccepted(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	old := ana.remember("", "Deploys are on Monday")
	syncAll(ana, bo)
	start := ana.clock.now()
	item := ana.correct(old, "Deploys are on Tuesday") + "-" + bo.correct(old, "Deploys are on Friday")
	agree([]*peer{ana, bo}, []string{"Deploys are on Friday", "Deploys are on Tuesday"}, item)
	bo.equal(bo.listed(loam.Filter{AsOf: start.Add(time.Second)}), []string{"Deploys are on Tuesday"})
	bo.equal(bo.listed(loam.Filter{KnownAt: start.Add(-time.Second)}), []string{"Deploys are on Monday"})
	bo.did(bo.Upkeep(t.Context(), bo.who, loam.UpkeepOptions{}))
	bo.did(bo.Accept(t.Context(), bo.who, []string{item}, ""))
	agree([]*peer{ana, bo}, []string{"Deploys are on Friday"})
}

func TestOnePersonsTwoCorrectionsAreNoConflict(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	old := ana.remember("", "Deploys are on Monday")
	waiting, err := ana.Supersede(t.Context(), ana.who, old, loam.Revision{Text: "Deploys are on Friday", At: ana.clock.now().AddDate(0, 1, 0)})
	ana.did(waiting, err)
	ana.did(ana.SupersedeBy(t.Context(), ana.who, waiting.Memory.ID, ana.remember("", "Releases are weekly"), ""))
	ana.correct(old, "Deploys are on Tuesday")
	agree([]*peer{ana, bo}, []string{"Deploys are on Tuesday", "Releases are weekly"})
}

func TestOfTwoFactsThatReplaceEachOtherTheLaterIsCurrent(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	earlier := ana.remember("", "tabs")
	later := ana.remember("", "spaces")
	syncAll(ana, bo)
	ana.did(ana.SupersedeBy(t.Context(), ana.who, earlier, later, ""))
	bo.did(bo.SupersedeBy(t.Context(), bo.who, later, earlier, ""))
	agree([]*peer{ana, bo}, []string{"spaces"}, earlier+"-"+later)
}

func TestAFactWrittenTwiceEndsAsOne(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	first := ana.remember("", "Use pnpm.", "js")
	second := bo.remember("", "use pnpm", "tools")
	bo.did(bo.MarkUsed(t.Context(), bo.who, second))
	agree([]*peer{ana, bo}, []string{"Use pnpm."})
	bo.equal(bo.records()[first].Tags, []string{"js", "tools"})
	ana.equal(ana.records()[first].Hits, 1)
}

func TestAFactEndsWithItsTwin(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	corrected := ana.remember("", "Use npm")
	retracted := ana.remember("", "Use tabs")
	bo.remember("", "Use npm")
	bo.remember("", "Use tabs")
	ana.correct(corrected, "Use pnpm")
	ana.did(ana.Retract(t.Context(), ana.who, []string{retracted}, ""))
	agree([]*peer{ana, bo}, []string{"Use pnpm"})
}

func TestALaterChangeDoesNotBringBackAFactThatEndedMeanwhile(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	corrected := ana.remember("", "one")
	retracted := ana.remember("", "two")
	syncAll(ana, bo)
	ana.correct(corrected, "three")
	ana.did(ana.Retract(t.Context(), ana.who, []string{retracted}, ""))
	bo.did(bo.Retract(t.Context(), bo.who, []string{corrected}, ""))
	bo.did(bo.Restore(t.Context(), bo.who, corrected, ""))
	bo.did(nil, bo.archive(retracted))
	bo.did(bo.MarkUsed(t.Context(), bo.who, retracted))
	bo.did(bo.Contest(t.Context(), bo.who, retracted, "a ticket", ""))
	agree([]*peer{ana, bo}, []string{"three"})
	bo.equal(bo.records()[retracted].Status, memory.Retracted)
}

func TestEachSettingTakesItsLatestChange(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	id := ana.remember("", "one", "kept", "dropped")
	syncAll(ana, bo)
	ana.did(ana.Set(t.Context(), ana.who, loam.Changes{Importance: new(5), Pinned: new(true), AddTags: []string{`a "b", c`}}, id))
	bo.did(bo.Set(t.Context(), bo.who, loam.Changes{Importance: new(1), RemoveTags: []string{"dropped"}}, id))
	agree([]*peer{ana, bo}, []string{"one"})
	for _, p := range []*peer{ana, bo} {
		r := p.records()[id]
		p.equal([]any{r.Importance, r.Pinned, r.Tags}, []any{1, true, []string{"kept", `a "b", c`}})
	}
}

func TestAVersionThatArrivesFirstGainsItsLinkLater(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	old := ana.remember("db", "MySQL")
	next := ana.correct(old, "Postgres")
	copies := ana.changes(replica.Cursor{}).Copies
	bo.merge(slices.DeleteFunc(copies, func(c replica.Copy) bool { return c.ID == old }), replica.Rules{})
	bo.checkHealth()
	bo.pull(ana)
	bo.equal(bo.records()[next].Links, []memory.Link{{Type: memory.Supersedes, To: old}})
	agree([]*peer{ana, bo}, []string{"db Postgres"})
}

func TestAnErasureLeavesNoTextAndIsNotUndone(t *testing.T) {
	ana, bo, dir := twoPeers(t)
	stays := ana.remember("", "one")
	goes := ana.remember("", "the quokka is in the vault")
	ana.did(ana.Contest(t.Context(), ana.who, stays, goes, "because of the quokka"))
	late := ana.changes(replica.Cursor{}).Copies
	syncAll(ana, bo)
	ana.did(ana.Erase(t.Context(), ana.who, loam.Erasure{IDs: []string{goes}}))
	agree([]*peer{ana, bo}, []string{"one"})
	bo.equal(bo.merge(late, replica.Rules{}), replica.Merged{Refused: []replica.Refusal{{ID: goes, Reason: replica.ErasedHere}}})
	files, _ := filepath.Glob(filepath.Join(dir, "*.db*"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		bo.ok(err)
		bo.equal(strings.Contains(string(data), "quokka"), false)
	}
}

func TestABlankedNameStaysBlank(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	id := ana.remember("", "one")
	ana.did(ana.MarkUsed(t.Context(), ana.who, id))
	late := ana.changes(replica.Cursor{}).Copies
	syncAll(ana, bo)
	bo.did(bo.Erase(t.Context(), bo.who, loam.Erasure{Selection: loam.Selection{User: "ana"}}))
	bo.merge(late, replica.Rules{})
	agree([]*peer{ana, bo}, []string{"one"})
	got := ana.changes(replica.Cursor{}).Copies[0]
	ana.equal([]any{got.User, got.Audit[0].Actor.User, len(got.Uses), got.Uses[0].Actor.User}, []any{"", "", 1, ""})
}

func TestTwoImportsOfOneLineEndAsOneMemory(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	for _, p := range []*peer{ana, bo} {
		p.did(p.Import(t.Context(), p.who, strings.NewReader(`{"text":"one"}`), loam.ImportOptions{Scope: apiScope}))
		p.listed(loam.Filter{}) // so that it has an index
	}
	agree([]*peer{ana, bo}, []string{"one"})
	for id, r := range bo.records() {
		bo.equal(r.RecordedAt, ana.records()[id].RecordedAt)
	}
}

func TestBadCopiesAreRefusedAloneAndSecretsMasked(t *testing.T) {
	ana, bo, _ := twoPeers(t)
	ana.remember("", "one")
	syncAll(ana, bo)
	bo.who.Role = memory.Writer
	bo.who.Within = apiScope
	for want, spoil := range map[string]func(*replica.Copy){
		"not an id":        func(c *replica.Copy) { c.ID = "../x" },
		"another text":     func(c *replica.Copy) { c.Text = "two" },
		"NUL":              func(c *replica.Copy) { c.Audit[0].Reason = "\x00" },
		"no audit entries": func(c *replica.Copy) { c.ID, c.Audit = "000000000000", nil },
		"another user's":   func(c *replica.Copy) { c.ID, c.Private = "000000000000", true },
		"confined":         func(c *replica.Copy) { c.ID, c.Scope = "000000000000", "repo" },
		"takes an admin":   func(c *replica.Copy) { c.Erased = true },
	} {
		copies := ana.changes(replica.Cursor{}).Copies
		spoil(&copies[0])
		merged := bo.merge(copies, replica.Rules{})
		if len(merged.Changed) > 0 || len(merged.Refused) != 1 || !strings.Contains(merged.Refused[0].Reason, want) {
			t.Errorf("got %v, want a refusal that says %q", merged, want)
		}
	}

	copies := ana.changes(replica.Cursor{}).Copies
	copies[0].ID = "000000000000"
	copies[0].Text = "connect to postgres://app:hunter2hunter2@db/app"
	refuse := func(replica.Copy, *replica.Copy) (replica.Copy, error) { return replica.Copy{}, errors.New("no") }
	bo.equal(bo.merge(copies, replica.Rules{Admit: refuse}).Refused, []replica.Refusal{{ID: "000000000000", Reason: "no"}})
	bo.equal(bo.merge(copies, replica.Rules{DryRun: true}).Changed, []string{"000000000000"})
	bo.equal(len(bo.records()), 1)
	bo.merge(copies, replica.Rules{})
	bo.equal(strings.Contains(bo.records()["000000000000"].Text, "hunter2"), false)
}
