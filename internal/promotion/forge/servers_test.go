package forge_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/promotion/forge"
	"github.com/loam-memory/loam/internal/promotion/forge/forgetest"
	"github.com/loam-memory/loam/internal/promotion/gitrepo"
	"github.com/loam-memory/loam/memory"
)

// must panics on an error, which fails the test with the line that met it.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLifeOfAPullRequest(t *testing.T) {
	for kind, start := range map[string]func(testing.TB) *forgetest.Server{"github": forgetest.GitHub, "gitea": forgetest.Gitea} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, ctx, cache := start(t), t.Context(), t.TempDir()
			c := must(forge.New(s.Kind, s.RepoURL, "", s.Token))
			repo := must(gitrepo.Mirror(ctx, s.RepoURL, cache, s.Token))
			main := must(repo.Tip(ctx, must(repo.DefaultBranch(ctx))))
			tip := must(repo.Commit(ctx, main, map[string][]byte{"docs/a.md": []byte("a\n")}, "Add a"))
			is := func(err, want error) {
				t.Helper()
				if !errors.Is(err, want) || err != nil && strings.Contains(err.Error(), "wrong-token") {
					t.Fatalf("got %v, want %v", err, want)
				}
			}
			latest := func(want string) {
				t.Helper()
				got := "none"
				if p := must(c.Latest(ctx, "loam/docs")); p != nil {
					got = fmt.Sprintf("#%d %s open=%v merged=%v dated=%v", p.Number, p.Body, p.Open, p.Merged, !p.ClosedAt.IsZero())
				}
				if got != want {
					t.Fatalf("latest is %s, want %s", got, want)
				}
			}

			latest("none")
			is(repo.Move(ctx, "loam/docs", "", tip), nil)
			is(repo.Move(ctx, "loam/docs", "", main), memory.ErrConflict)
			must(c.Create(ctx, "loam/docs", "main", "Docs", "first"))
			for _, branch := range []string{"loam/b", "loam/c"} { // these fill the first page
				is(repo.Move(ctx, branch, "", tip), nil)
				must(c.Create(ctx, branch, "main", "Other", ""))
			}
			if p := must(c.Create(ctx, "loam/docs", "main", "Docs", "again")); p.Number != 1 || p.Body != "again" || p.URL == "" {
				t.Fatalf("a second Create gave %+v", p)
			}
			latest("#1 again open=true merged=false dated=false")
			s.Close(t, 1)
			latest("#1 again open=false merged=false dated=true")

			must(c.Create(ctx, "loam/docs", "main", "Docs", "second"))
			is(repo.Move(ctx, "loam/docs", tip, ""), nil)
			s.AwaitClosed(t, 4)
			latest("#4 second open=false merged=false dated=true")

			is(repo.Move(ctx, "loam/docs", "", tip), nil)
			must(c.Create(ctx, "loam/docs", "main", "Docs", "third"))
			next := must(repo.Commit(ctx, main, map[string][]byte{"docs/a.md": []byte("b\n")}, "Add b"))
			is(repo.Move(ctx, "loam/docs", tip, next), nil)
			is(c.Update(ctx, 5, "Docs", "edited"), nil)
			s.Merge(t, 5)
			if kind == "gitea" {
				s.Call(t, http.MethodPost, "/orgs", map[string]any{"username": "other"}, nil)
				s.Call(t, http.MethodPost, "/repos/acme/docs/forks", map[string]any{"organization": "other"}, nil)
				must(c.Create(ctx, "other:loam/docs", "main", "From a fork", "fork"))
			}
			is(repo.Move(ctx, "loam/docs", next, ""), nil)
			latest("#5 edited open=false merged=true dated=true")
			if pulls := s.Pulls(t); len(pulls) < 5 || !pulls[4].Merged {
				t.Errorf("the server has %+v", pulls)
			}
			repo = must(gitrepo.Mirror(ctx, s.RepoURL, cache, s.Token))
			if files := must(repo.Markdown(ctx, "main", "")); len(files) != 2 || string(files["docs/a.md"]) != "b\n" || files["README.md"] == nil {
				t.Errorf("after the merge, main has %q", files)
			}

			is(c.Update(ctx, 99, "Docs", ""), memory.ErrNotFound)
			_, err := must(forge.New(s.Kind, s.RepoURL, s.APIURL, "wrong-token")).Latest(ctx, "loam/docs")
			is(err, memory.ErrForbidden)
			_, err = gitrepo.Mirror(ctx, strings.Replace(s.RepoURL, "//", "//me:wrong-token@", 1), cache, "")
			is(err, memory.ErrForbidden)
		})
	}
}
