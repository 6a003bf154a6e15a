// Package postgres keeps a store in PostgreSQL 15 or later, with no extension, for
// any number of processes on any number of machines. Importing it registers the
// schemes "postgres:" and "postgresql:".
//
// Its tables are named loam_*, and go in the first schema of the search path.
package postgres

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func init() {
	store.Register("postgres", Open)
	store.Register("postgresql", Open)
}

type db struct {
	pool    *pgxpool.Pool
	id      string
	created time.Time
	closed  atomic.Bool
	// setSearchPath follows each BEGIN, and is empty unless the URL has a search_path.
	setSearchPath string
}

// Open connects to the database at url, which is as libpq takes it and may name
// several hosts. It creates the tables if need be, and brings older ones up to date.
func Open(ctx context.Context, url string) (store.Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // it quotes the URL, and cannot always find the password in a bad one
		return nil, memory.Errorf(memory.ErrInvalid, "the store's URL is not valid; "+
			"the form is postgres://user:password@host:5432/database, with odd characters percent-encoded")
	}
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = 5 * time.Second
	}
	if config.PingTimeout == 0 {
		config.PingTimeout = answerWait
	}
	if conn.ValidateConnect == nil { // a standby would be behind what has been acknowledged
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "loam"
	}
	conn.RuntimeParams["client_encoding"] = "UTF8"
	d := &db{setSearchPath: takeSearchPath(conn.RuntimeParams)}
	if d.pool, err = connect(ctx, config); err != nil {
		return nil, explain(ctx, err)
	}
	// A migration can deadlock with a node that is still running.
	if err := d.retry(ctx, func() error { return d.prepare(ctx) }); err != nil {
		d.pool.Close()
		return nil, err
	}
	return d, nil
}

func (d *db) ID() string { return d.id }

func (d *db) Created() time.Time { return d.created }

// View retries only the start of the transaction, because read may have effects that cannot be repeated.
func (d *db) View(ctx context.Context, tenant string, read func(store.Snapshot) error) error {
	var tx pgx.Tx
	if err := d.retry(ctx, func() (err error) {
		tx, err = d.pool.BeginTx(ctx, d.begin("REPEATABLE READ READ ONLY; "+byIndex))
		return err
	}); err != nil {
		return err
	}
	defer rollback(ctx, tx)
	return read(newSnapshot(ctx, tx, tenant))
}

// begin returns the options of a transaction with an isolation level, and any settings after that.
func (d *db) begin(level string) pgx.TxOptions {
	return pgx.TxOptions{BeginQuery: "BEGIN ISOLATION LEVEL " + level + d.setSearchPath}
}

// Every query here is a look-up by key. byIndex makes the planner use an index, and plan each
// query once, whatever the statistics say: a bulk import leaves them stale.
const byIndex = "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off; " +
	"SET LOCAL plan_cache_mode = force_generic_plan"

// rollback ends tx if it is still open. If that fails, the pool drops the connection.
func rollback(ctx context.Context, tx pgx.Tx) { _ = tx.Rollback(ctx) }

func (d *db) Close() error {
	d.closed.Store(true)
	d.pool.Close()
	return nil
}

// outageWait is how long an operation waits for the database to come back: long
// enough for a restart or a failover.
const outageWait = 20 * time.Second

// retry calls try until it succeeds, or fails in a way that time will not mend.
func (d *db) retry(ctx context.Context, try func() error) error {
	var deadline time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		if d.closed.Load() {
			return memory.Errorf(memory.ErrClosed, "the store is closed")
		}
		err := try()
		if deadline.IsZero() {
			deadline = time.Now().Add(outageWait)
		}
		if !isTransient(err) || time.Now().After(deadline) {
			return explain(ctx, err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
