package main

import (
	"database/sql"
	"strings"

	"github.com/loam-memory/loam/bench/internal/must"
)

// fts is the baseline: a table of texts with an FTS5 index, on the SQLite build
// and the durability settings that Loam uses.
type fts struct {
	db                          *sql.DB
	insert, index, search, bare *sql.Stmt
}

func openFTS(path string) *fts {
	db := must.Get(sql.Open("sqlite", path+"?_journal_mode=WAL&_synchronous=FULL&_pragma=fullfsync(1)&_pragma=cache_size(-131072)"))
	db.SetMaxOpenConns(1)
	must.Get(db.Exec(`
		CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);
		CREATE TABLE bare (id INTEGER PRIMARY KEY, text TEXT);
		CREATE VIRTUAL TABLE words USING fts5(text, content=notes, content_rowid=id, tokenize='porter')`))
	return &fts{
		db:     db,
		insert: must.Get(db.Prepare("INSERT INTO notes (text) VALUES (?)")),
		index:  must.Get(db.Prepare("INSERT INTO words (rowid, text) VALUES (?, ?)")),
		bare:   must.Get(db.Prepare("INSERT INTO bare (text) VALUES (?)")),
		search: must.Get(db.Prepare(`SELECT text FROM notes JOIN
			(SELECT rowid, bm25(words) AS score FROM words WHERE words MATCH ? ORDER BY score LIMIT 10) best
			ON id = best.rowid ORDER BY score`)),
	}
}

// add stores and indexes texts in one transaction.
func (f *fts) add(texts ...string) {
	tx := must.Get(f.db.Begin())
	insert, index := tx.Stmt(f.insert), tx.Stmt(f.index)
	for _, text := range texts {
		must.Get(index.Exec(must.Get(must.Get(insert.Exec(text)).LastInsertId()), text))
	}
	must.Do(tx.Commit())
}

func anyOf(words []string) string { return `"` + strings.Join(words, `" OR "`) + `"` }

// top returns the ten best texts that have any of the words.
func (f *fts) top(words []string) (texts []string) {
	rows := must.Get(f.search.Query(anyOf(words)))
	defer rows.Close()
	for rows.Next() {
		var text string
		must.Do(rows.Scan(&text))
		texts = append(texts, text)
	}
	must.Do(rows.Err())
	return texts
}

// matches returns the number of texts that have any of the words.
func (f *fts) matches(words []string) (n int) {
	must.Do(f.db.QueryRow("SELECT count(*) FROM words WHERE words MATCH ?", anyOf(words)).Scan(&n))
	return n
}
