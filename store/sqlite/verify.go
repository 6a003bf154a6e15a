package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/store/internal/sqlrow"
)

const mostFindings = 10

// Verify has SQLite check its trees and indexes. That leaves out the header, the schema's
// text and what no index holds, so it then checks those itself.
func (d *db) Verify(ctx context.Context) (damage []string, err error) {
	err = d.with(ctx, d.readers, func(c *conn) (err error) {
		damage, err = verify(ctx, c, d.path)
		return err
	})
	return damage, err
}

// verify stops at the first check that finds damage, which it lays to the store at path.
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
	for err := range c.rows([]any{&finding}, fmt.Sprintf("PRAGMA integrity_check(%d)", mostFindings)) {
		if err != nil {
			return findings, err
		}
		if finding != "ok" {
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// checkHeader finds the one damage that SQLite takes for a file that it may only read.
func checkHeader(_ context.Context, c *conn) ([]string, error) {
	var later bool
	if err := c.row([]any{&later}, "SELECT substr(data, 19, 1) > x'02' FROM sqlite_dbpage WHERE pgno = 1"); err != nil || !later {
		return nil, err
	}
	return []string{"its header allows no writes"}, nil
}

// checkSchema looks for all that a new store has. Other tools may have added to it.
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
	}{
		{"memories", "place", sqlrow.Columns, sqlrow.Count},
		{"positions", "place", "*", 3}, {"vectors", "written", "*", 5}, {"uses", "place", "*", 7}, {"states", "rowid", "*", 8},
	} {
		row, dest := newRow(1 + t.count)
		for err := range c.rows(dest, "SELECT "+t.key+", "+t.columns+" FROM "+t.name) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil || len(findings) == mostFindings {
				return findings, err
			}
			if !codec.Sound(row[1:]...) {
				findings = append(findings, fmt.Sprintf("the row of %s with %s = %v does not match its checksum", t.name, t.key, row[0]))
			}
		}
	}
	return findings, nil
}
