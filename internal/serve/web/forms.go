package web

import (
	"errors"
	"strconv"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
)

// change calls do, and redirects to the memory that it returns. If do fails, change shows the form again with the error.
func (v *visit) change(form func() error, do func(reason string) (memory.Memory, error)) error {
	reason := v.Form("reason")
	if reason == "" {
		v.refuse(memory.Errorf(memory.ErrInvalid, "give a reason, for whoever reads the history"))
		return form()
	}
	m, err := do(reason)
	if errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err != nil {
		v.refuse(err)
		return form()
	}
	return v.redirect("/m/" + m.ID)
}

func memoryOf(r loam.Remembered, err error) (memory.Memory, error) { return r.Memory, err }

func (v *visit) addForm() error {
	scope := v.Caller.Within
	if v.r.Form.Has("scope") { // a scope that was cleared, to make the memory private, stays clear
		scope = v.Form("scope")
	}
	return v.render("new", "Add a memory", scope)
}

func (v *visit) add() error {
	return v.change(v.addForm, func(reason string) (memory.Memory, error) {
		importance, _ := strconv.Atoi(v.Form("importance"))
		d := loam.Draft{
			Text: v.Form("text"), Scope: v.Form("scope"), Key: v.Form("key"), Tags: strings.Split(v.Form("tags"), ","),
			Importance: importance, Private: v.Form("private") != "", Reason: reason,
		}
		home := v.home()
		home.Personal = true // the form promises that a cleared scope is private, even if the key has a scope
		d.Scope, d.Private = home.Place(d.Scope, d.Private)
		return memoryOf(v.Engine.Remember(v.r.Context(), v.Caller, d))
	})
}

func (v *visit) revise() error {
	return v.change(v.memory, func(reason string) (memory.Memory, error) {
		ctx, id := v.r.Context(), v.r.PathValue("id")
		next := loam.Revision{Text: v.Form("text"), Reason: reason}
		switch memory.Action(v.Form("action")) {
		case memory.ActionSupersede:
			m, err := v.Engine.Get(ctx, v.Caller, id)
			if err != nil {
				return m, err
			}
			if m.Text == next.Text {
				return m, memory.Errorf(memory.ErrInvalid, "the text is unchanged, so there is nothing to correct")
			}
			return memoryOf(v.Engine.Supersede(ctx, v.Caller, id, next))
		case memory.ActionContest:
			return v.Engine.Contest(ctx, v.Caller, id, v.Form("by"), reason)
		case memory.ActionResolve:
			return v.Engine.Resolve(ctx, v.Caller, id, reason)
		case memory.ActionRestore:
			return v.Engine.Restore(ctx, v.Caller, id, reason)
		case memory.ActionRetract:
			retracted, err := v.Engine.Retract(ctx, v.Caller, []string{id}, reason)
			if err != nil {
				return memory.Memory{}, err
			}
			return retracted[0], nil
		}
		return memory.Memory{}, memory.Errorf(memory.ErrInvalid, "there is no such action")
	})
}

func (v *visit) ids() []string {
	const maxMerged = 20
	ids := strings.FieldsFunc(strings.Join(v.r.Form["id"], " "), func(r rune) bool { return r == ' ' || r == ',' })
	return ids[:min(len(ids), maxMerged)]
}

func (v *visit) mergeForm() error {
	var sources []memory.Memory
	for _, id := range v.ids() {
		m, err := v.Engine.Get(v.r.Context(), v.Caller, id)
		if err != nil {
			return err
		}
		if len(sources) > 0 { // only the first is shown whole
			meter.Trim(&m)
		}
		sources = append(sources, m)
	}
	if len(sources) < 2 {
		return memory.Errorf(memory.ErrInvalid, "a merge takes two or more memories; go back and choose another")
	}
	return v.render("merge", "Merge", sources)
}

func (v *visit) merge() error {
	return v.change(v.mergeForm, func(reason string) (memory.Memory, error) {
		merged := loam.Revision{Text: v.Form("text"), Reason: reason}
		if key := v.Form("key"); key != "" {
			merged.Key = &key
		}
		return memoryOf(v.Engine.Merge(v.r.Context(), v.Caller, v.ids(), merged))
	})
}
