// Package backup saves a database's rows to one file, and restores them into an empty database.
//
// The file is gzip, whose checksum covers all of it. Inside are a line of JSON, the Manifest, and then a MIME part for
// each table, in the text format of COPY. It holds no SQL: the schema comes from the migrations up to its version.
package backup

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/primary"
)

// format is the name in the gzip header.
const format = "surtido-backup-1"

// Manifest says what a backup holds.
type Manifest struct {
	Schema    int64            `json:"schema"`
	TakenAt   time.Time        `json:"taken_at"`
	Tables    []table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"`
	Boundary  string           `json:"boundary"`
}

type table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

func (t table) withColumns() string { return quoted(t.Name) + " (" + quoted(t.Columns...) + ")" }

func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(list, ", ")
}

func namesOf(tables []table) []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return names
}

// Values must be written and read alike whatever each server's defaults, and a large table takes as long as it takes.
var sessionSettings = map[string]string{
	"application_name": "surtido backup", "client_encoding": "UTF8", "DateStyle": "ISO", "IntervalStyle": "postgres",
	"timezone": "UTC", "extra_float_digits": "3", "row_security": "off",
	"statement_timeout": "0", "idle_in_transaction_session_timeout": "0",
}

func transact(ctx context.Context, databaseURL string, options pgx.TxOptions, work func(pgx.Tx) error) error {
	config, err := primary.Config(databaseURL)
	if err != nil {
		return err
	}
	maps.Copy(config.ConnConfig.RuntimeParams, sessionSettings)
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return pgx.BeginTxFunc(ctx, conn, options, work)
}

// ownTables is a query's source for the tables c of our schema, without the list of migrations.
const ownTables = `pg_class c WHERE c.relkind = 'r' AND c.relname <> 'goose_db_version'
	AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`

func listTables(ctx context.Context, tx pgx.Tx) ([]table, error) {
	rows, _ := tx.Query(ctx, `
		SELECT c.relname, ARRAY(
			SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attname)
		FROM `+ownTables+` ORDER BY 1`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[table])
}

const selectSchema = `SELECT max(version_id) FROM goose_db_version`
