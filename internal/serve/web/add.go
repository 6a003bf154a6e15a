package web

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

type addition struct {
	Scope  string
	Expiry expiryField
}

func (v *visit) addForm() error {
	if !v.Writes() {
		return errReadsOnly
	}
	form := addition{Scope: v.Caller.Within, Expiry: v.ExpiryField(time.Time{})}
	if v.r.Form.Has("scope") { // a scope that was cleared, to make the memory private, stays clear
		form.Scope = v.Form("scope")
	}
	return v.render("new", "Add a memory", form)
}

func (v *visit) add() error {
	return v.change(v.addForm, func(reason string) (result, error) {
		d, err := v.draft(reason)
		if err != nil {
			return result{}, err
		}
		stored, err := v.Engine.Remember(v.r.Context(), v.once("add"), d)
		switch {
		case err != nil:
			return result{}, err
		case stored.Outcome == loam.Duplicate:
			return v.amend(stored.Memory, d)
		case stored.Outcome == loam.Superseded:
			return result{stored.Memory, "Its key had a value already, which this one replaces."}, nil
		}
		return result{Memory: stored.Memory}, nil
	})
}

// draft returns the memory that the form describes.
func (v *visit) draft(reason string) (loam.Draft, error) {
	d := loam.Draft{Text: v.Form("text"), Key: v.Form("key"), Reason: reason}
	if tags := v.Form("tags"); tags != "" {
		d.Tags = strings.Split(tags, ",")
	}
	home := v.home()
	home.Personal = true // the form promises that a cleared scope is private, even if the key has a scope
	d.Scope, d.Private = home.Place(v.Form("scope"), v.Form("private") != "")
	var err error
	if d.Importance, err = strconv.Atoi(cmp.Or(v.Form("importance"), "0")); err != nil {
		return d, memory.Errorf(memory.ErrInvalid, "the importance must be a whole number from 1 to 5")
	}
	d.ExpiresAt, err = v.expiry(time.Time{})
	return d, err
}

// amend gives a draft's tags and importance to the memory that it repeats. The engine has already kept the later expiry.
func (v *visit) amend(known memory.Memory, d loam.Draft) (result, error) {
	const repeats = "This was already remembered, so no second copy was made. "
	expiry := " It does not expire."
	if !known.ExpiresAt.IsZero() {
		expiry = " It expires on " + dates.FormatDay(known.ExpiresAt, v.Caller.Zone) + "."
	}
	if len(d.Tags) == 0 && d.Importance == 0 {
		return result{known, repeats + "You gave no tags or importance to change, so your reason was not recorded." + expiry}, nil
	}
	changes := loam.Changes{AddTags: d.Tags, Reason: d.Reason}
	if d.Importance != 0 {
		changes.Importance = &d.Importance
	}
	_, err := v.Engine.Set(v.r.Context(), v.once("amend"), changes, known.ID)
	return result{known, repeats + "Any new tags or importance were set on it, with your reason." + expiry}, err
}
