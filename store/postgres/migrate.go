package postgres

import (
	"context"
	"embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam/internal/upgrade"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

var migrations = sqlrow.Migrations(migrationFiles)

const (
	migrationLock = 0x4c6f616d // "Loam"
	oldestServer  = 150000
)

// prepare brings the tables up to date and reads the store's id. With tables that
// are up to date, it takes no lock and needs no right to create any.
func (d *db) prepare(ctx context.Context) error {
	return pgx.BeginTxFunc(ctx, d.pool, d.begin("READ COMMITTED; "+endIfAbandoned(migrationIdleWait)), func(tx pgx.Tx) error {
		format, err := d.format(ctx, tx)
		if err != nil || format == len(migrations) {
			return err
		}
		if format > 0 {
			if err := upgrade.Permit(ctx, func(limit int) (int, error) { return countMemories(ctx, tx, limit) }); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1, hashtext(current_schema()))", migrationLock); err != nil {
			return err
		}
		if format, err = d.format(ctx, tx); err != nil { // another node may have got here first
			return err
		}
		for i, script := range migrations[format:] {
			if _, err := tx.Exec(ctx, script); err != nil {
				return fmt.Errorf("migration %d: %w", format+i+1, err)
			}
		}
		if format < sqlrow.MentionsFormat {
			if err := backfillMentions(ctx, tx); err != nil {
				return fmt.Errorf("migration %d: %w", sqlrow.MentionsFormat, err)
			}
		}
		if _, err = tx.Exec(ctx, "UPDATE loam_store SET format = $1", len(migrations)); err == nil {
			_, err = d.format(ctx, tx)
		}
		return err
	})
}

// countMemories counts up to limit. While another process migrates, a count would wait for it, so the answer is limit.
func countMemories(ctx context.Context, tx pgx.Tx, limit int) (n int, err error) {
	var isFree bool
	err = tx.QueryRow(ctx, "SELECT pg_try_advisory_xact_lock($1, hashtext(current_schema()))", migrationLock).Scan(&isFree)
	if err != nil || !isFree {
		return limit, err
	}
	err = tx.QueryRow(ctx, "SELECT count(*) FROM (SELECT 1 FROM loam_memories LIMIT $1) m", limit).Scan(&n)
	return n, err
}

// format returns the number of migrations that the store has had, and reads its id and age if any.
func (d *db) format(ctx context.Context, tx pgx.Tx) (format int, err error) {
	var version int
	var encoding string
	var exists bool
	err = tx.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('server_encoding'),
		EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'loam_store')`).Scan(&version, &encoding, &exists)
	if err == nil && exists {
		err = tx.QueryRow(ctx, "SELECT id, date_trunc('second', created_at), format FROM loam_store").Scan(&d.id, &d.created, &format)
	}
	switch {
	case err != nil:
	case version < oldestServer:
		err = memory.Errorf(memory.ErrUnavailable, "the server is PostgreSQL %d; Loam needs %d or later", version/10000, oldestServer/10000)
	case encoding != "UTF8":
		err = memory.Errorf(memory.ErrUnavailable, "the database's encoding is %s; create one with ENCODING 'UTF8'", encoding)
	case format > len(migrations):
		err = memory.Errorf(memory.ErrUnavailable,
			"the database was written by a newer Loam (format %d; this one reads up to %d); upgrade Loam to open it",
			format, len(migrations))
	}
	return format, err
}
