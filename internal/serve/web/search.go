package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

const pageSize = 10

type results struct {
	Rows []row
	pager
	Note     string
	Filtered bool
	Damaged  int
}

type row struct {
	loam.Result
	Spans []span
	Bars  []bar
}

// A bar is one signal's stretch of a result's score, in hundredths of the best score.
type bar struct {
	Signal   string
	X, Width string
	Share    int
}

func (v *visit) search() error {
	found, err := v.find()
	if errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err != nil {
		v.refuse(err)
	}
	return v.render("search", cmp.Or(v.Form("q"), "Search"), found)
}

func (v *visit) filter() (f loam.Filter, _ error) {
	f = loam.Filter{Scope: v.home().Resolve(v.Form("scope")), Subtree: true, Tags: strings.Split(v.Form("tag"), ",")}
	if kind := v.Form("kind"); kind != "" {
		f.Kinds = []memory.Kind{memory.Kind(kind)}
	}
	if status := v.Form("status"); status != "" && status != "all" {
		f.Statuses = []memory.Status{memory.Status(status)}
	}
	f.All = v.Form("status") == "all"
	if v.Form("as_of") != "" {
		day, err := time.Parse(time.DateOnly, v.Form("as_of"))
		if err != nil {
			return f, memory.Errorf(memory.ErrInvalid, "the date must be written YYYY-MM-DD")
		}
		f.AsOf = dates.StartOfDay(day.AddDate(0, 0, 1), cmp.Or(v.Caller.Zone, time.UTC)).Add(-time.Microsecond) // as the day ended
	}
	return f, nil
}

func (v *visit) find() (found results, _ error) {
	f, err := v.filter()
	if err != nil {
		return found, err
	}
	query := v.Form("q")
	found.Filtered = v.Form("scope")+v.Form("kind")+v.Form("tag")+v.Form("status")+v.Form("as_of") != ""
	h := highlighter{text.Weights(query), map[string]bool{}}
	if query == "" {
		page, err := v.Engine.List(v.r.Context(), v.Caller, loam.Listing{Filter: f, Limit: 2 * pageSize, Cursor: v.Form("cursor")})
		found.Damaged = page.Damaged
		for _, m := range page.Memories {
			found.Rows = append(found.Rows, row{Result: loam.Result{Memory: m}, Spans: h.spans(m.Text)})
		}
		if page.Next != "" {
			found.Next = v.link("cursor", page.Next)
		}
		return found, err
	}

	page, _ := strconv.Atoi(v.Form("page"))
	page = min(max(page, 1), memory.MaxResults/pageSize-1)
	answer, err := v.Engine.Recall(v.r.Context(), v.Caller, loam.Query{Text: query, Filter: f, Limit: page*pageSize + 1, Explain: true})
	found.Damaged = answer.Damaged
	all := answer.Results
	for _, r := range all[min(len(all), (page-1)*pageSize):min(len(all), page*pageSize)] {
		found.Rows = append(found.Rows, row{r, h.spans(r.Text), bars(r, all[0].Score)})
	}
	if len(all) > page*pageSize {
		found.Next = v.link("page", fmt.Sprint(page+1))
	}
	if page > 1 {
		found.Previous = v.link("page", fmt.Sprint(page-1))
	}
	if answer.WordsOnly != "" {
		found.Note = "Searched by words alone: " + answer.WordsOnly
	} else if answer.Archived > 0 {
		found.Note = count(answer.Archived, "archived memory matches", "archived memories match") + " too; choose that status to see."
	}
	return found, err
}

// bars divides a result's score among the signals that raised it, strongest first.
func bars(r loam.Result, best float64) (all []bar) {
	var total, x float64
	for _, share := range r.Signals {
		total += max(share, 0)
	}
	strongestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(r.Signals[b], r.Signals[a]), cmp.Compare(a, b)) }
	for _, signal := range slices.SortedFunc(maps.Keys(r.Signals), strongestFirst) {
		if share := r.Signals[signal] / total; share >= 0.005 {
			width := 100 * share * r.Score / best
			all = append(all, bar{
				Signal: signal, Share: int(100*share + 0.5),
				X: fmt.Sprintf("%.1f", x), Width: fmt.Sprintf("%.1f", width),
			})
			x += width
		}
	}
	return all
}
