package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/memory"
)

func TestNewDerivesTheAPI(t *testing.T) {
	for _, c := range [][3]string{
		{"github", "https://me:pw@github.com/a/b.git/", "https://api.github.com/repos/a/b/pulls"},
		{"github", "git@github.com:a/b.git", "https://api.github.com/repos/a/b/pulls"},
		{"github", "ssh://git@git.example:2222/a/b", "https://git.example/api/v3/repos/a/b/pulls"},
		{"forgejo", "http://git.example:3000/sub/a/b", "http://git.example:3000/sub/api/v1/repos/a/b/pulls"},
		{"gitea", "/srv/a/b", ""},
		{"gitea", "https://git.example/a", ""},
		{"gitlab", "https://git.example/a/b", ""},
	} {
		client, err := New(c[0], c[1], "", "")
		if c[2] == "" && !errors.Is(err, memory.ErrInvalid) || c[2] != "" && (err != nil || client.pulls.String() != c[2]) {
			t.Errorf("%v: got %v, %v", c, client, err)
		}
	}
}

type reply struct {
	status int
	body   string
	header http.Header
}

func TestRetryWaitsAsLongAsAskedWithinTheDeadline(t *testing.T) {
	limited := &temporaryError{memory.ErrUnavailable, &backoff.RetryAfterError{Duration: 20 * time.Second}}
	for _, c := range []struct {
		failure        error
		deadline, want time.Duration
	}{
		{&temporaryError{error: memory.ErrUnavailable}, time.Hour, 7 * time.Second},
		{limited, time.Hour, time.Minute},
		{limited, 30 * time.Second, 20 * time.Second},
		{memory.ErrUnavailable, time.Hour, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			client := &Client{firstPause: time.Second}
			start := time.Now()
			err := client.retry(ctx, func() error { return c.failure })
			if !errors.Is(err, memory.ErrUnavailable) || time.Since(start) != c.want {
				t.Errorf("got %v after %v, want it after %v", err, time.Since(start), c.want)
			}
		})
	}
}

func TestCreateUnderFailure(t *testing.T) {
	const pull = `{"number":7,"state":"open","head":{"ref":"loam/x","repo":{"id":1}},"base":{"repo":{"id":1}}}`
	fork := strings.Replace(pull, `"id":1`, `"id":2`, 1)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was called") }))
	defer elsewhere.Close()
	for name, c := range map[string]struct {
		replies     []reply
		calls, says string
		kind        error
	}{
		"a lost answer opens no second one": {replies: []reply{{502, "", nil}, {200, "[" + pull + "]", nil}, {200, pull, nil}}, calls: "POST GET PATCH"},
		"a failure is repeated":             {replies: []reply{{500, "", nil}, {200, "[]", nil}, {201, pull, nil}}, calls: "POST GET POST"},
		"a short limit is waited out":       {replies: []reply{{403, "", http.Header{"Retry-After": {"0"}}}, {201, pull, nil}}, calls: "POST POST"},
		"paging stays on the host, and passes forks": {replies: []reply{
			{409, "", nil}, {200, "[" + fork + "]", http.Header{"Link": {"<" + elsewhere.URL + `?page=2>; rel="next"`}}}, {200, "[" + pull + "]", nil}, {200, pull, nil},
		}, calls: "POST GET GET PATCH"},
		"a long limit says until when": {
			[]reply{{403, "", http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"4102444830"}}}}, "POST", "until 2100-01-01T00:00", memory.ErrUnavailable},
		"a redirect is not followed": {[]reply{{307, "", http.Header{"Location": {elsewhere.URL}}}}, "POST", "new address", memory.ErrUnavailable},
		"the token is not quoted":    {[]reply{{403, `{"message":"no s3cret"}`, nil}}, "POST", "no ***", memory.ErrForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var calls []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				next := c.replies[min(len(calls), len(c.replies)-1)]
				calls = append(calls, r.Method)
				for key := range next.header {
					w.Header().Set(key, next.header.Get(key))
				}
				w.WriteHeader(next.status)
				fmt.Fprint(w, next.body)
			}))
			client, err := New("github", server.URL+"/a/b", "", "s3cret")
			if err != nil {
				t.Fatal(err)
			}
			client.firstPause = 0
			p, err := client.Create(t.Context(), "loam/x", "main", "Title", "Body")
			server.Close()
			if !errors.Is(err, c.kind) || !strings.Contains(fmt.Sprint(err), c.says) || strings.Join(calls, " ") != c.calls || err == nil && p.Number != 7 {
				t.Errorf("got %+v, %v after %v", p, err, calls)
			}
		})
	}
}
