package outbox_test

import (
	"context"
	"slices"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A row that is left failing is what the monitor signals.
func TestAPanicFailsOnlyItsOwnRow(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	d, err := db.Open(ctx, testenv.Database(t), "test", 2)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if err := d.Transact(ctx, func(tx *db.Tx) error {
		outbox.Add(tx, "work", 1, 2, 3)
		outbox.Add(tx, "of a newer version", 1)
		return nil
	}); err != nil {
		t.Fatal(err)
	}

	var done []int64
	_, err = outbox.Consume(ctx, d, "work", func(_ context.Context, tx *db.Tx, subjects []int64) error {
		tx.AfterCommit(func() { done = append(done, subjects...) })
		if slices.Contains(subjects, 2) {
			panic("a bug")
		}
		return nil
	})
	if err != nil || !slices.Equal(done, []int64{1, 3}) {
		t.Errorf("did %v: %v", done, err)
	}
	left, err := db.Values[string](ctx, d, `SELECT concat_ws(', ', work, subject_id, last_error, failing_since IS NOT NULL) FROM outbox ORDER BY 1`)
	if want := []string{"of a newer version, 1, f", "work, 2, panic: a bug, t"}; err != nil || !slices.Equal(left, want) {
		t.Errorf("left %q: %v", left, err)
	}
}
