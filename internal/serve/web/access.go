package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

const signInPath = "/sign-in"

// identify has the server admit the request with a key, which may be empty, and notes who is calling.
func (v *visit) identify(key string) error {
	if len(key) > maxKeyBytes {
		return memory.Errorf(memory.ErrIdentityRequired,
			"the key or access token has %d bytes, and this page's cookies hold %d; have the identity provider leave out claims that no rule needs",
			len(key), maxKeyBytes)
	}
	caller, err := v.Admit(v.w, v.r, key)
	if err != nil {
		return err
	}
	if caller.Agent == "http" {
		caller.Agent = "web"
	}
	v.Caller, v.SignedIn = caller, key != ""
	return nil
}

// admitted shows a page to a caller that the server admits, and otherwise the form to sign in.
func (v *visit) admitted(page func(*visit) error) error {
	key, here := KeyOf(v.r), v.r.URL.RequestURI()
	err := v.identify(key)
	if isIssuersRefusal(err) {
		return v.signInAgain(err, here)
	}
	if errors.Is(err, memory.ErrIdentityRequired) {
		v.status = http.StatusUnauthorized
		if key != "" {
			v.setKey("")
			v.refuse(err)
		}
		return v.askToSignIn(here)
	}
	if err != nil {
		return err
	}
	return v.Run(v.r.Context(), func(context.Context) error {
		if v.outOfDate {
			v.refuse(errOutOfDate)
			return v.offerAgain(returnAddress(here))
		}
		return page(v)
	})
}

// askToSignIn shows the form to sign in, which leads on to the address next.
func (v *visit) askToSignIn(next string) error {
	return v.render("sign-in", "Sign in", returnAddress(next))
}

// signInPage sends on a browser that the server admits. Any other has been shown the form by then.
func (v *visit) signInPage() error { return v.redirect("/") }

func (v *visit) signIn() error {
	key, next := v.Form("key"), v.Form("next")
	if v.Form("continue") != "" {
		return v.continueSignedIn(next)
	}
	err := errOutOfDate
	// The second click of a double click finds the browser signed in already, and its token renewed.
	if !v.outOfDate || key != "" && sameSecret(key, KeyOf(v.r)) {
		err = v.identify(cmp.Or(key, "blank")) // an empty key must be refused too
	}
	if err != nil {
		v.refuse(err)
		return v.askToSignIn(next)
	}
	v.setKey(key)
	return v.resume(returnAddress(next))
}

// continueSignedIn resumes a browser that has signed in through the issuer in another tab, while this one kept
// an unsent form. That has made the form's token out of date, which does no harm: nothing is carried out here.
func (v *visit) continueSignedIn(next string) error {
	if err := v.identify(KeyOf(v.r)); err != nil {
		if errors.Is(err, memory.ErrIdentityRequired) {
			err = memory.Errorf(memory.ErrIdentityRequired, "you have not signed in yet")
		}
		v.refuse(err)
		return v.askToSignIn(next)
	}
	return v.resume(returnAddress(next))
}

// resume takes a browser that has just signed in back to what it was doing.
func (v *visit) resume(address string) error {
	if len(v.Unsent()) == 0 {
		return v.redirect(address)
	}
	return v.Run(v.r.Context(), func(context.Context) error { return v.offerAgain(address) })
}

func (v *visit) signOut() error {
	if v.outOfDate && KeyOf(v.r) != "" {
		return errOutOfDate
	}
	v.setKey("")
	return v.redirect("/")
}

// setKey signs the browser in, or out if the key is empty. Its open forms become out of date, so that
// one that was filled in as one tenant or user is not sent as another unawares.
func (v *visit) setKey(key string) {
	v.setKeyCookies(key)
	v.renewToken()
}

// returnAddress returns next if a browser may be sent there once it has signed in, and otherwise the search.
func returnAddress(next string) string {
	const maxAddressBytes = 64 << 10
	if len(next) > maxAddressBytes || !isLocalAddress(next) {
		return "/"
	}
	return next
}

// isLocalAddress reports whether a browser that is sent to the address stays on this site.
func isLocalAddress(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host != "" {
		return false
	}
	return strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") && !strings.Contains(address, `\`)
}

// MayChange reports whether the caller may revise a memory that it can read.
func (v *visit) MayChange(m memory.Memory) bool { return v.checkChange(m) == nil }

func (v *visit) checkChange(m memory.Memory) error {
	if !v.Writes() {
		return errReadsOnly
	}
	return core.PreviewChange(v.Caller, m)
}

var errReadsOnly = memory.Errorf(memory.ErrForbidden, "your key may read memories, but not add or change them")
