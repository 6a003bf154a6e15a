package web

import (
	"net/http"
	"regexp"

	"github.com/loam-memory/loam/internal/serve/api"
)

// Refuse shows a browser a problem that the server met before the request reached any page.
func Refuse(w http.ResponseWriter, r *http.Request, p *api.Problem) {
	v := new(site).newVisit(w, r)
	v.status, v.Problem = p.Status, p.Detail
	if p.Status == http.StatusNotFound || p.Status == http.StatusMethodNotAllowed {
		v.Lost, v.Problem = true, "There is no page at this address."
	}
	v.showProblem()
}

// refuse makes the page that is rendered next show an error.
func (v *visit) refuse(err error) {
	p := api.ProblemOf(err)
	v.status, v.Problem = p.Status, inPageTerms(p.Detail)
	if p.Status >= http.StatusInternalServerError {
		v.Failed(v.r, err)
	}
}

// showProblem shows the error on a page of its own. If it may pass, the page offers to send its form again.
func (v *visit) showProblem() {
	var retryAt string
	if !v.outOfDate && (v.status == http.StatusTooManyRequests || v.status == http.StatusServiceUnavailable) {
		retryAt = v.r.URL.RequestURI()
	}
	err := v.render("problem", http.StatusText(v.status), retryAt)
	if err != nil { // the form may be more than the request has room to show
		v.r.PostForm = nil
		err = v.render("problem", http.StatusText(v.status), "")
	}
	if err != nil {
		http.Error(v.w, "the page cannot be shown", http.StatusInternalServerError)
	}
}

// rewordings turn advice that was written for a command or a program into advice for someone at the page.
var rewordings = []struct {
	advice *regexp.Regexp
	onPage string
}{
	{regexp.MustCompile(`'loam restore \w+' brings it back`), "restore it on its page"},
	{regexp.MustCompile(`'loam history \w+' shows`), "its lineage shows"},
	{regexp.MustCompile(`the caller is confined to`), "your key is confined to"},
	{regexp.MustCompile(`a private memory needs a user`), "your key names no user, so it can have no private memories; give a scope"},
	{regexp.MustCompile(`\b(revise|supersede) (it|that one|or retract|the current version|the version)`), "correct $2"},
	{regexp.MustCompile(`remember a( new)? fact instead`), "add a$1 fact instead"},
}

func inPageTerms(message string) string {
	for _, r := range rewordings {
		message = r.advice.ReplaceAllString(message, r.onPage)
	}
	return message
}
