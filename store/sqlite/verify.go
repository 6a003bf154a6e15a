package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/store/internal/sqlrow"
)

const maxFindings = 10

// Verify has SQLite check its trees and indexes. That leaves out the header, the schema's
// text and what no index holds, so it then checks those itself.
func (d *db) Verify(ctx context.Context) (damage []string, err error) {
	err = d.with(ctx, d.readers, func(c *conn) (err error) {
		damage, err = verify(ctx, c, d.path)
		return err
	})
	return damage, err
}

// verify stops at the first check that finds damage, and reports it as damage to the store at path.
func verify(ctx context.Context, c *conn, path string) (damage []string, _ error) {
	for _, check := range []func(context.Context, *conn) ([]string, error){checkTrees, checkHeader, checkSchema, checkRows} {
		findings, err := check(ctx, c)
		if code(err)&0xff == codes.SQLITE_CORRUPT {
			findings, err = append(findings, err.Error()), nil
		}
		for _, f := range findings {
			damage = append(damage, path+" is damaged: "+f)
		}
		if err != nil || len(damage) > 0 {
			return damage, err
		}
	}
	return nil, nil
}

func checkTrees(_ context.Context, c *conn) (findings []string, _ error) {
	var finding string
	for err := range c.rows([]any{&finding}, fmt.Sprintf("PRAGMA integrity_check(%d)", maxFindings)) {
		if err != nil {
			return findings, err
		}
		if finding != "ok" {
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// checkHeader finds a damaged write version in the file's header. SQLite reports no damage there, but refuses all writes.
func checkHeader(_ context.Context, c *conn) ([]string, error) {
	var readOnly bool
	if err := c.row([]any{&readOnly}, "SELECT substr(data, 19, 1) > x'02' FROM sqlite_dbpage WHERE pgno = 1"); err != nil || !readOnly {
		return nil, err
	}
	return []string{"its header allows no writes"}, nil
}

// checkSchema checks that every table and index of a new store is there, unchanged. Other tools may have added more.
func checkSchema(ctx context.Context, c *conn) (findings []string, _ error) {
	const definition = "concat_ws(' ', type, tbl_name, sql)"
	fresh, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	rows, err := fresh.QueryContext(ctx, strings.Join(migrations, "")+"SELECT name, "+definition+" FROM sqlite_schema")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name, want, got string
		if err = rows.Scan(&name, &want); err == nil {
			err = c.row([]any{&got}, "SELECT "+definition+" FROM sqlite_schema WHERE name = ?", name)
		}
		if err != nil {
			return nil, err
		}
		if got != want {
			findings = append(findings, "the definition of "+name+" is not what was written")
		}
	}
	return findings, rows.Err()
}

func checkRows(ctx context.Context, c *conn) (findings []string, _ error) {
	var codec sqlrow.Codec
	for _, t := range []struct {
		name, key, columns string
		count              int
		sound              func(row ...any) bool
	}{
		{"memories", "place", sqlrow.Columns, sqlrow.Count, codec.SoundRecord},
		{"commits", "place", "place, token, checksum", 3, codec.Sound},
		{"use_positions", "place", "*", 4, codec.Sound},
		{"erasures", "place", "*", 4, codec.Sound},
		{"vectors", "written", "*", 5, codec.Sound},
		{"uses", "place", "*", 7, codec.Sound},
		{"states", "rowid", "*", 8, codec.Sound},
	} {
		row, dest := newRow(1 + t.count)
		for err := range c.rows(dest, "SELECT "+t.key+", "+t.columns+" FROM "+t.name) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil || len(findings) == maxFindings {
				return findings, err
			}
			if !t.sound(row[1:]...) {
				findings = append(findings, fmt.Sprintf("the row of %s with %s = %v does not match its checksum", t.name, t.key, row[0]))
			}
		}
	}
	return findings, nil
}
