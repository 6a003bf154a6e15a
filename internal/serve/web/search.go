package web

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

const pageSize = 10

type results struct {
	Rows   []row
	Legend []describe.Signal
	Pager  pager
	// AsOf says what the rows have to do with the day that was asked for.
	AsOf     string
	Note     string
	Filtered bool
	Damaged  int
}

func (v *visit) search() error {
	found, err := v.find()
	if errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err != nil {
		v.refuse(err)
		found = results{}
	}
	return v.render("search", cmp.Or(v.Form("q"), "Search"), found)
}

func (v *visit) filter() (f loam.Filter, _ error) {
	f = loam.Filter{Scope: v.home().Resolve(v.Form("scope")), Subtree: true, Tags: strings.Split(v.Form("tag"), ",")}
	if kind := v.Form("kind"); kind != "" {
		f.Kinds = []memory.Kind{memory.Kind(kind)}
	}
	status := memory.Status(v.Form("status"))
	f.All = status == "all"
	if status != "" && !f.All {
		f.Statuses = []memory.Status{status}
	}
	if v.Form("as_of") == "" {
		return f, nil
	}
	day, err := time.Parse(time.DateOnly, v.Form("as_of"))
	if err != nil {
		return f, memory.Errorf(memory.ErrInvalid, "the date must be a day of the calendar, written YYYY-MM-DD")
	}
	f.AsOf = dates.StartOfDay(day.AddDate(0, 0, 1), cmp.Or(v.Caller.Zone, time.UTC)).Add(-time.Microsecond) // as the day ended
	if status == memory.Active {
		// A filter goes by today's status, and what was active on that day may have been retired since.
		f.Statuses = append(f.Statuses, memory.Superseded, memory.Archived)
	}
	return f, nil
}

// describeAsOf says what a search shows of a day, which ends at end, for the status that was chosen.
func describeAsOf(day string, end time.Time, status memory.Status) string {
	held := "was true"
	if end.After(time.Now()) {
		held = "is due to be true"
	}
	shown := "This is what " + held + " at the end of " + day
	switch status {
	case memory.Retracted:
		return "These were said to hold at the end of " + day + ", but were retracted: they were never true."
	case memory.Contested:
		return "These were said to hold at the end of " + day + ", and are now contested."
	case memory.Superseded, memory.Archived:
		return shown + ", and is now " + string(status) + "."
	case memory.Active:
		shown += ", leaving out what is contested"
	}
	return shown + ". Each memory is marked with the status that it has today."
}

func (v *visit) find() (results, error) {
	f, err := v.filter()
	if err != nil {
		return results{}, err
	}
	var found results
	if query := v.Form("q"); query == "" {
		found, err = v.listNewest(f)
	} else {
		found, err = v.recall(query, f)
	}
	found.Filtered = v.Form("scope")+v.Form("kind")+v.Form("tag")+v.Form("status")+v.Form("as_of") != ""
	if day := v.Form("as_of"); day != "" && len(found.Rows) > 0 {
		found.AsOf = describeAsOf(day, f.AsOf, memory.Status(v.Form("status")))
	}
	return found, err
}

// listNewest answers a search that has no query.
func (v *visit) listNewest(f loam.Filter) (results, error) {
	page, err := v.Engine.List(v.r.Context(), v.Caller, loam.Listing{Filter: f, Limit: 2 * pageSize, Cursor: v.cursor()})
	if err != nil {
		return results{}, err
	}
	listed := make([]loam.Result, len(page.Memories))
	for i, m := range page.Memories {
		listed[i].Memory = m
	}
	rows, err := v.resultRows(listed, "", 0)
	return results{Rows: rows, Pager: v.cursorPager(page.Next), Damaged: page.Damaged}, err
}

func (v *visit) recall(query string, f loam.Filter) (results, error) {
	const lastPage = memory.MaxResults/pageSize - 1
	n := v.pageNumber("page", lastPage)
	answer, err := v.Engine.Recall(v.r.Context(), v.Caller, loam.Query{Text: query, Filter: f, Limit: n*pageSize + 1, Explain: true})
	if err != nil {
		return results{}, err
	}
	all := answer.Results
	shown := all[min(len(all), (n-1)*pageSize):min(len(all), n*pageSize)]
	found := results{
		Legend: describe.Legend(shown), Damaged: answer.Damaged,
		Pager: v.numberedPager("page", n, n < lastPage && len(all) > n*pageSize),
	}
	if answer.WordsOnly != "" {
		found.Note = "Searched by words alone: " + answer.WordsOnly
	} else if answer.Archived > 0 {
		found.Note = describe.Number(answer.Archived, "archived memory matches", "archived memories match") + " too; choose that status to see."
	}
	var best float64
	for _, r := range all {
		best = max(best, r.Score)
	}
	found.Rows, err = v.resultRows(shown, query, best)
	return found, err
}

// scopes answers the page's script with the largest scopes that the caller can read, to suggest in a field.
// They are asked for apart from any page, since counting them reads every index.
func (v *visit) scopes() error {
	const most = 500
	stats, err := v.Engine.Stats(v.r.Context(), v.Caller)
	if err != nil {
		return err
	}
	largest := slices.SortedFunc(maps.Keys(stats.ByScope), func(a, b string) int {
		return cmp.Or(cmp.Compare(stats.ByScope[b], stats.ByScope[a]), cmp.Compare(a, b))
	})
	return v.render("scopes", "Scopes", largest[:min(len(largest), most)])
}
