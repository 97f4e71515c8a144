package migrations_test

import (
	"io/fs"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"surtido/internal/testenv"
	"surtido/migrations"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestProcessesStartingTogetherApplyEachMigrationOnce(t *testing.T) {
	t.Parallel()
	url := testenv.EmptyDatabase(t)
	var group errgroup.Group
	for range 6 {
		group.Go(func() error { return migrations.Up(t.Context(), url+"&pool_max_conns=3") })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}

	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	var applied int
	if err := conn.QueryRow(t.Context(), "SELECT count(*) FROM goose_db_version WHERE version_id > 0").Scan(&applied); err != nil {
		t.Fatal(err)
	}
	if files, _ := fs.Glob(migrations.Files, "*.sql"); applied != len(files) || applied == 0 {
		t.Errorf("%d migrations were applied, of %d", applied, len(files))
	}
}
