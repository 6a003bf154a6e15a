package web

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/memory"
)

const (
	startPath = "/sign-in/start"
	// attemptLifetime is how long a person may take at the issuer.
	attemptLifetime = 15 * time.Minute
)

var errNoAttempt = memory.Errorf(memory.ErrIdentityRequired, "that sign-in took too long, or did not begin in this browser; sign in again")

// HasIssuer reports whether a browser can sign in through an identity provider.
func (s *site) HasIssuer() bool { return s.Issuer != nil && s.Issuer.HasPageClient() }

// StartAddress returns the address that signs a browser in through the issuer, and leads on to next.
func (*visit) StartAddress(next string) string { return startPath + "?next=" + url.QueryEscape(next) }

// goToIssuer begins an attempt to sign in. The browser keeps all there is to know of it, so any node can finish it.
func (v *visit) goToIssuer() error {
	state, verifier, next := rand.Text(), oauth2.GenerateVerifier(), returnAddress(v.Form("next"))
	address, err := v.Issuer.AuthorizationURL(v.r.Context(), state, verifier)
	if err != nil {
		v.refuse(err)
		return v.askToSignIn(next)
	}
	attempt := url.Values{"verifier": {verifier}, "next": {next}}
	if len(attempt.Encode()) > maxCookieBytes {
		attempt.Del("next")
	}
	v.setAttempt(state, attempt.Encode())
	return v.redirect(address)
}

// returnFromIssuer finishes an attempt that this browser began.
func (v *visit) returnFromIssuer() error {
	state := v.Form("state")
	attempt, err := url.ParseQuery(cookie(v.r, attemptCookie+state))
	if err != nil || !attempt.Has("verifier") {
		v.refuse(errNoAttempt)
		return v.askToSignIn("/")
	}
	v.setAttempt(state, "")
	next := returnAddress(attempt.Get("next"))
	token, err := v.redeem(attempt.Get("verifier"))
	if err == nil {
		err = v.identify(token)
	}
	if err != nil {
		v.refuse(err)
		return v.askToSignIn(next)
	}
	v.setKey(token)
	return v.redirect(next)
}

// redeem returns the access token for the code that the browser has brought back.
func (v *visit) redeem(verifier string) (string, error) {
	if code := v.Form("error"); code != "" {
		return "", signin.Refusal(code, v.Form("error_description"))
	}
	return v.Issuer.Redeem(v.r.Context(), v.Form("code"), verifier)
}

// setAttempt keeps an attempt, or deletes it if the value is empty. Each has a cookie of its own, since several tabs may sign in at once.
func (v *visit) setAttempt(state, value string) {
	c := v.newCookie(withPort(v.r, attemptCookie+state), value)
	c.Path = signin.CallbackPath
	if value != "" {
		c.MaxAge = int(attemptLifetime.Seconds())
	}
	http.SetCookie(v.w, c)
}

// isIssuersRefusal reports whether an access token has run out, or cannot be used for a reason that may pass.
func isIssuersRefusal(err error) bool {
	return errors.Is(err, signin.ErrExpired) || errors.Is(err, signin.ErrNotAllowed) || errors.Is(err, signin.ErrIssuerDown)
}

// signInAgain shows the form to sign in to a browser whose access token was refused. If the token has merely
// expired, and there is no unsent form to lose, the browser goes on to the issuer, which may still know the person.
func (v *visit) signInAgain(refusal error, next string) error {
	if v.HasIssuer() && errors.Is(refusal, signin.ErrExpired) && v.r.Method == http.MethodGet {
		// Not a redirect: the content policy lets no form, such as the search, lead to another site.
		v.w.Header().Set("Refresh", "0; url="+v.StartAddress(returnAddress(next)))
	}
	v.refuse(refusal)
	return v.askToSignIn(next)
}
