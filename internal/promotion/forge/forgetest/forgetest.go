// Package forgetest gives tests a forge on loopback: a real Gitea, or a fake GitHub.
package forgetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/promotion/forge"
)

// timeout is how long any one step may take on a loaded machine.
const timeout = 3 * time.Minute

// A Server holds the private repository acme/docs, whose default branch, main,
// has one commit with a README.md. It stops when the test ends.
type Server struct {
	Kind, RepoURL, APIURL, Token string
}

// Merge squashes a pull request into its base, and keeps its branch.
func (s *Server) Merge(t testing.TB, number int) {
	t.Helper()
	method, how := http.MethodPut, map[string]any{"merge_method": "squash"}
	if s.Kind == "gitea" {
		method, how = http.MethodPost, map[string]any{"Do": "squash"}
	}
	await(t, func() (bool, error) {
		status, body, err := s.send(method, fmt.Sprintf("/repos/acme/docs/pulls/%d/merge", number), how, nil)
		// Gitea refuses while it checks in the background that the merge is clean.
		return status == http.StatusTooManyRequests || bytes.Contains(body, []byte("try again later")), err
	})
}

// Close closes a pull request without merging it, and keeps its branch.
func (s *Server) Close(t testing.TB, number int) {
	t.Helper()
	s.Call(t, http.MethodPatch, fmt.Sprintf("/repos/acme/docs/pulls/%d", number), map[string]any{"state": "closed"}, nil)
}

// AwaitClosed waits until a pull request is closed, as deleting its branch does in the background.
func (s *Server) AwaitClosed(t testing.TB, number int) {
	t.Helper()
	await(t, func() (bool, error) {
		if slices.ContainsFunc(s.Pulls(t), func(p forge.Pull) bool { return p.Number == number && !p.Open }) {
			return false, nil
		}
		return true, fmt.Errorf("pull request %d is not closed", number)
	})
}

// Pulls returns every pull request, oldest first.
func (s *Server) Pulls(t testing.TB) []forge.Pull {
	t.Helper()
	var pulls []forge.Pull
	for n := 1; ; n++ {
		var page []struct {
			Number      int
			Body, State string
			URL         string    `json:"html_url"`
			ClosedAt    time.Time `json:"closed_at"`
			MergedAt    time.Time `json:"merged_at"`
		}
		s.Call(t, http.MethodGet, fmt.Sprintf("/repos/acme/docs/pulls?state=all&page=%d", n), nil, &page)
		if len(page) == 0 {
			slices.SortFunc(pulls, func(a, b forge.Pull) int { return a.Number - b.Number })
			return pulls
		}
		for _, p := range page {
			pulls = append(pulls, forge.Pull{
				Number: p.Number, URL: p.URL, Body: p.Body,
				Open: p.State == "open", Merged: !p.MergedAt.IsZero(), ClosedAt: p.ClosedAt.UTC(),
			})
		}
	}
}

// Call makes a request, which must succeed, to a path of the API. Either body may be nil.
func (s *Server) Call(t testing.TB, method, path string, request, answer any) {
	t.Helper()
	await(t, func() (bool, error) {
		status, _, err := s.send(method, path, request, answer)
		return status == http.StatusTooManyRequests, err
	})
}

func (s *Server) send(method, path string, request, answer any) (status int, body []byte, err error) {
	if request != nil {
		if body, err = json.Marshal(request); err != nil {
			return 0, nil, err
		}
	}
	req, err := http.NewRequest(method, s.APIURL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	req.Header.Set("Authorization", "Bearer "+s.Token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := (&http.Client{Timeout: timeout}).Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(resp.Body)
	if resp.StatusCode/100 != 2 {
		err = fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, body)
	} else if err == nil && answer != nil {
		err = json.Unmarshal(body, answer)
	}
	return resp.StatusCode, body, err
}

// await repeats try while it fails and asks to be called again, until the timeout.
func await(t testing.TB, try func() (again bool, err error)) {
	t.Helper()
	for deadline := time.Now().Add(timeout); ; time.Sleep(50 * time.Millisecond) {
		if again, err := try(); err == nil || !again || time.Now().After(deadline) {
			must(t, err)
			return
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
