package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const pageSize = 2

type githubPull struct {
	Number   int        `json:"number"`
	URL      string     `json:"html_url"`
	State    string     `json:"state"`
	Title    string     `json:"title"`
	Body     string     `json:"body"`
	ClosedAt *time.Time `json:"closed_at"`
	MergedAt *time.Time `json:"merged_at"`
	Head     githubRef  `json:"head"`
	Base     githubRef  `json:"base"`
}

type githubRef struct {
	Label string         `json:"label"`
	Ref   string         `json:"ref"`
	Repo  map[string]int `json:"repo"`
}

func ownRef(branch string) githubRef {
	return githubRef{"acme:" + branch, branch, map[string]int{"id": 1}}
}

func (p *githubPull) close() {
	p.State, p.ClosedAt = "closed", new(time.Now().UTC().Truncate(time.Second))
}

type (
	fields   = map[string]string
	endpoint func(http.Header, *http.Request, fields) (status int, answer any)
)

func (g *github) api(handle endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.requests++
		var in fields
		_ = json.NewDecoder(r.Body).Decode(&in) // a GET has no body
		var status int
		var answer any
		switch {
		case r.Header.Get("Authorization") != "Bearer "+githubToken:
			status, answer = http.StatusUnauthorized, fields{"message": "Bad credentials"}
		case g.requests%5 == 0:
			w.Header().Set("Retry-After", "0")
			status, answer = http.StatusTooManyRequests, fields{"message": "secondary rate limit"}
		case len([]rune(in["body"])) > 65536:
			status, answer = invalid(fields{"message": "body is too long (maximum is 65536 characters)"})
		default:
			status, answer = handle(w.Header(), r, in)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func invalid(detail fields) (int, any) {
	return http.StatusUnprocessableEntity, map[string]any{"message": "Validation Failed", "errors": []fields{detail}}
}

func (g *github) list(header http.Header, r *http.Request, _ fields) (int, any) {
	query := r.URL.Query()
	state, head := cmp.Or(query.Get("state"), "open"), query.Get("head")
	found := []*githubPull{}
	for _, p := range slices.Backward(g.pulls) {
		if (state == "all" || state == p.State) && (!strings.Contains(head, ":") || head == p.Head.Label) {
			found = append(found, p)
		}
	}
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*pageSize < len(found) {
		query.Set("page", strconv.Itoa(page+1))
		header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, g.site, r.URL.Path, query.Encode()))
	}
	return http.StatusOK, found[min((page-1)*pageSize, len(found)):min(page*pageSize, len(found))]
}

func (g *github) create(_ http.Header, _ *http.Request, in fields) (int, any) {
	head, base := strings.TrimPrefix(in["head"], "acme:"), in["base"]
	for field, value := range map[string]string{"head": g.tip(head), "base": g.tip(base), "title": in["title"]} {
		if value == "" {
			return invalid(fields{"field": field, "code": "invalid"})
		}
	}
	if slices.ContainsFunc(g.pulls, func(p *githubPull) bool { return p.State == "open" && p.Head.Ref == head && p.Base.Ref == base }) {
		return invalid(fields{"code": "custom", "message": "A pull request already exists for acme:" + head + "."})
	}
	if ahead, _ := g.git("", "rev-list", g.tip(base)+".."+g.tip(head)); ahead == "" {
		return invalid(fields{"code": "custom", "message": "No commits between " + base + " and " + head})
	}
	n := len(g.pulls) + 1
	g.pulls = append(g.pulls, &githubPull{
		Number: n, URL: fmt.Sprintf("%s/acme/docs/pull/%d", g.site, n), State: "open",
		Title: in["title"], Body: in["body"], Head: ownRef(head), Base: ownRef(base),
	})
	return http.StatusCreated, g.pulls[n-1]
}

func (g *github) withPull(handle func(*githubPull, fields) (int, any)) endpoint {
	return func(_ http.Header, r *http.Request, in fields) (int, any) {
		n, _ := strconv.Atoi(r.PathValue("number"))
		if n < 1 || n > len(g.pulls) {
			return http.StatusNotFound, fields{"message": "Not Found"}
		}
		return handle(g.pulls[n-1], in)
	}
}

func (g *github) update(p *githubPull, in fields) (int, any) {
	p.Title = cmp.Or(in["title"], p.Title)
	if body, ok := in["body"]; ok {
		p.Body = body
	}
	if in["state"] == "closed" && p.State == "open" {
		p.close()
	} else if in["state"] == "open" && p.MergedAt == nil {
		p.State, p.ClosedAt = "open", nil
	}
	return http.StatusOK, p
}

// merge always squashes, which needs git 2.38.
func (g *github) merge(p *githubPull, _ fields) (int, any) {
	base := g.tip(p.Base.Ref)
	id, err := g.git("", "merge-tree", "--write-tree", base, g.tip(p.Head.Ref))
	if err != nil || p.State != "open" {
		return http.StatusMethodNotAllowed, fields{"message": fmt.Sprintf("not mergeable: it is %s: %v", p.State, err)}
	}
	if id, err = g.git(fmt.Sprintf("%s (#%d)\n", p.Title, p.Number), "commit-tree", "-p", base, id); err == nil {
		_, err = g.git("", "update-ref", "refs/heads/"+p.Base.Ref, id, base)
	}
	if err != nil {
		return http.StatusInternalServerError, fields{"message": err.Error()}
	}
	p.close()
	p.MergedAt = p.ClosedAt
	return http.StatusOK, map[string]any{"sha": id, "merged": true}
}
