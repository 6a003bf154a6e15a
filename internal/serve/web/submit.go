package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/loam-memory/loam/memory"
)

var errOutOfDate = memory.Errorf(memory.ErrForbidden,
	"this form is out of date: the browser has signed in or out since it was opened")

// readForm parses the request's form, and gives the browser a token if it has none. It refuses a
// form from another site, and notes whether one from this site has failed to bring the token back.
func (v *visit) readForm() error {
	token := cookie(v.r, tokenCookie)
	v.Token = token
	if token == "" {
		v.renewToken()
	}
	if err := v.r.ParseForm(); err != nil {
		return memory.Errorf(memory.ErrInvalid, "the form cannot be read, or is too large")
	}
	if v.r.Method != http.MethodPost {
		return nil
	}
	if new(http.CrossOriginProtection).Check(v.r) != nil {
		v.r.PostForm = nil // so that no page shows it
		return memory.Errorf(memory.ErrForbidden, "this form is from another site")
	}
	v.outOfDate = token == "" || !sameSecret(token, v.r.PostFormValue("token"))
	return nil
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (v *visit) renewToken() {
	v.Token = rand.Text()
	v.setCookie(tokenCookie, v.Token)
}

// NewRequestID returns the id that a form sends back, by which a second sending of it is known.
func (*visit) NewRequestID() string { return rand.Text() }

// once returns the caller for a write that must be done only once, however often its form is sent.
// A form that makes several writes gives each a name of its own. A form that was edited in between is a new request.
func (v *visit) once(write string) memory.Caller {
	caller := v.Caller
	if v.r.PostFormValue("request") != "" {
		caller.RequestID = "web:" + digest(write+"\x00"+v.r.URL.RequestURI()+"\x00"+v.r.PostForm.Encode())
	}
	return caller
}

func digest(s string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(s))) }

// notify has the next page show some sentences. They travel in a cookie, so they must hold no memory's text.
func (v *visit) notify(sentences ...string) {
	const maxNoticeBytes = 1000 // a cookie holds 4096, and escaping can make three of one
	notice := strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
	if notice != "" {
		v.setCookie(noticeCookie, url.QueryEscape(clip(maxNoticeBytes, notice)))
	}
}

// Notice returns what the last form left to be said, and has the browser forget it.
func (v *visit) Notice() string {
	escaped := cookie(v.r, noticeCookie)
	if escaped == "" {
		return ""
	}
	v.setCookie(noticeCookie, "")
	notice, _ := url.QueryUnescape(escaped) // a damaged notice is not worth an error
	return notice
}
