package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"

	"surtido/migrations"
)

var errNotEmpty = errors.New("this database is not empty, and restore never overwrites: name a new data folder, or an empty database")

// Restore gives an empty database the backup's schema and then, in one transaction, its rows, which it counts.
// What an interrupted restore leaves is still empty.
func (f *File) Restore(ctx context.Context, databaseURL string) (rows int64, err error) {
	if err := transact(ctx, databaseURL, pgx.TxOptions{}, func(tx pgx.Tx) error { return checkEmpty(ctx, tx) }); err != nil {
		return 0, err
	}
	if err := migrations.UpTo(ctx, databaseURL, f.Schema); err != nil {
		return 0, err
	}
	err = transact(ctx, databaseURL, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		// Another command may have begun to use it meanwhile. From here on, one waits.
		if _, err := tx.Exec(ctx, `LOCK installation`); err != nil {
			return err
		}
		if err := checkEmpty(ctx, tx); err != nil {
			return err
		}
		rows, err = f.load(ctx, tx)
		return err
	})
	return rows, err
}

// checkEmpty accepts a database with no tables, or with ours if no command has opened it.
func checkEmpty(ctx context.Context, tx pgx.Tx) error {
	tables, err := listTables(ctx, tx)
	used := len(tables) > 0
	if slices.Contains(namesOf(tables), "installation") {
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM installation)`).Scan(&used)
	}
	if err == nil && used {
		return errNotEmpty
	}
	return err
}

func (f *File) load(ctx context.Context, tx pgx.Tx) (rows int64, err error) {
	names, err := f.matchTables(ctx, tx)
	if err != nil {
		return 0, err
	}
	var setAside, putBack string
	if err := tx.QueryRow(ctx, selectObstacles, names).Scan(&setAside, &putBack); err != nil {
		return 0, err
	}
	// Migrations fill a few tables.
	if _, err := tx.Exec(ctx, setAside+"; TRUNCATE "+quoted(names...)); err != nil {
		return 0, err
	}
	if err := f.read(func(t table, content io.Reader) error {
		if !slices.Contains(names, t.Name) {
			slog.Warn("the backup has a table that isn't Surtido's; it is left out", "table", t.Name)
			return nil
		}
		copied, err := tx.Conn().PgConn().CopyFrom(ctx, content, "COPY "+t.withColumns()+" FROM STDIN")
		rows += copied.RowsAffected()
		return err
	}); err != nil {
		return 0, err
	}
	if _, err := tx.Exec(ctx, `SELECT setval(to_regclass(quote_ident(key)), value::bigint) FROM jsonb_each_text($1)`, f.Sequences); err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, putBack+"; CALL finish_restore(); ANALYZE "+quoted(names...))
	return rows, err
}

// matchTables names the database's tables, once it has seen that the backup has each with the same columns.
func (f *File) matchTables(ctx context.Context, tx pgx.Tx) ([]string, error) {
	var schema int64
	if err := tx.QueryRow(ctx, selectSchema).Scan(&schema); err != nil {
		return nil, err
	}
	if schema != f.Schema {
		return nil, fmt.Errorf("the backup has schema %d, and the database %d: name an empty database", f.Schema, schema)
	}
	tables, err := listTables(ctx, tx)
	for _, t := range tables {
		if !slices.ContainsFunc(f.Tables, func(saved table) bool { return saved.withColumns() == t.withColumns() }) {
			return nil, fmt.Errorf("schema %d has the table %s, and the backup doesn't", schema, t.withColumns())
		}
	}
	return namesOf(tables), err
}

// Triggers would write history a second time, and foreign keys go in circles. Indexes are quicker to build than to fill.
const selectObstacles = `
	WITH tables AS (SELECT quote_ident(name)::regclass AS id FROM unnest($1::text[]) name)
	SELECT string_agg(set_aside, '; ' ORDER BY step), string_agg(put_back, '; ' ORDER BY step DESC) FROM (
		SELECT 1, format('ALTER TABLE %s DISABLE TRIGGER USER', id), format('ALTER TABLE %s ENABLE TRIGGER USER', id) FROM tables
		UNION ALL
		SELECT 2, format('ALTER TABLE %s DROP CONSTRAINT %I', id, conname),
			format('ALTER TABLE %s ADD CONSTRAINT %I %s', id, conname, pg_get_constraintdef(oid))
		FROM tables JOIN pg_constraint ON conrelid = id AND contype = 'f'
		UNION ALL
		SELECT 3, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
		FROM tables JOIN pg_index ON indrelid = id
		WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')
	) obstacles (step, set_aside, put_back)`
