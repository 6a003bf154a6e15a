package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// A backup is a file that loam backup has acknowledged.
type backup struct {
	path    string
	ledgers []*ledger // as they were when it was made
	// whole is the file's bytes, once they have passed an audit.
	whole []byte
}

// backupsUntilCut makes backups while a writer has the store open: the first in the default folder, which
// is new, and the others by name.
func backupsUntilCut(r *recording) {
	l := r.ledgers[0]
	l.kinds = []string{"batch", "keyed", "supersede", "used"} // a backup rightly keeps what is erased later
	named := filepath.Join(r.dir, "backups")
	check(os.Mkdir(named, 0o700))
	r.mount()
	w := r.startWriter()
	defer w.finish()

	var backups []*backup
	newCheck := func() func() bool {
		made := len(backups)
		storeHolds := r.ledgersHold()
		return func() bool {
			for i, b := range backups {
				r.checkBackup(b, i < made)
			}
			return storeHolds()
		}
	}
	for _, args := range [][]string{nil, {filepath.Join(named, "monday.db")}, {filepath.Join(named, "tuesday.db")}} {
		check(l.write(4, w.send)) // other workloads cut these
		out := r.run(newCheck(), append([]string{"backup", "--json"}, args...)...)
		var answer struct{ Path string }
		check(json.Unmarshal([]byte(out), &answer))
		backups = append(backups, &backup{path: answer.Path, ledgers: r.snapshot().ledgers})
		r.write(l, w, newCheck)
	}
}

// checkBackup requires that whatever has a backup's name is whole, and that an acknowledged backup is there.
func (r *recording) checkBackup(b *backup, isAcknowledged bool) {
	data, err := os.ReadFile(b.path)
	if err != nil {
		require(!isAcknowledged, "an acknowledged backup is lost: %w", err)
		return
	}
	if b.whole != nil {
		require(bytes.Equal(data, b.whole), "the backup %s is not whole", b.path)
		return
	}
	restored := r.at(filepath.Join(r.dir, "restored", filepath.Base(b.path)), b.ledgers...).snapshot()
	check(os.MkdirAll(restored.home, 0o700))
	check(os.WriteFile(restored.store, data, 0o600))
	restored.audit()
	b.whole = data
}
