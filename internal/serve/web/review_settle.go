package web

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
)

// settle takes one decision, on the item whose button was pressed or on all that were chosen.
func (v *visit) settle() error {
	decision, items := v.Form("chosen"), v.r.PostForm["item"]
	for _, button := range []string{"accept", "reverse", "dismiss"} {
		if item := v.Form(button); item != "" {
			decision, items = button, []string{item}
		}
	}
	report, err := v.decide(decision, items)
	if errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err != nil {
		v.refuse(err)
		return v.review()
	}
	v.notify(report, v.maskingNotice(""))
	back := url.Values{"at": {strconv.Itoa(slices.Index(v.r.PostForm["shown"], items[0]))}}
	for _, kept := range []string{"scope", "page"} {
		if value := v.Form(kept); value != "" {
			back.Set(kept, value)
		}
	}
	return v.redirect("/review?" + back.Encode())
}

// decide carries out a decision, and returns the words that report it.
func (v *visit) decide(decision string, items []string) (report string, err error) {
	if len(items) == 0 || len(items) > listPageSize {
		return "", memory.Errorf(memory.ErrInvalid, "choose from 1 to %d items first", listPageSize)
	}
	seen, err := v.seenFacts(items)
	if err != nil {
		return "", err
	}
	ctx, caller, reason := core.WithSeenContests(v.r.Context(), seen...), v.once("settle"), v.Form("reason")
	first, second, isPair := strings.Cut(items[0], "-")
	switch {
	case decision == "accept":
		_, err = v.Engine.Accept(ctx, caller, items, reason)
		return "Accepted " + describe.Number(len(items), "item.", "items."), err
	case decision == "dismiss":
		_, err = v.Engine.Dismiss(ctx, caller, items, reason)
		return "Dismissed " + describe.Number(len(items), "item.", "items."), err
	case decision == "reverse" && isPair && len(items) == 1:
		_, err = v.Engine.SupersedeBy(ctx, caller, second, first, reason)
		return "Kept the first fact.", err
	}
	return "", memory.Errorf(memory.ErrInvalid, "there is no such decision")
}

// seenFacts returns the facts of some items. It refuses one with a contest that the page did not show.
func (v *visit) seenFacts(items []string) (facts []memory.Memory, _ error) {
	for _, item := range items {
		for _, id := range strings.SplitN(item, "-", 2) {
			m, err := v.Engine.Get(v.r.Context(), v.Caller, id)
			if err != nil {
				return nil, err
			}
			if !v.hasSeenDispute(m) {
				return nil, memory.Errorf(memory.ErrConflict, "%s has been contested since you opened the page, so nothing was settled", m.ID)
			}
			facts = append(facts, memory.Memory{ID: m.ID, Contests: m.Contests}) // no text is kept, since it may be long
		}
	}
	return facts, nil
}
