package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// A network that fails may tell neither end. Left to TCP's defaults, the server would then keep a lost
// transaction's locks for two hours, and behind a proxy both ends could wait for ever.

const (
	// answerWait is how long the server may take to answer a COMMIT or a ping, before its connection is given up.
	answerWait = 10 * time.Second
	// idleWait is how long the server waits for a writer's next statement, before it rolls back.
	// A batch gets idleWaitPerRecord more for each record, since those are encoded between statements.
	idleWait          = 10 * time.Second
	idleWaitPerRecord = 200 * time.Microsecond
	// migrationIdleWait is the same for a migration.
	migrationIdleWait = time.Minute
)

// endIfAbandoned returns settings that have the server end a transaction whose client has gone. The timeout
// runs only between statements, so the probes are for a client that goes in the middle of sending one.
func endIfAbandoned(wait time.Duration) string {
	return fmt.Sprintf("SET LOCAL idle_in_transaction_session_timeout = %d; "+
		"SET LOCAL tcp_keepalives_idle = 5; SET LOCAL tcp_keepalives_interval = 1", wait.Milliseconds())
}

// beginWrite starts a transaction that will lock shards, and write some records. The locks order the
// writers, and each statement after a lock must see all before it.
func (d *db) beginWrite(ctx context.Context, records int) (pgx.Tx, error) {
	wait := idleWait + time.Duration(records)*idleWaitPerRecord
	return d.pool.BeginTx(ctx, d.begin("READ COMMITTED; "+byIndex+"; "+endIfAbandoned(wait)))
}

// commitPromptly commits tx. If no answer comes in time, it drops the connection and returns a transient error.
func commitPromptly(ctx context.Context, tx pgx.Tx) error {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	return tx.Commit(ctx)
}
