package main

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"modernc.org/sqlite"

	"github.com/loam-memory/loam/memory"
)

// restoreUnderAServer restores a backup in each way that someone might, without stopping the
// server. The server must either follow the restored store or refuse to work. It must never write
// to the file that was replaced.
func restoreUnderAServer(s *site) string {
	if runtime.GOOS == "windows" {
		skip("Windows lets nobody replace an open file")
	}
	backup := filepath.Join(s.root, "backup.db")
	l := s.ledgers[0]
	dropWAL := func() {
		_ = os.Remove(s.store + "-wal")
		_ = os.Remove(s.store + "-shm")
	}
	move := func() { check(os.Rename(backup, s.store)) }
	overwrite := func() { check(os.WriteFile(s.store, must(os.ReadFile(backup)), 0o600)) }
	rewind := func(restore func(), then func(*server)) {
		n := s.serve()
		defer n.stop()
		check(l.write(8, n.perform))
		_ = os.Remove(backup)
		s.mustRun("backup", backup)
		atBackup := l.contents
		check(l.write(8, n.perform))
		restore()
		l.contents = atBackup
		then(n)
		n.stop()
		s.audit()
	}

	rewind(func() { restoreThroughSQLite(s.store, backup) }, func(n *server) {
		check(s.reconcile(n.export()))
		check(l.write(8, n.perform))
		require(len(must(n.Check(ctx, admin)).Problems) == 0, "the server's check fails after a restore")
	})
	for _, restore := range []func(){move, overwrite, func() { dropWAL(); move() }, func() { dropWAL(); overwrite() }} {
		rewind(restore, func(n *server) {
			err := l.write(1, n.perform)
			require(errors.Is(err, memory.ErrUnavailable), "a server whose store was replaced answered: %v", err)
			requireMatch(n.stop(), "was replaced or deleted while this process had it open; restart")
			if _, err := os.Stat(s.store + "-wal"); err == nil {
				requireMatch(s.doctor(), "the WAL of the old one is still there; .* delete")
				dropWAL()
			}
		})
	}
	return "through SQLite, the server followed; by mv or cp, with or without the old WAL, it refused and the backup stayed whole"
}

// restoreThroughSQLite does what the sqlite3 shell's .restore does.
func restoreThroughSQLite(path, backup string) {
	db := must(sql.Open("sqlite", path+"?_busy_timeout=60000"))
	defer db.Close()
	conn := must(db.Conn(ctx))
	defer conn.Close()
	check(conn.Raw(func(raw any) error {
		restore := must(raw.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(backup))
		_, err := restore.Step(-1)
		return errors.Join(err, restore.Finish())
	}))
}
