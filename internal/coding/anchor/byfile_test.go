package anchor

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/inmem"
)

func TestRecallByFileFollowsAMove(t *testing.T) {
	r := newRepo(t, shop)
	plain := loam.New(inmem.New(), loam.Options{})
	defer plain.Close()
	engine, caller := In(r.Checkout, plain), memory.Caller{Tenant: "t", User: "ana"}
	facts := []string{"Never call backoff() in a loop", "jobs/retry.py is shared with billing"}
	remember := func(text string) {
		_, err := engine.Remember(t.Context(), caller, loam.Draft{Scope: "repo/shop", Text: text})
		r.ok(err)
	}
	remember("Everything in jobs/ runs at night")
	remember(facts[0])
	remember(facts[1])
	_, err := plain.Remember(t.Context(), caller, loam.Draft{Scope: "repo/shop", Text: "jobs/retry.py was imported with no anchors"})
	r.ok(err)
	facts = append(facts, "jobs/retry.py was imported with no anchors")
	budget := 2000
	finds := func(file string, want []string) {
		t.Helper()
		answer, err := engine.Recall(t.Context(), caller, loam.Query{Filter: loam.Filter{Scope: "repo/shop", File: file}, Budget: budget})
		r.ok(err)
		var got []string
		for _, result := range answer.Results {
			got = append(got, result.Text)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}

	r.ok(os.Rename(filepath.Join(r.top, "jobs/retry.py"), filepath.Join(r.top, "web/retry.py")))
	finds("web/retry.py", facts)
	r.commit()
	finds("web/retry.py", facts)
	r.run("mv", "web/retry.py", "web/again.py")
	finds("web/again.py", facts)
	r.commit()
	finds("web/again.py", facts)

	const own = "web/again.py has no tests"
	remember(own)
	finds("web/again.py", []string{facts[0], facts[1], facts[2], own})
	budget = 30
	finds("web/again.py", []string{own})
	budget = 0

	r.write("web/copy.py", shop["jobs/retry.py"])
	r.commit()
	finds("web/copy.py", nil)
	r.write("jobs/retry.py", "another = True\n")
	finds("web/again.py", []string{own})
}
