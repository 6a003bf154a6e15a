package cli

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // OpenCode keeps its sessions in SQLite

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// openCodeDatabase returns the SQLite file that path names, or that OpenCode keeps in the folder at path.
func openCodeDatabase(path string) (_ string, found bool) {
	const magic = "SQLite format 3\x00"
	if isDir(path) {
		path = filepath.Join(path, "opencode.db")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // reading would use up a pipe
		return "", false
	}
	f, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	head := make([]byte, len(magic))
	_, err = io.ReadFull(f, head)
	return path, err == nil && string(head) == magic
}

// openCodeQuery selects what the user and the assistant said. The database also holds credentials, so it reads
// only the tables of messages and their parts. A session's folder is therefore taken from its first reply, and a
// subagent's session is known by the tool call that began it.
//
// A session that has no reply is left out: without its folder, there is no telling whether loam.capture allows it.
const openCodeQuery = `
WITH folder AS MATERIALIZED (
	SELECT session_id, data ->> '$.path.cwd' AS dir, min(time_created)
	FROM message WHERE json_valid(data) AND data ->> '$.path.cwd' IS NOT NULL GROUP BY session_id
), subagent AS MATERIALIZED (
	SELECT data ->> '$.state.metadata.sessionId' AS session_id
	FROM part WHERE json_valid(data) AND data ->> '$.tool' = 'task'
)
SELECT m.session_id, m.id, m.time_created, m.data ->> '$.role', coalesce(m.data ->> '$.path.cwd', folder.dir),
	group_concat(p.data ->> '$.text', char(10, 10) ORDER BY p.id)
FROM message m JOIN folder ON folder.session_id = m.session_id JOIN part p ON p.message_id = m.id
WHERE m.session_id NOT IN (SELECT session_id FROM subagent WHERE session_id IS NOT NULL)
	AND m.data ->> '$.role' IN ('user', 'assistant') AND m.data ->> '$.summary' IS NOT 1
	AND p.data ->> '$.type' = 'text' AND p.data ->> '$.text' <> ''
	AND p.data ->> '$.synthetic' IS NOT 1 AND p.data ->> '$.ignored' IS NOT 1
GROUP BY m.id
ORDER BY m.session_id, m.time_created, m.id`

// openCodeRows yields the messages in OpenCode's database. A row's line is its number among them.
func openCodeRows(ctx context.Context, path string) iter.Seq2[importer.Row, error] {
	return func(yield func(importer.Row, error) bool) {
		if err := readOpenCode(ctx, path, yield); err != nil {
			yield(importer.Row{}, fmt.Errorf("the file is an SQLite database, but cannot be read as OpenCode's (%w); "+
				"if it is a Loam store, import what 'loam export' writes", err))
		}
	}
}

func readOpenCode(ctx context.Context, path string, yield func(importer.Row, error) bool) error {
	full, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(full), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(5000)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	messages, err := db.QueryContext(ctx, openCodeQuery)
	if err != nil {
		return err
	}
	defer messages.Close()
	for number := 1; messages.Next(); number++ {
		row := importer.Row{Memory: memory.Memory{Kind: memory.Episode, Private: true}, Line: number}
		var created int64
		if err := messages.Scan(&row.Session, &row.Ref, &created, &row.Speaker, &row.Dir, &row.Text); err != nil {
			return err
		}
		row.At = time.UnixMilli(created).UTC()
		row.Text = importer.Spoken(row.Text)
		if row.Speaker == "user" {
			row.Text = importer.WithoutArgumentQuotes(row.Text)
		}
		if row.Text != "" && !yield(row, nil) {
			return nil
		}
	}
	return messages.Err()
}
