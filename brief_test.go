package loam_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (w world) brief(budget int) loam.Briefing {
	w.Helper()
	b, err := w.Brief(w.Context(), w.who, loam.BriefQuery{Scope: api, Budget: budget})
	w.ok(err)
	return b
}

// converse stores a private conversation, an hour after the last. Its turns are the user's and the assistant's by turns.
func (w world) converse(session string, turns ...string) {
	w.Helper()
	w.pass(time.Hour)
	w.who.Session = session
	for i, turn := range turns {
		w.store(loam.Draft{Kind: memory.Episode, Private: true, Speaker: []string{"user", "assistant"}[i%2], Text: turn})
	}
}

func TestABriefingGivesInstructionsThenProceduresThenTheRest(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.note("To release, push a signed tag", "Run the tests with `make check`", "Build with `make all`", "Never edit a merged migration")
		w.store(loam.Draft{Text: "Prices are whole cents", Pinned: true, Importance: 1})
		w.load(`{"text": "A freeze is on", "at": "2026-01-01", "until": "2026-02-01"}`)
		w.store(loam.Draft{Text: "Offices open in Lyon", At: date("2027-01-01")})
		w.as(bo).store(loam.Draft{Text: "Always whisper", Private: true})
		w.pass(day)
		disputed := w.store(loam.Draft{Text: "Lunch is free", Importance: 5}).Memory.ID
		w.ok(errOf(w.Contest(w.Context(), ana, disputed, "the canteen", "")))
		b := w.brief(0)
		w.equal(textsOf(b.Memories), []string{
			"Prices are whole cents", "Never edit a merged migration",
			"Build with `make all`", "Run the tests with `make check`", "To release, push a signed tag", "Lunch is free",
		})
		w.equal([]int{b.Standing, b.Omitted, b.Review}, []int{2, 0, 1})
		w.equal([]int{len(w.brief(1).Memories), w.brief(1).Omitted}, []int{0, 6})
		w.refused(errOf(w.Brief(w.Context(), ana, loam.BriefQuery{Scope: api, Budget: -1})), memory.ErrInvalid, "budget")
	})
}

func TestABriefingFindsOldEssentialsAmongManyNewFactsAndInstructions(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{EmbedOnDemand: true}) // so that no job pairs these lookalikes
	var drafts []loam.Draft
	for i := range 1500 {
		d := loam.Draft{Scope: api, Text: fmt.Sprintf("Customer c%d ordered item i%d", i, i), At: w.Now().Add(time.Duration(i-1500) * day)}
		switch {
		case i == 1:
			d.Text = "Run the tests with `make check`"
		case i == 2:
			d.Text = "Prices are whole cents"
			d.Pinned = true
		case i > 100 && i < 130:
			d.Text = fmt.Sprintf("Warehouse w%d shelves pallets", i)
		case i > 1400:
			d.Tags = []string{"instruction"}
		}
		drafts = append(drafts, d)
	}
	for batch := range slices.Chunk(drafts, 500) {
		w.ok(errOf(w.RememberAll(w.Context(), ana, batch)))
	}
	b := w.brief(400)
	w.equal([]string{b.Memories[0].Text, b.Memories[b.Standing].Text}, []string{"Prices are whole cents", "Run the tests with `make check`"})
	w.equal(b.Standing > 3, true)
	w.equal(strings.Contains(strings.Join(textsOf(b.Memories), " "), "Warehouse"), true)
}

func TestTheLastConversationIsTheUsersOwnAndMoreThanSmallTalk(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.converse("older", "Rename the billing module", "Renamed it to invoices.")
		w.converse("work", "Hi!", "Hello!", "Add a retry to the uploader", "It retries three times. The docs still need updating.", "thanks, bye", "Bye!")
		w.converse("chatter", "hello", "Hi! How can I help?")
		w.as(bo).converse("others", "Draft my resignation letter", "Here is the letter.")
		w.converse("mine", "Profile the parser", "The lexer takes most of the time.")
		w.who.Session = "mine"
		r := w.brief(0).LastConversation
		w.equal([]string{r.Session, r.Task.Text, r.Outcome[0].Text}, []string{"work", "Add a retry to the uploader", "It retries three times."})
		w.equal(textsOf(r.WorkLeft), []string{"The docs still need updating."})
		w.equal(w.brief(10).LastConversation == nil, true)
	})
}
