package reports

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	reconciliationPage = 50

	selectReconciliations = `SELECT r.id, w.id, w.code, w.name, w.country, w.time_zone, r.day, r.at, r.asked_by, r.counts, r.differences
		FROM reconciliations r JOIN warehouses w ON w.id = r.warehouse_id `
	isLatest = `(SELECT max(id) FROM reconciliations WHERE (day, warehouse_id) = (r.day, r.warehouse_id)) = r.id`
)

// ReconciliationQuery is which reconciliations to list. Empty filters keep all that the actor may see.
type ReconciliationQuery struct {
	Warehouse, Day string
	Differing      bool
	After          int64 // the Next of the page before
}

// Reconciliations is a page of them, latest day first.
type Reconciliations struct {
	Items      []Reconciliation
	Next       int64
	Warehouses []Warehouse // that the actor may ask about; also given with a refusal
}

// Reconciliations lists the stored results.
func (r *Reports) Reconciliations(ctx context.Context, actor model.Actor, query ReconciliationQuery) (page Reconciliations, err error) {
	if err := actor.Require(model.Reconcile); err != nil {
		return page, err
	}
	if page.Warehouses, err = warehousesOf(ctx, r.db, actor); err != nil {
		return page, err
	}
	chosen, err := narrow(page.Warehouses, "", query.Warehouse)
	if err != nil {
		return page, err
	}
	var where db.Where
	where.And("r.warehouse_id = ANY (?)", db.Column(chosen, func(w Warehouse) int64 { return w.ID }))
	if query.Day != "" {
		day, err := parseDay(query.Day)
		if err != nil {
			return page, err
		}
		where.And("r.day = ?", day)
	}
	if query.Differing {
		where.And("r.differences <> '[]'")
	}
	if query.After != 0 {
		where.And("(r.day, r.warehouse_id, r.id) < (SELECT day, warehouse_id, id FROM reconciliations WHERE id = ?)", query.After)
	}
	sql := selectReconciliations + `WHERE ` + where.SQL() + ` ORDER BY r.day DESC, r.warehouse_id DESC, r.id DESC LIMIT ` + where.Arg(reconciliationPage+1)
	if page.Items, err = db.All[Reconciliation](ctx, r.db, sql, where.Args...); len(page.Items) > reconciliationPage {
		page.Items, page.Next = page.Items[:reconciliationPage], page.Items[reconciliationPage-1].ID
	}
	return page, err
}

// Unreconciled counts the actor's warehouse days whose latest run, within the last week, found differences.
func (r *Reports) Unreconciled(ctx context.Context, actor model.Actor) (days int64, err error) {
	if !actor.Can(model.Reconcile) {
		return 0, nil
	}
	days, _, err = db.Value[int64](ctx, r.db, `
		SELECT count(*) FROM reconciliations r JOIN warehouses w ON w.id = r.warehouse_id
		WHERE differences <> '[]' AND at > now() - interval '7 days' AND $1 IN ('', w.country) AND `+isLatest, actor.Country)
	return days, err
}
