package anchor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/tokens"
	"github.com/loam-memory/loam/memory"
)

// mostCandidates is how many results a further recall asks for, since only some of them will be about the file.
const mostCandidates = 50

// placeFile makes a filter's file a path from the top of the checkout.
func (e Engine) placeFile(f *loam.Filter) error {
	if f.File == "" {
		return nil
	}
	file, isInside := e.Checkout.Relative(f.File)
	if !isInside {
		return core.Invalid("%.200q is outside the checkout at %s", f.File, e.Checkout.top)
	}
	f.File = file
	if file == "." {
		f.File = ""
	}
	return nil
}

// withMoved adds to a file's results the facts that are anchored to a path that it had before it moved, or name one.
func (e Engine) withMoved(ctx context.Context, caller memory.Caller, q loam.Query, results []loam.Result) ([]loam.Result, error) {
	if _, hasRoom := remainder(q, results); !hasRoom {
		return results, nil
	}
	gitCtx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	for _, old := range e.Checkout.formerPaths(gitCtx, q.File) {
		rest, hasRoom := remainder(q, results)
		if !hasRoom {
			break
		}
		room := rest.Limit
		rest.File, rest.Limit = old, mostCandidates
		answer, err := e.Engine.Recall(ctx, caller, rest)
		if err != nil {
			return results, err
		}
		isAnchoredThere := func(r loam.Result) bool { // and not just to the folder that the file has left
			return slices.ContainsFunc(itemsOf(r.Anchors), func(a memory.Anchor) bool { return a.Path == old })
		}
		for _, group := range core.Groups(answer.Results, func(r loam.Result) memory.Memory { return r.Memory }) {
			isNew := !slices.ContainsFunc(group, func(r loam.Result) bool { return isAmong(results, r) })
			if isNew && len(group) <= room && slices.ContainsFunc(group, isAnchoredThere) {
				results = append(results, group...)
				room -= len(group)
			}
		}
		q.File = old
		if results, err = e.withUnanchored(ctx, caller, q, results); err != nil {
			return results, err
		}
	}
	return results, nil
}

// withUnanchored adds to a file's results the facts that name it and were stored without anchors, as imported ones are.
func (e Engine) withUnanchored(ctx context.Context, caller memory.Caller, q loam.Query, results []loam.Result) ([]loam.Result, error) {
	q, hasRoom := remainder(q, results)
	if !hasRoom {
		return results, nil
	}
	file, room := q.File, q.Limit
	q.File = ""
	q.Text = strings.TrimSpace(q.Text + " " + file)
	q.Kinds = []memory.Kind{memory.Fact}
	q.Limit = mostCandidates
	named, err := e.Engine.Recall(ctx, caller, q)
	for _, r := range named.Results {
		namesIt := slices.ContainsFunc(mentionsIn(r.Text), func(m mention) bool {
			written := strings.TrimSuffix(strings.TrimPrefix(m.name, "./"), "/")
			return m.kind == memory.AnchorPath && (strings.HasSuffix("/"+file, "/"+written) || strings.HasPrefix(written, file+"/"))
		})
		if r.Anchors == nil && namesIt && !isAmong(results, r) && room > 0 {
			results = append(results, r)
			room--
		}
	}
	return results, err
}

// remainder returns q with the limit and the budget that some results leave, and whether they leave any.
func remainder(q loam.Query, results []loam.Result) (rest loam.Query, hasRoom bool) {
	rest = q
	rest.Limit = cmp.Or(q.Limit, 10) - len(results)
	if q.Budget == 0 {
		return rest, rest.Limit > 0
	}
	for _, r := range results { // what [loam.Query.Budget] counts
		rest.Budget -= tokens.Estimate(r.Text) + tokens.Estimate(r.ID+" "+r.At.Format(time.DateOnly)+" "+r.Speaker+" "+r.Ref)
	}
	return rest, rest.Limit > 0 && rest.Budget > 0
}

func isAmong(results []loam.Result, r loam.Result) bool {
	return slices.ContainsFunc(results, func(other loam.Result) bool { return other.ID == r.ID })
}
