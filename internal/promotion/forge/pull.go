package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/loam-memory/loam/memory"
)

const maxPages = 2000

// A Pull is a pull request. One that is neither open nor merged was declined.
type Pull struct {
	Number       int
	URL, Body    string
	Open, Merged bool
	ClosedAt     time.Time // zero while it is open
}

// wirePull is what both APIs say of a pull request.
type wirePull struct {
	Number      int
	URL         string `json:"html_url"`
	Body, State string
	ClosedAt    time.Time `json:"closed_at"`
	MergedAt    time.Time `json:"merged_at"` // GitHub's lists have no "merged"
	Head, Base  struct {
		Ref, Label string
		Repo       struct{ ID int64 } // null once a fork is deleted
	}
}

func (w *wirePull) pull() *Pull {
	p := &Pull{Number: w.Number, URL: w.URL, Body: w.Body, Open: w.State == "open", Merged: !w.MergedAt.IsZero()}
	if p.Merged {
		p.ClosedAt = w.MergedAt.UTC()
	} else if !p.Open {
		p.ClosedAt = w.ClosedAt.UTC()
	}
	return p
}

// Latest returns the open pull request from the repository's own branch, else the newest
// closed one, else nil. The branch need no longer exist.
func (c *Client) Latest(ctx context.Context, branch string) (*Pull, error) {
	if p, err := c.find(ctx, branch, "open"); p != nil || err != nil {
		return p, err
	}
	return c.find(ctx, branch, "all") // rather than "closed", which would miss one reopened just now
}

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="?next\b`)

// find returns the newest pull request from branch that is in the given state, or nil.
// Both APIs list the newest first.
func (c *Client) find(ctx context.Context, branch, state string) (*Pull, error) {
	query := url.Values{"state": {state}, "limit": {"50"}} // Gitea cannot filter by head
	if c.github {
		query = url.Values{"state": {state}, "per_page": {"100"}, "head": {c.owner + ":" + branch}}
	}
	page := *c.pulls
	page.RawQuery = query.Encode()
	for range maxPages {
		var pulls []wirePull
		header, err := c.call(ctx, http.MethodGet, &page, nil, &pulls)
		if err != nil {
			return nil, err
		}
		for _, w := range pulls {
			name := w.Head.Ref
			if !c.github {
				name = w.Head.Label // Gitea's ref becomes refs/pull/N/head when the branch is deleted
			}
			if name == branch && w.Head.Repo.ID == w.Base.Repo.ID {
				return w.pull(), nil
			}
		}
		link := nextLink.FindStringSubmatch(header.Get("Link"))
		if link == nil || len(pulls) == 0 {
			return nil, nil
		}
		// Only the query is taken: behind a proxy, the link may name another host.
		next, err := url.Parse(link[1])
		if err != nil || next.RawQuery == page.RawQuery {
			break
		}
		page.RawQuery = next.RawQuery
	}
	return nil, c.errorf(memory.ErrUnavailable, "lists pull requests without end; check the API's address")
}

// Create opens a pull request from branch into base. If one is open already, it updates and returns that.
func (c *Client) Create(ctx context.Context, branch, base, title, body string) (*Pull, error) {
	fields := map[string]string{"head": branch, "base": base, "title": title, "body": body}
	var created *Pull
	err := c.retry(ctx, func() error {
		var w wirePull
		_, err := c.attempt(ctx, http.MethodPost, c.pulls, fields, &w)
		if err == nil {
			created = w.pull()
			return nil
		}
		// The pull request may exist although the request failed, so look for it before trying again.
		temporary, isTemporary := errors.AsType[*temporaryError](err)
		mayExist := isTemporary && temporary.rateLimit == nil || errors.Is(err, memory.ErrConflict)
		if !mayExist {
			return err
		}
		open, findErr := c.find(ctx, branch, "open")
		if open == nil {
			return cmp.Or(findErr, err)
		}
		created = open
		created.Body = body
		return c.Update(ctx, open.Number, title, body)
	})
	if err != nil {
		return nil, err
	}
	return created, nil
}

// Update replaces the title and body of a pull request.
func (c *Client) Update(ctx context.Context, number int, title, body string) error {
	fields := map[string]string{"title": title, "body": body}
	_, err := c.call(ctx, http.MethodPatch, c.pulls.JoinPath(strconv.Itoa(number)), fields, &wirePull{})
	return err
}
