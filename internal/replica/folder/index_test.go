package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/inmem"
)

func TestALargeFolderIsReadOnlyWhereItChanged(t *testing.T) {
	const scope = "repo/acme/shop"
	dir := t.TempDir()
	caller := memory.Caller{Tenant: "acme", User: "ana"}
	open := func() *loam.Engine {
		engine, err := loam.Open(t.Context(), "inmem:", loam.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = engine.Close() })
		return engine
	}
	remember := func(engine *loam.Engine, from, to int) {
		for i := from; i < to; i++ {
			if _, err := engine.Remember(t.Context(), caller, loam.Draft{Scope: scope, Text: fmt.Sprint("Fact number ", i)}); err != nil {
				t.Fatal(err)
			}
		}
	}
	sync := func(engine *loam.Engine) (Result, *index) {
		c, err := core.Of(engine).Begin(t.Context(), caller, "sync", memory.Admin)
		if err != nil {
			t.Fatal(err)
		}
		defer c.End()
		d, err := openDisk(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer d.close()
		var result Result
		x := newIndex(c, Options{Dir: dir, Scope: scope}, d, &result)
		if err := x.sync(); err != nil {
			t.Fatal(err)
		}
		return result, x
	}

	ana, bo := open(), open()
	remember(ana, 0, smallFolder+1)
	sync(ana)
	buckets, _ := filepath.Glob(filepath.Join(dir, factsDir, "*"))
	for _, bucket := range buckets {
		if err := os.Chtimes(bucket, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	sync(bo)
	if result, x := sync(bo); result.FilesRead != 0 || len(x.buckets) != 0 {
		t.Errorf("with nothing to do, it listed %d buckets and read %d files", len(x.buckets), result.FilesRead)
	}

	remember(ana, 5000, 5010)
	if result, _ := sync(ana); result.Sent != 10 || result.FilesRead != 0 {
		t.Errorf("sending ten facts: %+v", result)
	}
	if result, x := sync(bo); result.Received != 10 || result.FilesRead != 10 || len(x.buckets) > 10 {
		t.Errorf("receiving ten facts listed %d buckets: %+v", len(x.buckets), result)
	}

	files, _ := filepath.Glob(filepath.Join(buckets[0], "*"))
	if err := os.Remove(files[0]); err != nil {
		t.Fatal(err)
	}
	if result, _ := sync(bo); result.Sent != 1 {
		t.Errorf("after a file was deleted: %+v", result)
	}
}
