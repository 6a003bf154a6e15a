package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/learn/extract"
	"github.com/loam-memory/loam/memory"
)

// A backlog is work that was left for upkeep: instructions to learn from, and facts that others update.
// All the texts about one topic have its name.
type backlog struct {
	withModel bool
	episodes  map[string]string    // ids, by name
	pairs     map[string][2]string // the ids of the older fact and the newer, by name
}

// killUpkeep kills the jobs that learn, embed and find updates. Every other store has a language model,
// whose verdicts are applied.
func killUpkeep(s *site) string {
	k := s.newKiller()
	var midway, questions, repeats int
	for k.wantsMore() || k.finished < 2 {
		s.startAfresh()
		b := s.leaveBacklog(k.finished%2 == 1)
		asked := map[string]bool{}
		done := 0
		for run, wasKilled := 0, true; wasKilled; run++ {
			// Each run's clock is a minute ahead of the last one's, whose leases have therefore expired.
			ahead := time.Duration(run) * time.Minute
			var out string
			out, wasKilled = k.runOnce(s.command("upkeep", ahead.String(), fmt.Sprint(b.withModel)))
			again := 0
			for question := range strings.Lines(out) {
				if asked[question] {
					again++
				}
				asked[question] = true
			}
			repeats += again
			require(repeats <= k.kills && again <= run, "the model was asked %d questions again, after %d kills", again, run)
			before := done
			done = b.countDone(readRows(s.mustRun("export")))
			require(done >= before, "%d items were done, and now only %d are", before, done)
			if wasKilled && done > 0 {
				midway++
			}
		}
		questions += len(asked)
		s.requireFinished(b, done)
	}
	return fmt.Sprintf("%s; %d kills came after some work was stored; nothing was stored twice, and the model got %d of its %d questions again",
		k.tally(), midway, repeats, questions)
}

func (s *site) leaveBacklog(withModel bool) backlog {
	t, closeAll := s.open(nil)
	defer closeAll()
	b := backlog{withModel, map[string]string{}, map[string][2]string{}}
	store := func(d loam.Draft) string {
		d.Scope = scope
		return must(t.Remember(ctx, admin, d)).Memory.ID
	}
	for i := range 4 + s.random.IntN(8) {
		said, topic := fmt.Sprintf("w0n%06dx", i), fmt.Sprintf("w1n%06dx", i)
		b.episodes[said] = store(loam.Draft{
			Kind: memory.Episode, Speaker: "user", Private: true, Learn: true, Text: "Never push to the " + said + " branch",
		})
		subject := fmt.Sprintf("The %s %s", topic, words[i])
		b.pairs[topic] = [2]string{
			store(loam.Draft{Text: fmt.Sprint(subject, " listens on port ", 8000+i), At: time.Now().AddDate(0, -2, 0)}),
			store(loam.Draft{Text: fmt.Sprint(subject, " listens on port ", 9000+i), At: time.Now().AddDate(0, -1, 0)}),
		}
	}
	return b
}

// A trace is what the jobs may change about a memory.
type trace struct {
	Status  memory.Status
	Links   []memory.Link
	Changes int
}

func traceOf(r importer.Row) trace { return trace{r.Status, r.Links, len(r.History)} }

// countDone returns how many facts have been learned, and verdicts applied. Each must be whole, and there only once.
func (b backlog) countDone(rows []importer.Row) (done int) {
	stored := map[string]trace{}
	for _, r := range rows {
		stored[r.ID] = traceOf(r)
	}
	untouched := trace{Status: memory.Active, Changes: 1}
	want := map[string]trace{}
	for name, episode := range b.episodes {
		want[episode] = untouched
		isLearned := func(r importer.Row) bool { return r.Kind == memory.Fact && nameOf(r.Text) == name }
		if i := slices.IndexFunc(rows, isLearned); i >= 0 {
			want[rows[i].ID] = trace{memory.Active, []memory.Link{{Type: memory.DerivedFrom, To: episode}}, 1}
			done++
		}
	}
	for _, pair := range b.pairs {
		older, newer := pair[0], pair[1]
		want[older], want[newer] = untouched, untouched
		if b.withModel && stored[older].Status == memory.Superseded {
			want[older] = trace{Status: memory.Superseded, Changes: 2}
			want[newer] = trace{memory.Active, []memory.Link{{Type: memory.Supersedes, To: older}}, 1}
			done++
		}
	}
	diff := cmp.Diff(want, stored)
	require(diff == "", "upkeep has stored something twice or in part (-want +stored):\n%.3000s", diff)
	return done
}

// requireFinished requires that every instruction has been learned, and that every pair has either had its
// verdict or waits for review.
func (s *site) requireFinished(b backlog, done int) {
	var review loam.Review
	check(json.Unmarshal([]byte(s.mustRun("review", "--json", "--limit", "1000")), &review))
	for _, pair := range b.pairs {
		for _, item := range review.Items {
			if item.Kind == loam.ReviewUpdate && item.ID == pair[0]+"-"+pair[1] && !b.withModel {
				done++
			}
		}
	}
	require(done == len(b.episodes)+len(b.pairs), "upkeep did %d of %d items", done, len(b.episodes)+len(b.pairs))
	complaint := s.doctor()
	require(complaint == "", "after upkeep: %s", complaint)
}

// runUpkeep is the main function of a process that works off every backlog. Its arguments are how far
// ahead its clock is, and whether it has a language model.
func runUpkeep() {
	ahead := must(time.ParseDuration(os.Args[1]))
	opts := loam.Options{Now: func() time.Time { return time.Now().Add(ahead) }}
	if os.Args[2] == "true" {
		opts.LanguageModel, opts.ApplyVerdicts = mockModel{}, true
	}
	t, closeAll := pathsFromEnvironment().openWith(opts)
	defer closeAll()
	for _, j := range must(t.Upkeep(ctx, admin, loam.UpkeepOptions{})).Jobs {
		require(j.Error == "" && j.Backlog == 0, "upkeep has not finished: %+v", j)
	}
}

// mockModel learns whatever was said, and finds that a fact updates another if they have the same name.
// It prints each question.
type mockModel struct{}

func (mockModel) Name() string { return "mock" }

func (mockModel) ReplyJSON(_ context.Context, messages []chat.Message) (string, error) {
	var question struct {
		extract.Request
		Older, Newer struct{ Text string }
	}
	check(json.Unmarshal([]byte(messages[len(messages)-1].Content), &question))
	said, older, newer := question.Said, question.Older.Text, question.Newer.Text
	fmt.Printf("%q %q %q\n", said, older, newer)
	time.Sleep(2 * time.Millisecond)
	switch {
	case said != "":
		return asJSON(object{"facts": []extract.Fact{{Key: nameOf(said), Text: said, Quote: said}}}), nil
	case nameOf(older) == nameOf(newer):
		return `{"verdict": "update"}`, nil
	}
	return `{"verdict": "compatible"}`, nil
}
