package web

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
)

// A result is what a form did: the memory to show next, and anything that its page would not make plain.
type result struct {
	memory.Memory
	notice string
}

func resultOf(m memory.Memory, err error) (result, error) { return result{Memory: m}, err }

// change calls do, and redirects to the memory that it returns. If do fails, change shows the form again with the error.
func (v *visit) change(form func() error, do func(reason string) (result, error)) error {
	reason := v.Form("reason")
	if reason == "" {
		v.refuse(memory.Errorf(memory.ErrInvalid, "give a reason, for whoever reads the history"))
		return form()
	}
	done, err := do(reason)
	if errors.Is(err, meter.ErrBusy) {
		return err
	}
	if err != nil {
		v.refuse(err)
		return form()
	}
	v.notify(v.maskingNotice(done.Key), done.notice)
	return v.redirect("/m/" + done.ID)
}

// maskingNotice names the secrets in the form, whose memory has the given key, or returns "". It looks for them
// itself, since the engine does not report those in a reason, nor any when a request is repeated.
func (v *visit) maskingNotice(key string) string {
	secrets := core.Of(v.Engine).Masker()
	secrets.Value(key, v.Form("text"))
	for _, name := range []string{"key", "tags", "by", "reason"} {
		secrets.Text(v.Form(name))
	}
	if len(secrets.Found) == 0 {
		return ""
	}
	return "Masked " + describe.Masked(secrets.Found) + "."
}

// revise carries out one of the forms on a memory's page.
func (v *visit) revise() error {
	return v.change(v.memory, func(reason string) (result, error) {
		ctx, caller := v.r.Context(), v.once("revise")
		m, err := v.Engine.Get(ctx, v.Caller, v.r.PathValue("id"))
		if err != nil {
			return result{}, err
		}
		switch memory.Action(v.Form("action")) {
		case memory.ActionSupersede:
			return v.correct(m, reason)
		case memory.ActionContest:
			return resultOf(v.Engine.Contest(ctx, caller, m.ID, v.Form("by"), reason))
		case memory.ActionResolve:
			if !v.hasSeenDispute(m) {
				return result{}, errNewContest
			}
			return resultOf(v.Engine.Resolve(core.WithSeenContests(ctx, m), caller, m.ID, reason))
		case memory.ActionRestore:
			return resultOf(v.Engine.Restore(ctx, caller, m.ID, reason))
		case memory.ActionRetract:
			_, err := v.Engine.Retract(ctx, caller, []string{m.ID}, reason)
			return resultOf(m, err)
		}
		return result{}, memory.Errorf(memory.ErrInvalid, "there is no such action")
	})
}

// correct supersedes m, or if only its expiry is to change, sets that.
func (v *visit) correct(m memory.Memory, reason string) (result, error) {
	ctx, caller := core.WithSeenContests(v.r.Context(), m), v.once("correct")
	expires, err := v.expiry(m.ExpiresAt)
	if err != nil {
		return result{}, err
	}
	switch text := v.Form("text"); {
	case text != m.Text && !v.hasSeenDispute(m):
		return result{}, errNewContest
	case text != m.Text:
		next, err := v.Engine.Supersede(ctx, caller, m.ID, loam.Revision{Text: text, ExpiresAt: expires, Reason: reason})
		return resultOf(next.Memory, err)
	case !v.changesExpiry():
		return result{}, memory.Errorf(memory.ErrInvalid, "the text and the expiry are unchanged, so there is nothing to correct")
	case !m.Status.Current():
		return result{}, core.Conflict("%s has been %s since you opened it, so its expiry was left as it is", m.ID, m.Status)
	}
	_, err = v.Engine.Set(ctx, caller, loam.Changes{ExpiresAt: &expires, Reason: reason}, m.ID)
	return resultOf(m, err)
}

var errNewContest = memory.Errorf(memory.ErrConflict,
	"this has been contested since you opened it; read the new evidence, and send the form again if you still mean it")

// Dispute returns a value that stands for m's contests as they are now. A form that would end the dispute sends it back.
func (*visit) Dispute(m memory.Memory) string { return digest(fmt.Sprintf("%s %q", m.ID, m.Contests)) }

// hasSeenDispute reports whether the form was filled in with all of m's contests in sight.
func (v *visit) hasSeenDispute(m memory.Memory) bool {
	return len(m.Contests) == 0 || slices.Contains(v.r.PostForm["dispute"], v.Dispute(m))
}

// Offers reports whether a memory's page has the form for an action.
func (v *visit) Offers(m memory.Memory, action memory.Action) bool {
	if !v.MayChange(m) {
		return false
	}
	switch action {
	case memory.ActionRestore:
		return m.Status == memory.Retracted || m.Status == memory.Archived
	case memory.ActionResolve:
		return m.Status == memory.Contested
	}
	return m.Status.Current() && m.Kind != memory.Episode
}

// Sent returns the action of the form that this request brings, or "".
func (v *visit) Sent() memory.Action { return memory.Action(v.r.PostFormValue("action")) }
