package rollup

import (
	"context"
	"fmt"
	"hash/maphash"
	"time"

	"surtido/store/internal/db"
)

// Differing reports each row that isn't the sum of the history folded so far.
func Differing(ctx context.Context, tx *db.Tx, report func(row string)) error {
	at, err := readProgress(ctx, tx)
	if err != nil {
		return err
	}
	// To spare memory, a row is compared by one number: its counts and amounts, each times a random odd weight.
	balances, counts, amounts := map[rowKey]uint64{}, maphash.MakeSeed(), maphash.MakeSeed()
	weigh := func(cell Cell, sum Sum) uint64 {
		return uint64(sum.Count)*(maphash.Comparable(counts, cell)|1) + uint64(sum.Amount)*(maphash.Comparable(amounts, cell)|1)
	}
	if err := (replay{zones: at.Zones, post: func(book Book, cell Cell, sum Sum) {
		weight := weigh(cell, sum)
		rowsOf(book, cell, func(key rowKey) { balances[key] += weight })
	}}).run(ctx, tx, beginning, at.position); err != nil {
		return err
	}
	if err := db.Each(ctx, tx, scanRows(func(key rowKey, packed []byte) error {
		balance := balances[key]
		if unpack(packed, func(cell Cell, sum Sum) { balance -= weigh(cell, sum) }) != nil {
			balance = 1
		}
		balances[key] = balance
		return nil
	}), `SELECT `+keyColumns+`, cells FROM rollups`); err != nil {
		return err
	}
	for key, balance := range balances {
		if balance != 0 {
			report(fmt.Sprintf("warehouse %d from %s", key.WarehouseID, key.Start.Format(time.DateOnly)))
		}
	}
	return nil
}

// Rebuild folds all of history again if any row differs from it, and counts those that did.
func Rebuild(ctx context.Context, d *db.DB) (mended int64, err error) {
	err = d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(10 * time.Minute)
		tx.Queue(`INSERT INTO rollup_position DEFAULT VALUES ON CONFLICT DO NOTHING`)
		tx.Queue(`SELECT FROM rollup_position FOR NO KEY UPDATE`)
		if err := Differing(ctx, tx, func(string) { mended++ }); err != nil || mended == 0 {
			return err
		}
		return refold(ctx, tx)
	})
	return mended, err
}
