package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A pooler such as PgBouncer may run each transaction on another of the server's connections.
// So nothing here outlasts a transaction, except named prepared statements, which are used only
// where there is no pooler.

// connect returns a pool whose way of sending statements suits what is at the other end.
func connect(ctx context.Context, config *pgxpool.Config) (*pgxpool.Pool, error) {
	pool, err := pgxpool.NewWithConfig(ctx, config.Copy())
	if err != nil || config.ConnConfig.DefaultQueryExecMode != pgx.QueryExecModeCacheStatement {
		return pool, err
	}
	pooled, err := behindPooler(ctx, pool)
	if err == nil && !pooled {
		return pool, nil
	}
	pool.Close()
	if err != nil {
		return nil, err
	}
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return pgxpool.NewWithConfig(ctx, config)
}

// behindPooler compares the process id that came with the greeting to that of the process which
// runs a query. A pooler makes up the first, since requests to cancel must come to it.
func behindPooler(ctx context.Context, pool *pgxpool.Pool) (pooled bool, err error) {
	err = pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		var pid int64
		err := conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&pid)
		pooled = pid != int64(conn.Conn().PgConn().PID())
		return err
	})
	return pooled, err
}

// takeSearchPath removes search_path from the startup parameters, where a pooler would refuse
// or ignore it. It returns SQL that sets it for one transaction, to follow BEGIN.
func takeSearchPath(params map[string]string) string {
	path, ok := params["search_path"]
	if !ok {
		return ""
	}
	delete(params, "search_path")
	literal := "E'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(path) + "'"
	return "; SELECT set_config('search_path', " + literal + ", true)"
}
