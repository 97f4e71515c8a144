package backup

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Save writes one snapshot of the database, and counts its rows. The file gets its name once it is whole and on disk.
func Save(ctx context.Context, databaseURL, path string) (rows int64, err error) {
	if err := checkReplaceable(path); err != nil {
		return 0, err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	draft, err := os.CreateTemp(folder.Name(), "."+filepath.Base(path)+".partial-")
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	err = transact(ctx, databaseURL, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		rows, err = write(ctx, tx, draft)
		return err
	})
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return 0, err
	}
	return rows, folder.Sync()
}

// checkReplaceable keeps a slip of the hand from destroying some other file.
func checkReplaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := unzip(file); err == nil || info.Size() == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s exists and is not a backup: choose another name", path)
}

func write(ctx context.Context, tx pgx.Tx, to io.Writer) (rows int64, err error) {
	manifest, err := describe(ctx, tx)
	if err != nil {
		return 0, err
	}
	buffered := bufio.NewWriterSize(to, 1<<20)
	zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // The level is valid.
	zipped.Name = format
	parts := multipart.NewWriter(zipped)
	manifest.Boundary = parts.Boundary()
	if err := json.NewEncoder(zipped).Encode(manifest); err != nil {
		return 0, err
	}
	for _, t := range manifest.Tables {
		part, err := parts.CreateFormField(t.Name)
		if err != nil {
			return 0, err
		}
		copied, err := tx.Conn().PgConn().CopyTo(ctx, part, "COPY "+t.withColumns()+" TO STDOUT")
		if err != nil {
			return 0, fmt.Errorf("saving %s: %w", t.Name, err)
		}
		rows += copied.RowsAffected()
	}
	return rows, errors.Join(parts.Close(), zipped.Close(), buffered.Flush())
}

func describe(ctx context.Context, tx pgx.Tx) (m Manifest, err error) {
	if m.Tables, err = listTables(ctx, tx); err != nil {
		return m, err
	}
	names := namesOf(m.Tables)
	if !slices.Contains(names, "installation") {
		return m, errors.New("this database holds no Surtido data: check SURTIDO_DATA or SURTIDO_DATABASE_URL")
	}
	// To an earlier snapshot, a table that a migration has rewritten looks empty. These locks hold later migrations off.
	if _, err := tx.Exec(ctx, "LOCK "+quoted(names...)+" IN ACCESS SHARE MODE"); err != nil {
		return m, err
	}
	var rewritten bool
	// Sequences are read as they are now, which is no earlier than the snapshot.
	err = tx.QueryRow(ctx, `
		SELECT (`+selectSchema+`), now(), EXISTS (SELECT FROM `+ownTables+` AND c.relfilenode <> pg_relation_filenode(c.oid)), (
			SELECT coalesce(jsonb_object_agg(sequencename, last_value), '{}') FROM pg_sequences
			WHERE schemaname = current_schema() AND last_value IS NOT NULL AND sequencename NOT LIKE 'goose%')`,
	).Scan(&m.Schema, &m.TakenAt, &rewritten, &m.Sequences)
	if rewritten {
		return m, errors.New("the database is being migrated: try again")
	}
	return m, err
}
