package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/loam-memory/loam/memory"
)

// SQLSTATE codes, and classes of them.
const (
	connectionException = "08"
	foreignKeyViolation = "23503"
	uniqueViolation     = "23505"
	readOnly            = "25006" // the server has become a standby
	idleTooLong         = "25P03"
	rolledBack          = "40" // a deadlock or a serialisation failure
	tooManyConnections  = "53300"
	shuttingDown        = "57P0"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// isTransient reports whether err comes from a race or an outage, so that trying again may work.
func isTransient(err error) bool {
	if code := sqlState(err); code != "" {
		return code == foreignKeyViolation || code == readOnly || code == idleTooLong || code == tooManyConnections ||
			strings.HasPrefix(code, connectionException) || strings.HasPrefix(code, rolledBack) || strings.HasPrefix(code, shuttingDown)
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// explain marks an error from the database or the network as [memory.ErrUnavailable].
func explain(ctx context.Context, err error) error {
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, memory.ErrUnavailable):
		return err
	case isTransient(err) || sqlState(err) != "":
		return memory.Errorf(memory.ErrUnavailable, "PostgreSQL: %w", err)
	}
	return err
}
