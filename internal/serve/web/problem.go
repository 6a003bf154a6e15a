package web

import (
	"net/http"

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
