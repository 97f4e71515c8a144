package db

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Querier is a *DB or a *Tx.
type Querier interface {
	Send(ctx context.Context, batch *pgx.Batch) error
}

// Each queues a query. The next flush calls scan for each of its rows.
func (tx *Tx) Each(scan func(pgx.CollectableRow) error, sql string, args ...any) {
	tx.awaiting = true
	queueEach(tx.queued, scan, sql, args)
}

// Collect queues a query. The next flush appends its rows to into, columns to fields by position.
func Collect[T any](tx *Tx, into *[]T, sql string, args ...any) {
	tx.Each(appendTo(into, pgx.RowToStructByPos[T]), sql, args...)
}

// Index queues a query. The next flush puts its rows in the map, each under its key.
func Index[T any, K comparable](tx *Tx, key func(T) K, sql string, args ...any) map[K]T {
	index := map[K]T{}
	tx.Each(func(row pgx.CollectableRow) error {
		item, err := pgx.RowToStructByPos[T](row)
		index[key(item)] = item
		return err
	}, sql, args...)
	return index
}

// CollectValues is Collect for a query of one column.
func CollectValues[T any](tx *Tx, into *[]T, sql string, args ...any) {
	tx.Each(appendTo(into, pgx.RowTo[T]), sql, args...)
}

// Each runs a query now and calls scan for each of its rows.
func Each(ctx context.Context, q Querier, scan func(pgx.CollectableRow) error, sql string, args ...any) error {
	batch := &pgx.Batch{}
	queueEach(batch, scan, sql, args)
	return q.Send(ctx, batch)
}

// All runs a query now and returns its rows, columns to fields by position.
func All[T any](ctx context.Context, q Querier, sql string, args ...any) ([]T, error) {
	rows := []T{}
	err := Each(ctx, q, appendTo(&rows, pgx.RowToStructByPos[T]), sql, args...)
	return rows, err
}

// Values is All for a query of one column.
func Values[T any](ctx context.Context, q Querier, sql string, args ...any) ([]T, error) {
	values := []T{}
	err := Each(ctx, q, appendTo(&values, pgx.RowTo[T]), sql, args...)
	return values, err
}

// First is All for a query of at most one row.
func First[T any](ctx context.Context, q Querier, sql string, args ...any) (row T, found bool, err error) {
	return first(All[T](ctx, q, sql, args...))
}

// Value is Values for a query of at most one row.
func Value[T any](ctx context.Context, q Querier, sql string, args ...any) (value T, found bool, err error) {
	return first(Values[T](ctx, q, sql, args...))
}

// Exec runs a statement now and returns how many rows it touched.
func Exec(ctx context.Context, q Querier, sql string, args ...any) (touched int64, err error) {
	batch := &pgx.Batch{}
	batch.Queue(sql, args...).Exec(func(tag pgconn.CommandTag) error {
		touched = tag.RowsAffected()
		return nil
	})
	err = q.Send(ctx, batch)
	return touched, err
}

// Column picks one value from each item, to be passed as an array and read back with unnest.
func Column[T, V any](items []T, pick func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return values
}

func queueEach(batch *pgx.Batch, scan func(pgx.CollectableRow) error, sql string, args []any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			if err := scan(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func appendTo[T any](into *[]T, convert pgx.RowToFunc[T]) func(pgx.CollectableRow) error {
	return func(row pgx.CollectableRow) error {
		item, err := convert(row)
		*into = append(*into, item)
		return err
	}
}

func first[T any](items []T, err error) (item T, found bool, _ error) {
	if err != nil || len(items) == 0 {
		return item, false, err
	}
	return items[0], true, nil
}
