package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/memory"
)

// runWeb times the search page and the API's recall on a real server. It alternates which goes first.
// It then times the review page, compares that with its time at an earlier size, if any, and returns it.
func (t *trial) runWeb(earlierReview time.Duration) time.Duration {
	t.measureImport()
	defer t.fts.db.Close()
	address, stop := t.serve()
	defer stop()

	var times pair
	for i := range t.queries {
		question, _ := t.corpus.question()
		body := string(must.Get(json.Marshal(map[string]string{"query": question, "scope": scope})))
		steps := []func(){
			func() {
				times.loam = append(times.loam, timed(func() { expect("<mark>")(http.Get(address + "/?q=" + url.QueryEscape(question))) }))
			},
			func() {
				times.baseline = append(times.baseline, timed(func() {
					expect(`"score"`)(http.Post(address+"/v1/recall", "application/json", strings.NewReader(body)))
				}))
			},
		}
		steps[i%2]()
		steps[1-i%2]()
	}
	for _, at := range []int{50, 95} {
		r := compare("Search page", times, at, "")
		fmt.Printf("%s: %s, against %s for the API: %.2f×\n",
			r.name, duration(r.time), duration(r.baseline), float64(r.time)/float64(r.baseline))
	}

	review, waiting := t.timeReview(address)
	fmt.Printf("Review page, p50: %s, with %d memories and %d items waiting", duration(review), t.size, waiting)
	if earlierReview > 0 {
		fmt.Printf(": %.2f× the first size", float64(review)/float64(earlierReview))
	}
	fmt.Println()
	return review
}

// timeReview returns the median time of a full review page, once every fact has been compared with the others.
// It also counts the items that wait, up to a thousand.
func (t *trial) timeReview(address string) (median time.Duration, waiting int) {
	const fullPage = 16
	var latest loam.Page
	must.Do(json.Unmarshal(t.runLoam("list", "--kind", "fact", "--limit", fmt.Sprint(fullPage)).Output, &latest))
	for _, m := range latest.Memories {
		t.runLoam("contest", m.ID, "--by", "the benchmark", "--reason", "to fill the page")
	}
	t.runLoam("upkeep")
	var review loam.Review
	must.Do(json.Unmarshal(t.runLoam("review", "--limit", fmt.Sprint(memory.MaxResults)).Output, &review))

	times := make([]time.Duration, t.queries)
	for i := range times {
		times[i] = timed(func() { expect(`rel="next"`)(http.Get(address + "/review")) })
	}
	return percentile(times, 50), len(review.Items)
}

// expect returns a function that reads an answer, and stops the benchmark unless it holds some text.
func expect(want string) func(*http.Response, error) {
	return func(resp *http.Response, err error) {
		defer must.Get(resp, err).Body.Close()
		if body := string(must.Get(io.ReadAll(resp.Body))); !strings.Contains(body, want) {
			panic(fmt.Sprintf("%s has no results: %.200s", resp.Request.URL, body))
		}
	}
}
