package loam_test

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/chat/remote"
	"github.com/loam-memory/loam/internal/testkit/llmtest"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
)

const (
	saysUpdate     = `{"verdict": "update", "reason": "The port changed."}`
	saysCompatible = `{"verdict": "compatible", "reason": "It has two ports."}`
)

// A trial is a world whose engine asks a mock language model, and only during upkeep.
type trial struct {
	world
	service *llmtest.Service
}

func newTrial(t *testing.T, reply string, apply bool) trial {
	return trialOn(t, filepath.Join(t.TempDir(), "loam.db"), reply, apply)
}

func trialOn(t *testing.T, url, reply string, apply bool) trial {
	service := llmtest.Start(t, reply)
	opts := loam.Options{LanguageModel: modelAt(service.URL, "judge-1"), ApplyVerdicts: apply, EmbedOnDemand: true}
	return trial{world: newWorld(t, url, opts), service: service}
}

func modelAt(url, name string) chat.Model { return must(remote.New(url, remote.Options{Model: name})) }

// movePort stores a fact, and a day later one that the rules take for its update. The drafts give their other fields.
func (w trial) movePort(older, newer loam.Draft) (olderID, newerID string) {
	w.Helper()
	older.Text = "The billing service listens on port 8080" + older.Text
	newer.Text = "The billing service now listens on port 9090" + newer.Text
	olderID = w.store(older).Memory.ID
	w.pass(day)
	return olderID, w.store(newer).Memory.ID
}

func (w trial) plainUpdate() (older, newer string) {
	w.Helper()
	return w.movePort(loam.Draft{}, loam.Draft{})
}

// judgeAll runs upkeep, and returns how the job of verdicts then stands.
func (w world) judgeAll() (status loam.JobStatus) {
	done, err := w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})
	if err != nil {
		w.Error(err)
	}
	for _, j := range done.Jobs {
		if j.Name == "verdicts" {
			status = j
		}
	}
	return status
}

// verdicts returns the kind, model and reason of each item that waits for review.
func (w world) verdicts() (items []string) {
	w.Helper()
	review, err := w.Review(w.Context(), w.who, loam.ReviewQuery{Scope: api})
	w.ok(err)
	for _, item := range review.Items {
		items = append(items, string(item.Kind)+"/"+item.Model+"/"+item.Reason)
	}
	return items
}

// rulesGuess has an engine with no language model mark the facts, and returns the one item that it makes.
func (w trial) rulesGuess() []string {
	w.Helper()
	w.another(loam.Options{EmbedOnDemand: true}).judgeAll()
	guess := w.verdicts()
	if len(guess) != 1 || !strings.HasPrefix(guess[0], "update//") {
		w.Fatalf("the rules guessed %q", guess)
	}
	return guess
}

func TestAVerdictIsRecordedOnceAndChangesNoStatus(t *testing.T) {
	w := newTrial(t, "<think>8080, then 9090.</think>\n```json\n"+saysUpdate+"\n```", false)
	older, newer := w.plainUpdate()
	w.equal(w.judgeAll(), loam.JobStatus{Name: "verdicts", Done: 1})
	w.equal(w.judgeAll(), loam.JobStatus{Name: "verdicts"})
	w.equal(w.verdicts(), []string{"update/judge-1/The port changed."})
	w.equal([]any{w.get(older).Status, w.get(older).Newer}, []any{memory.Active, []string{newer}})
	w.equal(w.service.Requests(), []llmtest.Request{{
		Model: "judge-1",
		Text: `{"older":{"date":"2026-03-04","text":"The billing service listens on port 8080"},` +
			`"newer":{"date":"2026-03-05","text":"The billing service now listens on port 9090"}}`,
	}})
}

func TestAVerdictOfCompatibleRemovesTheMark(t *testing.T) {
	w := newTrial(t, saysCompatible, true)
	older, _ := w.plainUpdate()
	w.rulesGuess()
	w.judgeAll()
	w.judgeAll()
	w.equal([]any{w.verdicts(), w.get(older).Newer}, []any{[]string{}, []string{}})
	w.equal([]any{w.get(older).Status, len(w.service.Requests())}, []any{memory.Active, 1})
}

func TestAnAnswerThatIsNoVerdictLeavesTheRulesMark(t *testing.T) {
	for _, reply := range []string{"Sure!", "", "<think>It is an update", `{"verdict": "maybe"}`, `{"verdict": 1}`, `["update"]`} {
		w := newTrial(t, reply, true)
		older, _ := w.plainUpdate()
		guess := w.rulesGuess()
		w.equal(w.judgeAll().Error, "")
		w.judgeAll()
		w.equal([]any{w.verdicts(), w.get(older).Status, len(w.service.Requests())}, []any{guess, memory.Active, 1})

		w.service.Say(saysUpdate)
		w.another(loam.Options{LanguageModel: modelAt(w.service.URL, "judge-2"), EmbedOnDemand: true}).judgeAll()
		w.equal(w.verdicts(), []string{"update/judge-2/The port changed."})
	}
}

func TestAPairWaitsWhileTheModelIsDown(t *testing.T) {
	t.Parallel()
	w := newTrial(t, saysUpdate, false)
	w.plainUpdate()
	guess := w.rulesGuess()
	stopped := httptest.NewServer(nil)
	stopped.Close()
	failed := w.another(loam.Options{LanguageModel: modelAt(stopped.URL, "judge-1"), EmbedOnDemand: true}).judgeAll()
	w.equal([]any{failed.Backlog, strings.Contains(failed.Error, "cannot be reached"), w.verdicts()}, []any{1, true, guess})

	w.equal(w.judgeAll(), loam.JobStatus{Name: "verdicts", Done: 1})
	w.equal(must(w.Stats(w.Context(), ana)).Jobs, []loam.JobStatus{})
}

func TestAPairThatAlwaysFailsDoesNotHoldUpTheOthers(t *testing.T) {
	w := newTrial(t, "", false)
	w.service.Answer(func(r llmtest.Request) string {
		if strings.Contains(r.Text, "billing") {
			return llmtest.Down
		}
		return saysUpdate
	})
	w.plainUpdate()
	w.note("Backups are kept for 30 days")
	w.pass(day)
	w.note("Backups are now kept for 90 days")
	for range 50 { // each try has an even chance of starting with the other pair
		if status := w.judgeAll(); status.Done == 1 {
			return
		}
	}
	t.Errorf("the review has %q", w.verdicts())
}

func TestAnAppliedVerdictNamesTheModelAndCanBeUndoneForGood(t *testing.T) {
	t.Parallel()
	for driver, url := range map[string]func(*testing.T) string{
		"sqlite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "loam.db") },
		"postgres": pgtest.URL,
	} {
		t.Run(driver, func(t *testing.T) {
			w := trialOn(t, url(t), saysUpdate, true)
			older, newer := w.plainUpdate()
			w.judgeAll()
			w.equal([]any{w.get(older).Status, w.verdicts()}, []any{memory.Superseded, []string{}})
			var entries []string
			for _, e := range w.history(older).Audit {
				if e.Action == memory.ActionSupersede && e.Ref == newer {
					entries = append(entries, e.Actor.Agent+": "+e.Reason)
				}
			}
			w.equal(entries, []string{"judge-1: the verdict of judge-1"})

			w.ok(errOf(w.Restore(w.Context(), ana, older, "it has both ports")))
			w.judgeAll()
			w.another(loam.Options{LanguageModel: modelAt(w.service.URL, "judge-2"), ApplyVerdicts: true, EmbedOnDemand: true}).judgeAll()
			w.equal([]any{w.get(older).Status, w.verdicts(), len(w.service.Requests())}, []any{memory.Active, []string{}, 1})
		})
	}
}

func TestAWaitingFactIsJudgedOnlyFromItsDay(t *testing.T) {
	w := newTrial(t, saysUpdate, true)
	older, _ := w.movePort(loam.Draft{}, loam.Draft{At: june})
	w.judgeAll()
	w.equal([]any{w.get(older).Status, len(w.service.Requests())}, []any{memory.Active, 0})
	w.passTo(june)
	w.judgeAll()
	w.equal([]any{w.get(older).Status, len(w.service.Requests())}, []any{memory.Superseded, 1})
}

func TestSomeVerdictsAreLeftToAPerson(t *testing.T) {
	later := date("2026-06-01")
	for name, drafts := range map[string][2]loam.Draft{
		"the older is pinned":     {{Pinned: true}, {}},
		"the older has a key":     {{Key: "billing.port"}, {}},
		"the older is further up": {{Scope: "repo/acme"}, {}},
		"the newer is private":    {{}, {Private: true}},
		"the newer will expire":   {{}, {ExpiresAt: later}},
		"the older is very long":  {{Text: strings.Repeat(" ", 2000) + "."}, {}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTrial(t, saysUpdate, true)
			older, _ := w.movePort(drafts[0], drafts[1])
			w.judgeAll()
			w.equal([]any{w.get(older).Status, len(w.service.Requests())}, []any{memory.Active, 1})
		})
	}
}

func TestAVerdictOnAPrivateFactIsPrivate(t *testing.T) {
	w := newTrial(t, saysUpdate, false)
	w.movePort(loam.Draft{}, loam.Draft{Private: true})
	w.judgeAll()
	w.equal([]any{w.verdicts(), w.as(bo).verdicts()}, []any{[]string{"update/judge-1/The port changed."}, []string{}})
}

func TestAModelsNameAndReasonAreCleaned(t *testing.T) {
	w := newTrial(t, `{"verdict": " Update ", "reason": "It\n\u0000moved. password=hunter2hunter2"}`, false)
	w.plainUpdate()
	w.another(loam.Options{LanguageModel: modelAt(w.service.URL, "\n"), EmbedOnDemand: true}).judgeAll()
	got := strings.Join(w.verdicts(), "\n")
	if !strings.HasPrefix(got, "update/the language model/It moved. password=") || strings.Contains(got, "hunter2") {
		t.Errorf("got %q", got)
	}
}

func TestFactsThatAreErasedWhileTheModelThinksAreNotSentOrMarked(t *testing.T) {
	w := newTrial(t, "", true)
	older, newer := w.plainUpdate()
	before := w.note("Backups are kept for 30 days")
	w.pass(day)
	after := w.note("Backups are now kept for 90 days")
	w.service.Answer(func(llmtest.Request) string {
		if _, err := w.Erase(w.Context(), ana, ids(newer, after)); err != nil {
			t.Error(err)
		}
		return saysUpdate
	})
	w.equal(w.judgeAll(), loam.JobStatus{Name: "verdicts", Done: 2})
	w.equal([]any{len(w.service.Requests()), w.get(older).Status, w.get(before).Status}, []any{1, memory.Active, memory.Active})
	w.equal(w.verdicts(), []string{})
}

func TestThreeValuesOfOneThingLeaveTheLatest(t *testing.T) {
	w := newTrial(t, saysUpdate, true)
	w.plainUpdate()
	w.pass(day)
	w.note("The billing service now listens on port 7070")
	w.equal(w.judgeAll().Error, "")
	w.equal(w.list(here), []string{"The billing service now listens on port 7070"})
}

func TestTwoEnginesAskOnce(t *testing.T) {
	w := newTrial(t, "", false)
	w.plainUpdate()
	w.rulesGuess()
	second := w.another(loam.Options{LanguageModel: modelAt(w.service.URL, "judge-1"), EmbedOnDemand: true})

	// The first engine gets its answer only once the second has tried for the same pair, and come round again.
	asked, triedTwice := make(chan bool, 2), make(chan bool)
	w.service.Answer(func(llmtest.Request) string {
		asked <- true
		if len(w.service.Requests()) == 1 {
			<-triedTwice
		}
		return saysUpdate
	})
	var first sync.WaitGroup
	first.Go(func() { w.judgeAll() })
	<-asked
	tries := 0
	release := sync.OnceFunc(func() { close(triedTwice) })
	_, err := second.Upkeep(w.Context(), ana, loam.UpkeepOptions{Progress: func(s loam.JobStatus) {
		if s.Name == "verdicts" {
			tries++
		}
		if tries == 2 {
			release()
		}
	}})
	release()
	first.Wait()
	w.ok(err)
	w.equal([]any{len(w.service.Requests()), w.verdicts()}, []any{1, []string{"update/judge-1/The port changed."}})
}

func TestAnEngineAsksInTheBackgroundAndNothingWaitsForTheAnswer(t *testing.T) {
	w := newTrial(t, "", false)
	w.plainUpdate()
	guess := w.rulesGuess()
	asked := make(chan bool, 1)
	w.service.Answer(func(llmtest.Request) string {
		asked <- true
		return llmtest.Hang
	})
	background := w.another(loam.Options{LanguageModel: modelAt(w.service.URL, "judge-1")})
	background.recall("billing")
	select {
	case <-asked:
	case <-time.After(45 * time.Second):
		t.Fatal("the model was not asked before the first poll")
	}
	background.note("Lunch is at noon")
	w.equal(background.verdicts(), guess)
	w.ok(background.Close())

	w.service.Say(saysUpdate)
	w.equal(w.judgeAll(), loam.JobStatus{Name: "verdicts", Done: 1})
}
