package reports

import (
	"cmp"
	"context"
	"errors"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

type runRequest struct {
	Day, Warehouse string

	results []Reconciliation
}

type runResult struct {
	Day        string `json:"day"`
	Warehouses int    `json:"warehouses"`
	Differing  int    `json:"differing"`
}

// It changes no books, but its record is history and its alert may have gone out.
var reconcile = gate.Declare("reconciliation.run", model.Reconcile, gate.Each(applyRun), gate.NeedsPerson())

// Reconcile checks a day now, in one warehouse or, if its code is empty, in all of the actor's where that day has begun.
func (r *Reports) Reconcile(ctx context.Context, actor model.Actor, day, warehouse string) ([]Reconciliation, error) {
	if err := actor.Require(model.Reconcile); err != nil {
		return nil, err
	}
	date, err := parseDay(day)
	if err != nil {
		return nil, err
	}
	warehouses, err := warehousesOf(ctx, r.db, actor)
	if err != nil {
		return nil, err
	}
	if warehouses, err = narrow(warehouses, "", warehouse); err != nil {
		return nil, err
	}
	request := runRequest{Day: day, Warehouse: warehouse}
	for _, w := range warehouses {
		today, err := w.dayOf(time.Now())
		if err != nil {
			return nil, err
		}
		if date.After(today) {
			continue
		}
		result, err := r.examine(ctx, w, date)
		if err != nil {
			return nil, err
		}
		result.AskedBy = cmp.Or(actor.Name, actor.Login)
		request.results = append(request.results, result)
	}
	if len(request.results) == 0 {
		return nil, model.Invalid("reconciliation.future")
	}
	_, err = reconcile.Do(ctx, r.db, actor, "", request)
	return request.results, err
}

func applyRun(ctx context.Context, tx *db.Tx, write *gate.Write[runRequest, runResult]) error {
	results := write.In.results
	write.Out, write.Subject = runResult{Day: write.In.Day, Warehouses: len(results)}, "day:"+write.In.Day
	for i := range results {
		if err := keep(ctx, tx, &results[i]); err != nil {
			return err
		}
		if len(results[i].Differences) > 0 {
			write.Out.Differing++
		}
	}
	return nil
}

// A day is reconciled this long after it ends, so that its last orders have gone through.
const settling = 5 * time.Minute

// ReconcileDue checks every day that is over and has had no daily run, from each warehouse's first order on.
// Any number of processes may call it: a day's result is stored, and alerts, once.
func (r *Reports) ReconcileDue(ctx context.Context) error {
	type behind struct {
		Warehouse
		From, Before time.Time
	}
	var all []behind
	if err := r.db.Transact(ctx, func(tx *db.Tx) error {
		db.Collect(tx, &all, `
			SELECT * FROM (
				SELECT id, code, name, country, time_zone, coalesce(
					(SELECT max(day) + 1 FROM reconciliations WHERE warehouse_id = w.id AND asked_by = ''),
					(SELECT date(placed_at AT TIME ZONE time_zone) FROM orders WHERE (warehouse_id, id) > (w.id, 0) AND warehouse_id <= w.id
						ORDER BY warehouse_id, id LIMIT 1)) AS next,
					date((now() - $1::interval) AT TIME ZONE time_zone) AS today
				FROM warehouses w) w
			WHERE next < today ORDER BY random()`, settling)
		return nil
	}); err != nil {
		return err
	}
	var failures []error
	for _, each := range all {
		failures = append(failures, r.catchUp(ctx, each.Warehouse, each.From, each.Before))
	}
	return errors.Join(failures...)
}

// catchUp leaves the warehouse to another process on finding that it is ahead.
func (r *Reports) catchUp(ctx context.Context, w Warehouse, from, before time.Time) error {
	for day := from; day.Before(before); day = day.AddDate(0, 0, 1) {
		result, err := r.examine(ctx, w, day)
		if err != nil {
			return err
		}
		if err := r.db.Transact(ctx, func(tx *db.Tx) error { return keep(ctx, tx, &result) }); err != nil || result.ID == 0 {
			return err
		}
	}
	return nil
}
