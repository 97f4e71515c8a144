package migrations

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// Grant lets an existing role read and write every table, those of later migrations too. It owns none of them,
// so it can't drop or disable the triggers that keep history from changing.
func Grant(ctx context.Context, databaseURL, role string) error {
	return withDatabase(databaseURL, func(db *sql.DB) error {
		var schema string
		var owner, mighty bool
		// Up to PostgreSQL 15, a role that can create roles can also make itself a member of any.
		err := db.QueryRowContext(ctx, `
			SELECT n.nspname, pg_has_role(c.relowner, 'USAGE'), EXISTS (
				SELECT FROM pg_roles m WHERE pg_has_role(r.oid, m.oid, 'MEMBER') AND (m.rolsuper OR m.rolcreaterole
					OR m.oid IN (c.relowner, n.nspowner, d.datdba) OR m.rolname IN ('pg_write_server_files', 'pg_execute_server_program')))
			FROM pg_roles r, pg_database d, pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			WHERE r.rolname = $1 AND d.datname = current_database() AND c.oid = 'journal'::regclass`, role).Scan(&schema, &owner, &mighty)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return fmt.Errorf("PostgreSQL has no role %q: create it first", role)
		case err != nil:
			return err
		case !owner:
			return errors.New("only the owner of the tables can grant them: connect as that role")
		case mighty:
			return fmt.Errorf("the role %q could alter history: it must not be a superuser, create roles, or own the database, its schema or its tables", role)
		}
		_, err = db.ExecContext(ctx, fmt.Sprintf(`
			GRANT USAGE ON SCHEMA %[1]s TO %[2]s;
			REVOKE ALL ON ALL TABLES IN SCHEMA %[1]s FROM %[2]s;
			GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %[1]s TO %[2]s;
			GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA %[1]s TO %[2]s;
			ALTER DEFAULT PRIVILEGES IN SCHEMA %[1]s GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO %[2]s;
			ALTER DEFAULT PRIVILEGES IN SCHEMA %[1]s GRANT USAGE, SELECT ON SEQUENCES TO %[2]s;
			REVOKE INSERT, UPDATE, DELETE ON goose_db_version, schema_compatibility FROM %[2]s;
			REVOKE UPDATE, DELETE ON installation FROM %[2]s`, pgx.Identifier{schema}.Sanitize(), pgx.Identifier{role}.Sanitize()))
		return err
	})
}
