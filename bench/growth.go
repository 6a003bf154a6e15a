package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

// runGrowth measures work that could grow faster than its input, at a size and at ten times that.
func (t *trial) runGrowth(size int) {
	fmt.Printf("\n| | At %d | At %d | Growth | Peak memory at %[2]d |\n|---|---|---|---|---|\n", size, 10*size)
	for _, job := range []struct {
		name    string
		measure func(t *trial, size int) process
	}{
		{"`history`, in versions", (*trial).measureHistory},
		{"The memory page, in versions", (*trial).measureMemoryPage},
		{"`export --format markdown`, in scopes", (*trial).measurePageExport},
		{"Markdown import, in list items", (*trial).measurePageImport},
	} {
		small := job.measure(t.withNewStore(), size)
		large := job.measure(t.withNewStore(), 10*size)
		peak := ""
		if large.Memory > 0 {
			peak = fmt.Sprintf("%.0f MB", float64(large.Memory)/1e6)
		}
		growth := float64(large.Time) / float64(small.Time)
		fmt.Printf("| %s | %s | %s | %.1f× | %s |\n", job.name, duration(small.Time), duration(large.Time), growth, peak)
	}
}

func (t *trial) withNewStore() *trial {
	return &trial{ctx: t.ctx, binary: t.binary, dir: must.Get(os.MkdirTemp(t.dir, ""))}
}

// importVersions gives one key many versions, and returns the id of the last.
func (t *trial) importVersions(versions int) string {
	var rows bytes.Buffer
	for i := range versions {
		at := time.Date(2020, 1, 1, 0, i, 0, 0, time.UTC).Format(time.RFC3339)
		fmt.Fprintf(&rows, `{"text":"The build number is %d","key":"build","at":%q}`+"\n", i, at)
	}
	t.runLoamWithInput(rows.Bytes(), "import", "-")
	var page struct{ Memories []struct{ ID string } }
	must.Do(json.Unmarshal(t.runLoam("list").Output, &page))
	return page.Memories[0].ID
}

func (t *trial) measureHistory(versions int) process {
	return t.runLoam("history", t.importVersions(versions), "--json=false")
}

func (t *trial) measureMemoryPage(versions int) process {
	id := t.importVersions(versions)
	address, stop := t.serve()
	defer stop()
	var times []time.Duration
	for range 3 {
		times = append(times, timed(func() {
			resp := must.Get(http.Get(address + "/m/" + id))
			defer resp.Body.Close()
			if !bytes.Contains(must.Get(io.ReadAll(resp.Body)), []byte("Timeline")) {
				panic("the memory page has no timeline")
			}
		}))
	}
	return process{Time: percentile(times, 50)}
}

func (t *trial) measurePageExport(scopes int) process {
	var rows bytes.Buffer
	for i := range scopes {
		fmt.Fprintf(&rows, `{"text":"This is project %d","scope":"repo/%[1]d"}`+"\n", i)
	}
	t.runLoamWithInput(rows.Bytes(), "import", "-")
	return t.runLoam("export", "--format", "markdown", "--of-scope", "repo", "--subtree")
}

func (t *trial) measurePageImport(items int) process {
	var page strings.Builder
	for i := range items {
		fmt.Fprintf(&page, "- item %d\n", i)
	}
	path := filepath.Join(t.dir, "list.md")
	must.Do(os.WriteFile(path, []byte(page.String()), 0o600))
	return t.runLoam("import", path)
}
