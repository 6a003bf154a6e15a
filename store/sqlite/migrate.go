package sqlite

import (
	"context"
	"embed"
	"fmt"
	"time"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/internal/upgrade"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/internal/sqlrow"
	"github.com/loam-memory/loam/store/sqlite/internal/zerovfs"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

var migrations = sqlrow.Migrations(migrationFiles)

const applicationID = 0x4c6f616d // "Loam"

// prepare brings the file up to date and reads its id. It writes nothing to a
// file that is up to date, nor to one that it refuses.
func (d *db) prepare(ctx context.Context, c *conn) error {
	format, err := d.format(c)
	if err != nil {
		return err
	}
	if err := useWAL(ctx, c); err != nil {
		return err
	}
	if format > 0 && format < len(migrations) {
		if err := upgrade.Permit(ctx, c.countMemories); err != nil {
			return err
		}
	}
	if format < len(migrations) {
		if err := c.transact(ctx, "BEGIN IMMEDIATE", func() error { return d.migrate(ctx, c) }); err != nil {
			return err
		}
	}
	return c.row([]any{&d.id, &d.created}, "SELECT id, created_at FROM store")
}

func (c *conn) countMemories(limit int) (n int, err error) {
	err = c.row([]any{&n}, "SELECT count(*) FROM (SELECT 1 FROM memories LIMIT ?)", limit)
	return n, err
}

// format returns the number of migrations that the file has had.
func (d *db) format(c *conn) (int, error) {
	var app, format, tables, pages int
	err := c.row([]any{&app, &format, &tables, &pages}, `
		SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema), page_count
		FROM pragma_application_id, pragma_user_version, pragma_page_count`)
	isStore := app == applicationID && format >= 1
	isEmpty := app == 0 && format == 0 && tables == 0
	switch {
	case err != nil:
		return 0, err
	case !isStore && !isEmpty:
		return 0, d.notOurs()
	case pages > zerovfs.MaxPages:
		return 0, memory.Errorf(memory.ErrUnavailable, "the store %s %s", d.path, tooLarge)
	case format > len(migrations):
		return 0, memory.Errorf(memory.ErrUnavailable,
			"%s was written by a newer Loam (format %d; this one reads up to %d); "+
				"upgrade Loam to open it, or if there is none, restore a backup", d.path, format, len(migrations))
	}
	return format, nil
}

// useWAL has to poll: while several processes switch a new file to WAL, SQLite
// reports it busy without waiting.
func useWAL(ctx context.Context, c *conn) error {
	deadline := time.Now().Add(time.Minute)
	for {
		err := c.execContext(ctx, "PRAGMA journal_mode = WAL")
		if code(err)&0xff != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (d *db) migrate(ctx context.Context, c *conn) error {
	format, err := d.format(c) // another process may have got here first
	if err != nil {
		return err
	}
	for i, script := range migrations[format:] {
		if err := c.exec(script); err != nil {
			return fmt.Errorf("migration %d: %w", format+i+1, err)
		}
	}
	if format < sqlrow.MentionsFormat {
		if err := backfillMentions(ctx, c); err != nil {
			return fmt.Errorf("migration %d: %w", sqlrow.MentionsFormat, err)
		}
	}
	return c.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrations)))
}
