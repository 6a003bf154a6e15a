package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func prepared(t *testing.T, dir string) *disk {
	t.Helper()
	d, err := openDisk(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.close() })
	if err := d.prepare(); err != nil {
		t.Fatal(err)
	}
	return d
}

// The file may hold a fact that is erased before the next sync, however soon that comes.
func TestWhatAKilledSyncWasWritingIsRemovedAtOnce(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, tempPrefix+"left"), []byte("a secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	if prepared(t, dir).exists(tempPrefix + "left") {
		t.Error("the file is still there")
	}
}

func TestWritesOutlastTheStartOfAnotherSync(t *testing.T) {
	dir := t.TempDir()
	d := prepared(t, dir)
	files := map[string][]byte{}
	for i := range 200 {
		files[fmt.Sprint(factsDir, "/", i)] = []byte("a fact")
	}
	var writing sync.WaitGroup
	writing.Go(func() {
		if err := d.writeAll(files); err != nil {
			t.Error(err)
		}
	})
	for !t.Failed() {
		if written, _ := d.list(factsDir); len(written) > 0 {
			break
		}
	}
	prepared(t, dir)
	writing.Wait()
	if written, err := d.list(factsDir); len(written) != len(files) {
		t.Errorf("%d of %d files were written: %v", len(written), len(files), err)
	}
}
