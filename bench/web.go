package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// runWeb times the search page and the API's recall on a real server. It alternates which goes first.
func (t *trial) runWeb() {
	t.measureImport()
	defer t.fts.db.Close()
	address, stop := t.serve()
	defer stop()

	expect := func(want string) func(*http.Response, error) {
		return func(resp *http.Response, err error) {
			defer must(resp, err).Body.Close()
			if body := string(must(io.ReadAll(resp.Body))); !strings.Contains(body, want) {
				panic(fmt.Sprintf("%s has no results: %.200s", resp.Request.URL, body))
			}
		}
	}
	var times pair
	for i := range t.queries {
		question, _ := t.corpus.question()
		body := string(must(json.Marshal(map[string]string{"query": question, "scope": scope})))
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
}
