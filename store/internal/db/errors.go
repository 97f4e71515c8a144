package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"surtido/store/model"
)

// IsContended reports a transaction that gave up on a lock.
func IsContended(err error) bool { return hasCode(err, "55P03", "40P01") }

// IsDuplicate reports a broken unique constraint.
func IsDuplicate(err error) bool { return hasCode(err, "23505") }

// IsUnreachable reports that the database is down, restarting or full, whatever was asked of it.
func IsUnreachable(err error) bool {
	if errors.Is(err, context.Canceled) {
		return false
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	return connecting || network || hasCode(err, "08", "53300", "57P", "25006") ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// explain marks the failures that trying again may mend, and keeps their cause.
func explain(err error) error {
	if err != nil && (IsContended(err) || IsUnreachable(err)) {
		return fmt.Errorf("%w: %w", model.Unavailable("error.unavailable"), err)
	}
	return err
}

func hasCode(err error, prefixes ...string) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		for _, prefix := range prefixes {
			if strings.HasPrefix(failure.Code, prefix) {
				return true
			}
		}
	}
	return false
}

// committed checks COMMIT's answer: in a transaction that has failed, it rolls back without an error.
func committed(tag pgconn.CommandTag) error {
	if tag.String() == "ROLLBACK" {
		return pgx.ErrTxCommitRollback
	}
	return nil
}
