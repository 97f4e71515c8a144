package main

import (
	"bufio"
	"context"
	_ "embed"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// derived fills the smaller tables from the large ones.
//
//go:embed large.sql
var derived string

func writeHistory(ctx context.Context, databaseURL string, orders int) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	h, err := planHistory(ctx, conn, orders)
	if err != nil {
		return err
	}
	group, writing := errgroup.WithContext(ctx)
	for _, t := range tables {
		group.Go(func() error {
			if err := t.copy(writing, databaseURL, h); err != nil {
				return fmt.Errorf("writing %s: %w", t.name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, derived); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "VACUUM ANALYZE")
	return err
}

// copy builds the table's keys and indexes after its rows, which is several times quicker.
func (t table) copy(ctx context.Context, databaseURL string, h *history) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var drop, create string
	if err := conn.QueryRow(ctx, `
		SELECT string_agg(drop, ';' ORDER BY rank), string_agg(make, ';' ORDER BY rank DESC) FROM (
			SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop, contype <> 'f' AS rank,
				format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS make
			FROM pg_constraint WHERE conrelid = $1::regclass AND contype IN ('p', 'u', 'f')
			UNION ALL
			SELECT 'DROP INDEX ' || indexrelid::regclass, true, pg_get_indexdef(indexrelid)
			FROM pg_index WHERE indrelid = $1::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)) keys`, t.name).Scan(&drop, &create); err != nil {
		return err
	}
	// FREEZE spares a vacuum of the whole table, but is allowed only after TRUNCATE, which history's triggers refuse.
	empty, freeze := "SET LOCAL session_replication_role = replica; TRUNCATE "+t.name, "(FREEZE)"
	if t.name == "journal" {
		empty, freeze = "", ""
	}
	if _, err := conn.Exec(ctx, "BEGIN; SET LOCAL maintenance_work_mem = '512MB'; "+drop+";"+empty); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		out := &rows{bufio.NewWriterSize(writer, 1<<16)}
		t.write(h, out)
		writer.CloseWithError(out.Flush())
	}()
	if _, err := conn.PgConn().CopyFrom(ctx, reader, fmt.Sprintf("COPY %s (%s) FROM STDIN %s", t.name, t.columns, freeze)); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, create+"; COMMIT")
	return err
}

// rows writes COPY's text format. No value here needs escaping.
type rows struct{ *bufio.Writer }

// date is a moment's local day.
type date time.Time

func (r *rows) add(values ...any) {
	row := r.AvailableBuffer()
	for _, value := range values {
		switch v := value.(type) {
		case int:
			row = strconv.AppendInt(row, int64(v), 10)
		case string:
			row = append(row, v...)
		case time.Time:
			row = v.UTC().AppendFormat(row, time.RFC3339Nano)
		case date:
			row = time.Time(v).In(lima).AppendFormat(row, time.DateOnly)
		case nil:
			row = append(row, `\N`...)
		}
		row = append(row, '\t')
	}
	row[len(row)-1] = '\n'
	_, _ = r.Write(row) // Flush reports the first error.
}
