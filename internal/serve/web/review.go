package web

import (
	"errors"
	"slices"
	"strconv"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
)

type review struct {
	Items []reviewItem
	Pager pager
	// More says that items wait which no page shows until others are settled.
	More bool
}

type reviewItem struct {
	loam.ReviewItem
	describe.Choices
	Title, Why, Warning string
	// Sides has the two facts of a pair.
	Sides []side
	// Evidence has a contested fact's latest contests, and Earlier counts the others.
	Evidence []evidence
	Earlier  int
	// MaySettle says that the caller may change the item's first fact.
	MaySettle bool
	// Chosen and Focused keep the user's selection and place from one page to the next.
	Chosen, Focused bool
}

// maxEvidence is how many of a fact's contests are shown.
const maxEvidence = 10

// An evidence is a contest. If that is by another memory which the caller may read, Memory is that one.
type evidence struct {
	memory.Contest
	Memory memory.Memory
}

func (v *visit) review() error {
	query := loam.ReviewQuery{Scope: v.home().Resolve(v.Form("scope")), Subtree: true, Limit: v.limitForPage("page")}
	waiting, err := v.Engine.Review(v.r.Context(), v.Caller, query)
	if err != nil {
		return err
	}
	items, pages := page(v, "page", waiting.Items)
	r := review{Pager: pages, More: waiting.More && pages.Next == ""}
	for _, item := range items {
		shown, err := v.reviewItem(item)
		if err != nil {
			return err
		}
		r.Items = append(r.Items, shown)
	}
	if at, err := strconv.Atoi(v.Form("at")); err == nil && len(r.Items) > 0 {
		r.Items[min(max(at, 0), len(r.Items)-1)].Focused = true
	}
	return v.render("review", "Review", r)
}

func (v *visit) reviewItem(item loam.ReviewItem) (reviewItem, error) {
	first := item.Memories[0]
	shown := reviewItem{
		ReviewItem: item, Choices: describe.ChoicesFor(item), Title: describe.ItemTitle(item), Why: describe.WhyListed(item),
		MaySettle: v.MayChange(first), Chosen: slices.Contains(v.r.PostForm["item"], item.ID),
	}
	if len(item.Memories) == 2 {
		shown.Sides = sideBySide(first, item.Memories[1])
		shown.Warning = tools.ReachWarning(first, item.Memories[1])
		if !v.MayChange(item.Memories[1]) {
			shown.Reverse = ""
		}
		return shown, nil
	}
	shown.Earlier = max(0, len(first.Contests)-maxEvidence)
	for _, c := range first.Contests[shown.Earlier:] {
		by, err := v.opening(c.By)
		if err != nil {
			return shown, err
		}
		shown.Evidence = append(shown.Evidence, evidence{c, by})
	}
	return shown, nil
}

// opening returns a memory with only the start of a long text, or the zero value if the caller may read none with that id.
func (v *visit) opening(id string) (memory.Memory, error) {
	m, err := v.Engine.Get(v.r.Context(), v.Caller, id)
	if errors.Is(err, memory.ErrNotFound) {
		return memory.Memory{}, nil
	}
	meter.Trim(&m)
	return m, err
}
