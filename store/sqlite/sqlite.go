// Package sqlite keeps a store in one SQLite file, which any number of processes
// on one machine may share. Importing it registers plain paths and the scheme
// "sqlite:".
//
// The file is in WAL mode with full sync, so an acknowledged commit survives a
// crash of the process or the machine. It must be on a local disk.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/internal/durable"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite/internal/zerovfs"
)

func init() {
	store.Register("sqlite", func(ctx context.Context, url string) (store.Store, error) {
		if path, ok := strings.CutPrefix(url, "sqlite:"); ok {
			url = strings.TrimPrefix(path, "//")
		}
		return Open(ctx, url)
	})
}

// settings apply to every connection. The WAL shrinks back to 16 MiB after a large
// commit, and fullfsync is what makes a sync reach the disk on macOS. Scrub
// relies on the last line.
var settings = "_error_rc=1&_busy_timeout=" + writerWait + "&_synchronous=FULL" +
	"&_pragma=fullfsync(1)&_pragma=journal_size_limit(16777216)" +
	"&vfs=" + zerovfs.Name + "&_pragma=secure_delete(1)&_pragma=max_page_count(" + strconv.Itoa(zerovfs.MaxPages) + ")"

// writerWait is how many milliseconds a writer waits for its turn.
const writerWait = "60000"

const maxReaders = 16

type db struct {
	created  int64 // in microseconds
	path, id string
	conns    *pool
	files    *watch
	readers  chan struct{}
	writer   chan struct{} // a fair queue in front of SQLite's polled lock
	scrubs   scrubs
}

var _ interface {
	store.Scrubber
	storeext.Rewriter
	store.Backuper
	store.Verifier
	store.VectorPruner
} = (*db)(nil)

// Open opens the store at path. It creates the file (0600) and its folders
// (0700) if need be, and brings an older store up to date.
func Open(ctx context.Context, path string) (store.Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, memory.Errorf(memory.ErrUnavailable, "cannot create the store: %w", err)
	}
	files, err := newWatch(path)
	if err != nil {
		return nil, err
	}
	if err := zerovfs.Register(); err != nil {
		return nil, err
	}
	connector, err := driver.NewConnector(fileURL(path) + "?" + settings)
	if err != nil {
		return nil, err
	}
	d := &db{
		path:    path,
		conns:   &pool{db: sql.OpenDB(connector)},
		files:   files,
		readers: make(chan struct{}, maxReaders),
		writer:  make(chan struct{}, 1),
		scrubs:  scrubs{turn: make(chan struct{}, 1)},
	}
	if err := d.with(ctx, d.writer, func(c *conn) error { return d.prepare(ctx, c) }); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	files.noteWAL()
	return d, nil
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// creating keeps the Close in create apart from other opens in this process:
// closing any descriptor of a file drops all the process's POSIX locks on it.
var creating sync.Mutex

// create makes an empty file, whose mode SQLite then gives to the WAL too.
func create(path string) error {
	creating.Lock()
	defer creating.Unlock()
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return errors.New(path + " is a folder; name a file in it")
	}
	if err == nil && info.Size() > 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = f.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return durable.SyncPath(path) // SQLite syncs the file's own folder, but none above it
}

func (d *db) ID() string { return d.id }

// Path returns the absolute path of the store's file.
func (d *db) Path() string { return d.path }

func (d *db) Created() time.Time { return time.UnixMicro(d.created) }

func (d *db) View(ctx context.Context, tenant string, read func(store.Snapshot) error) error {
	return d.with(ctx, d.readers, func(c *conn) error {
		return c.transact(context.Background(), "BEGIN", func() error {
			// SQLite takes its snapshot at the first read, not at BEGIN.
			if err := c.exec("PRAGMA data_version"); err != nil {
				return err
			}
			return read(newSnapshot(ctx, c, tenant))
		})
	})
}

func (d *db) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	return d.with(ctx, d.writer, func(c *conn) error {
		if len(b.Put) > bulkRecords {
			if err := c.exec(enlargeCache); err != nil {
				return err
			}
			defer d.conns.shrinkCacheLater(c)
		}
		err := commit(newSnapshot(ctx, c, tenant), b)
		if code(err) == codes.SQLITE_CORRUPT_INDEX && len(b.Erase)+len(b.DropUses)+len(b.States) > 0 {
			// SQLite will not delete a row whose damage has made it disagree with an index.
			if err = c.execContext(ctx, "REINDEX memories; REINDEX uses_user; REINDEX states_user"); err == nil {
				err = commit(newSnapshot(ctx, c, tenant), b)
			}
		}
		if err != nil {
			return err
		}
		return d.files.check() // the files may have been replaced while the commit waited for the lock
	})
}

func (d *db) Close() error { return d.conns.close(func() bool { return d.files.check() != nil }) }

// with calls use with a connection, once there is room in queue.
func (d *db) with(ctx context.Context, queue chan struct{}, use func(*conn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case queue <- struct{}{}:
		defer func() { <-queue }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c, err := d.conns.get(ctx)
	if err != nil {
		return d.explain(err)
	}
	defer d.conns.put(c)
	if err := d.files.check(); err != nil {
		return err
	}
	return d.explain(use(c))
}
