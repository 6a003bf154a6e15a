package tools

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/inmem"
)

func TestInspectPagesThroughALongLineageNewestFirst(t *testing.T) {
	engine, err := loam.Open(t.Context(), "inmem:", loam.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	env := Env{Engine: engine, Caller: memory.Caller{Tenant: "default", Agent: "test"}}
	var last loam.Remembered
	for i := range 1000 {
		last, err = engine.Remember(t.Context(), env.Caller, loam.Draft{Scope: "/", Key: "build", Text: fmt.Sprint("version ", i)})
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(offset, budget int) (page inspection, size int) {
		arguments := fmt.Appendf(nil, `{"id":%q,"offset":%d,"budget":%d}`, last.Memory.ID, offset, budget)
		result, err := inspect().Call(t.Context(), env, arguments)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := json.Marshal(result)
		return result.(inspection), len(data)
	}

	first, size := read(0, 0)
	newest := first.Memories[len(first.Memories)-1]
	if size > 20_000 || first.Memory.Text != "version 999" || newest.Text != "version 999" {
		t.Errorf("got %d bytes, of %q, ending in %q", size, first.Memory.Text, newest.Text)
	}
	if least, _ := read(0, 1); least.NextOffset != 1 {
		t.Errorf("the least budget goes on at %d", least.NextOffset)
	}

	versions := map[string]int{}
	changes := 0
	for page := first; ; page, _ = read(page.NextOffset, 50_000) {
		for _, m := range page.Memories {
			versions[m.ID]++
		}
		changes += len(page.Audit)
		if page.NextOffset == 0 {
			break
		}
	}
	if len(versions) != 1000 || changes != 1999 {
		t.Errorf("got %d versions and %d changes", len(versions), changes)
	}
}
