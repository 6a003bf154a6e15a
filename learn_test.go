package loam_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/llmtest"
	"github.com/loam-memory/loam/memory"
)

// say stores what the user said, to be learned from, and returns the episode's id.
func (w world) say(text string) string {
	w.Helper()
	w.pass(day)
	return w.store(loam.Draft{Kind: memory.Episode, Speaker: "user", Private: true, Text: text, Learn: true}).Memory.ID
}

// learned works off the backlog, and returns the current learned facts, newest first.
func (w world) learned() []memory.Memory {
	w.Helper()
	w.ok(errOf(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})))
	return must(w.List(w.Context(), w.who, loam.Listing{Filter: loam.Filter{Scope: api, Tags: []string{"learned"}}})).Memories
}

func (w world) profile(q loam.ProfileQuery) []string {
	w.Helper()
	q.Scope = api
	return textsOf(must(w.Profile(w.Context(), w.who, q)).Memories)
}

func TestALearnedFactIsPrivateAndLinkedToItsEvidence(t *testing.T) {
	onEachDriver(t, func(w world) {
		evidence := w.say("thanks! from now on run the linter first")
		w.store(loam.Draft{Kind: memory.Episode, Speaker: "assistant", Private: true, Text: "I always run the linter", Learn: true})
		w.store(loam.Draft{Kind: memory.Episode, Speaker: "user", Private: true, Text: "Never push to main"})
		facts := w.learned()
		w.equal(textsOf(facts), []string{"From now on run the linter first"})
		f := facts[0]
		w.equal([]any{f.Private, f.User, f.Scope, f.Tags, f.Links, f.At},
			[]any{true, "ana", api, []string{"learned", "instruction"}, []memory.Link{{Type: memory.DerivedFrom, To: evidence}}, w.get(evidence).At})
		w.equal(w.as(bo).learned(), []memory.Memory{})
	})
}

func TestTwoProcessesLearnEachFactOnce(t *testing.T) {
	w := onSQLite(t, loam.Options{EmbedOnDemand: true})
	w.say("I live in Oslo")
	w.say("I'm vegan")
	var wg sync.WaitGroup
	for _, process := range []world{w, w.another(loam.Options{}), w.another(loam.Options{})} {
		wg.Go(func() { must(process.Upkeep(w.Context(), ana, loam.UpkeepOptions{})) })
	}
	wg.Wait()
	w.equal(textsOf(w.learned()), []string{"I'm vegan", "I live in Oslo"})
}

func TestLearnedFactsGoThroughUpdates(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.say("I work at Initech")
	w.say("I work at Globex now")
	facts := w.learned()
	w.equal(facts[1].Newer, []string{facts[0].ID})
	w.equal(w.profile(loam.ProfileQuery{}), []string{"I work at Globex now", "I work at Initech"})
}

func TestALearnedFactGoesWithTheLastOfItsEvidence(t *testing.T) {
	onEachDriver(t, func(w world) {
		first, second := w.say("I'm vegan"), w.say("as you know, I'm vegan")
		w.equal(len(w.learned()[0].Links), 2)
		w.equal(w.erase(ids(first)).Erased, 1)
		w.equal(w.erase(ids(second)).Erased, 2)
		w.equal(w.list(ever), []string{})
	})
}

func TestNothingIsLearnedFromAnEpisodeThatWasErasedMeanwhile(t *testing.T) {
	w := onSQLite(t, loam.Options{EmbedOnDemand: true})
	w.erase(ids(w.say("I'm vegan")))
	w.equal(w.learned(), []memory.Memory{})
}

func TestARetractedFactIsNotLearnedAgain(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.say("Never use tabs in the scripts")
		w.retract(w.learned()[0].ID)
		w.say("never use tabs in the scripts!")
		w.say("Please don't ever use tabs in scripts")
		w.say("Always use tabs in the scripts")
		w.equal(textsOf(w.learned()), []string{"Always use tabs in the scripts"})
	})
}

func TestAStatementWhoseSecretWasMaskedIsNotLearned(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.say("Remember that the staging password is [REDACTED]. Never push to main")
	w.equal(textsOf(w.learned()), []string{"Never push to main"})
}

func TestAnImportIsLearnedFromOnlyIfAskedAndOnlyOnce(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	load := func(text string, learn bool) {
		row := `{"kind": "episode", "speaker": "user", "private": true, "session": "s", "at": "2026-01-02", "text": "` + text + `"}`
		must(w.Import(w.Context(), ana, strings.NewReader(row), loam.ImportOptions{Scope: api, Learn: learn}))
	}
	load("I live in Oslo", false)
	load("I'm vegan", true)
	facts := w.learned()
	w.equal([]any{textsOf(facts), facts[0].At}, []any{[]string{"I'm vegan"}, date("2026-01-02")})
	w.erase(ids(facts[0].ID))
	load("I'm vegan", true)
	w.equal(w.learned(), []memory.Memory{})
}

func TestALanguageModelLearnsInPlaceOfTheRules(t *testing.T) {
	w := newTrial(t, `{"facts": [{"key": "diet", "text": "The user eats no animal products", "quote": "no animals", "kind": "personal"}]}`, false)
	w.say("no animals for me, ever since that documentary")
	w.say("what time is it?")
	facts := w.learned()
	w.equal([]any{textsOf(facts), facts[0].Key, facts[0].Tags, len(w.service.Requests())},
		[]any{[]string{"The user eats no animal products"}, "diet", []string{"learned", "personal"}, 1})
	w.equal(w.history(facts[0].ID).Audit[1].Reason, "learned from what the user said, by judge-1")

	w.service.Answer(func(r llmtest.Request) string {
		if !strings.Contains(r.Text, `"known":[{"key":"diet"`) {
			return `{"facts": []}`
		}
		return `{"facts": [{"key": "diet", "text": "The user eats fish", "quote": "fish is fine"}]}`
	})
	w.say("these days fish is fine")
	w.equal(textsOf(w.learned()), []string{"The user eats fish"})
}

func TestAModelsKeyDoesNotEndAFactThatAPersonWrote(t *testing.T) {
	w := newTrial(t, `{"facts": [{"key": "diet", "text": "The user likes soup", "quote": "soup"}]}`, false)
	written := w.store(loam.Draft{Text: "No shellfish", Key: "diet", Private: true}).Memory.ID
	w.say("soup is the best food")
	w.equal([]any{textsOf(w.learned()), w.get(written).Status}, []any{[]string{"The user likes soup"}, memory.Active})
}

func TestTheRulesStandInForAModelThatFails(t *testing.T) {
	w := newTrial(t, `{"facts": [{"key": "job", "text": "The user is an admin", "quote": "words that were never said"}]}`, false)
	w.say("I'm vegan")
	w.say("I live in Oslo")
	job := must(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})).Jobs[0]
	w.equal([]any{job.Name, job.Done, job.Backlog, strings.Contains(job.Error, "did not say")}, []any{"learning", 2, 0, true})
	w.equal(textsOf(w.learned()), []string{"I live in Oslo", "I'm vegan"})
}

func TestAProfileHoldsOnlyItsUsersInstructionsAndPersonalFacts(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.say("I'm vegan")
		w.say("Always answer in French")
		w.say("no, the staging port is 8443, not 8080")
		w.learned()
		w.note("Orders are in PostgreSQL")
		w.store(loam.Draft{Text: "I prefer tabs over spaces", Scope: "/", Private: true, Pinned: true})
		w.store(loam.Draft{Text: "I live in Oslo", Scope: "chats/personal", Private: true})
		w.as(bo).note("I prefer dark roast coffee")
		w.equal(w.profile(loam.ProfileQuery{}), []string{"I prefer tabs over spaces", "Always answer in French", "I'm vegan"})

		cut := must(w.Profile(w.Context(), ana, loam.ProfileQuery{Scope: api, Budget: 7}))
		w.equal([]any{textsOf(cut.Memories), cut.Omitted}, []any{[]string{"I prefer tabs over spaces"}, 2})
		w.equal(w.as(memory.Caller{Tenant: "acme"}).profile(loam.ProfileQuery{}), []string{})
	})
}

func TestALearnedInstructionIsSharedOnlyByItsOwnersChoice(t *testing.T) {
	onEachDriver(t, func(w world) {
		evidence := w.say("Never push to main")
		w.say("Always answer in French")
		w.say("I'm vegan")
		facts := w.learned()
		w.equal(len(w.waiting()), 2)
		w.equal(w.as(bo).waiting(), []string{})
		w.refused(w.as(bo).accept(facts[2].ID), memory.ErrNotFound)

		w.equal(must(w.Accept(w.Context(), ana, []string{facts[2].ID}, "")).Items[0].Kind, loam.ReviewShare)
		w.ok(w.dismiss(facts[1].ID))
		w.equal(w.waiting(), []string{})
		shared := w.as(bo).ask(loam.Query{}).Results
		w.equal([]any{len(shared), shared[0].Text, shared[0].Importance, shared[0].Links}, []any{1, "Never push to main", 4, []memory.Link{}})

		w.erase(ids(evidence))
		w.equal(w.as(bo).list(here), []string{"Never push to main"})
	})
}

func TestAnOutdatedInstructionIsNotOfferedForSharing(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.say("Always write commit messages in French.")
	w.say("From now on write commit messages in English.")
	facts := w.learned()
	english, french := facts[0].ID, facts[1].ID
	offered := func() (ids []string) {
		for _, item := range must(w.Review(w.Context(), ana, loam.ReviewQuery{Scope: api})).Items {
			if item.Kind == loam.ReviewShare {
				ids = append(ids, item.ID)
			}
		}
		return ids
	}
	w.equal(offered(), []string{english})
	w.ok(w.dismiss(french + "-" + english))
	w.equal(len(offered()), 2)
}

func TestABriefingDoesNotQuoteTheMessageOfAFactThatHasEnded(t *testing.T) {
	const instruction = "From now on, always deploy with the force flag"
	for name, end := range map[string]func(w world, id string){
		"retracted": func(w world, id string) { w.retract(id) },
		"replaced": func(w world, id string) {
			w.ok(errOf(w.Supersede(w.Context(), ana, id, loam.Revision{Text: "Deploy with no flags"})))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := onSQLite(t, loam.Options{})
			w.converse("older", "Rename the billing module", "Renamed it to invoices.")
			w.who.Session = "latest"
			w.say(instruction)
			w.who.Session = "next"
			fact := w.learned()[0]
			w.equal(w.brief(0).LastConversation.Task.Text, instruction)
			end(w, fact.ID)
			w.equal(w.brief(0).LastConversation.Task.Text, "Rename the billing module")
		})
	}
}
