package web

import (
	"maps"
	"slices"
	"strings"
)

// A field is one value of a form.
type field struct {
	Name, Value string
	// SentAs is the name under which the page sends it on.
	SentAs string
}

// IsShown reports whether the value means anything to a person.
func (f field) IsShown() bool {
	return f.Value != "" && f.Name != "dispute" && f.Name != "expires_shown"
}

// unsentPrefix marks the fields that the form to sign in carries on behalf of another form.
const unsentPrefix = "unsent."

// Unsent returns the fields of the form that this request has not carried out, with its text first.
func (v *visit) Unsent() (fields []field) {
	for _, sent := range slices.Sorted(maps.Keys(v.r.PostForm)) {
		name, isCarried := strings.CutPrefix(sent, unsentPrefix)
		if isCarried != v.At(signInPath) || name == "token" || name == "request" {
			continue
		}
		for _, value := range v.r.PostForm[sent] {
			fields = append(fields, field{Name: name, Value: value, SentAs: name})
		}
	}
	if i := slices.IndexFunc(fields, func(f field) bool { return f.Name == "text" }); i > 0 {
		fields = slices.Concat(fields[i:i+1], fields[:i], fields[i+1:])
	}
	return fields
}

// Carried returns the unsent fields as the form to sign in carries them, apart from its own.
func (v *visit) Carried() []field {
	fields := v.Unsent()
	for i := range fields {
		fields[i].SentAs = unsentPrefix + fields[i].Name
	}
	return fields
}

// offerAgain shows a form that was not carried out, with a button that sends it to an address as the present caller.
func (v *visit) offerAgain(address string) error {
	return v.render("unsent", "Send it again?", address)
}
