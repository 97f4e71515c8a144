package reports

import (
	"context"
	"slices"
	"time"

	"surtido/store/integrity"
	"surtido/store/internal/db"
	"surtido/store/internal/notices"
	"surtido/store/model"
)

// TopicReconciliations is published when one is stored.
const TopicReconciliations = "reconciliations"

// Reconciliation is one check of a warehouse's day.
type Reconciliation struct {
	ID int64
	Warehouse
	Day, At     time.Time
	AskedBy     string // empty: the daily run
	Counts      Counts
	Differences []Difference
}

// Counts is what had become of the orders placed on a day. All but the first two leave out those cancelled.
type Counts struct {
	Orders    int64 `json:"orders"`
	Cancelled int64 `json:"cancelled"`

	Invoiced   int64 `json:"invoiced"`
	Deducted   int64 `json:"deducted"`
	Dispatched int64 `json:"dispatched"`

	// These are in flight: they have yet to pass that stage.
	ToInvoice  int64 `json:"to_invoice"`
	ToDeduct   int64 `json:"to_deduct"`
	ToDispatch int64 `json:"to_dispatch"`

	// These are in minor units, with tax.
	OrderedTotal  int64 `json:"ordered_total"`
	InvoicedTotal int64 `json:"invoiced_total"`
}

// Difference is a rule that didn't hold.
type Difference struct {
	Rule     integrity.Rule `json:"rule"`
	Count    int            `json:"count"`
	Examples []string       `json:"examples" doc:"The first few: \"order\" and an id, or the number of a document."`
}

// RuleSeries is broken by a gap or a repeat in the numbers of a day's documents.
const RuleSeries integrity.Rule = "series"

// Rules lists what a reconciliation checks.
var Rules = []integrity.Rule{
	integrity.RuleLines, integrity.RuleDocuments, integrity.RuleAmounts, integrity.RuleDeductions,
	integrity.RuleReturnedStock, integrity.RuleCreditNotes, RuleSeries,
}

// examine checks, in one snapshot, the orders that were placed or got a document on a day. So an order
// that is in flight on its own day is checked again on the day that it moves.
func (r *Reports) examine(ctx context.Context, w Warehouse, day time.Time) (Reconciliation, error) {
	const during = `>= $2::date::timestamp AT TIME ZONE $3 AND at < ($2::date + 1)::timestamp AT TIME ZONE $3`
	// The day comes first, by its block range: the index of a warehouse's orders would walk all of its history.
	const placed = `(SELECT id, warehouse_id, net + tax AS total FROM (SELECT *, placed_at AS at FROM orders) o WHERE at ` + during + ` OFFSET 0) o`
	const issued = `(SELECT *, issued_at AS at FROM documents) d WHERE warehouse_id = $1 AND at ` + during
	result := Reconciliation{Warehouse: w, Day: day, Differences: []Difference{}}
	err := r.db.Snapshot(ctx, func(tx *db.Tx) error {
		var counts []Counts
		var ids []int64
		var gaps []string
		tx.Queue(`SET LOCAL enable_seqscan = off`)
		db.Collect(tx, &counts, `
			SELECT count(*), count(*) FILTER (WHERE NOT stands),
				coalesce(sum(invoices) FILTER (WHERE stands), 0)::bigint, count(*) FILTER (WHERE stands AND deducted),
				coalesce(sum(dispatches) FILTER (WHERE stands), 0)::bigint,
				count(*) FILTER (WHERE stands AND stage = 'invoicing'), count(*) FILTER (WHERE stands AND stage IN ('invoicing', 'stock')),
				count(*) FILTER (WHERE stands AND stage <> 'handover'),
				coalesce(sum(total) FILTER (WHERE stands), 0)::bigint, coalesce(sum(invoiced) FILTER (WHERE stands), 0)::bigint
			FROM `+placed+`,
			LATERAL (SELECT coalesce(bool_and(status <> 'cancelled'), true) AS stands, min(stage) AS stage FROM order_states WHERE order_id = o.id) t,
			LATERAL (
				SELECT count(*) FILTER (WHERE kind = 'invoice') AS invoices, count(*) FILTER (WHERE kind = 'dispatch_order') AS dispatches,
					sum(net + tax) FILTER (WHERE kind = 'invoice') AS invoiced FROM documents WHERE order_id = o.id) d,
			LATERAL (SELECT bool_or(kind = 'deducted') AS deducted FROM stock_movements WHERE order_id = o.id AND on_hand <> 0) m
			WHERE warehouse_id = $1`, w.ID, day, w.TimeZone)
		db.CollectValues(tx, &ids, `SELECT id FROM `+placed+` WHERE warehouse_id = $1 UNION SELECT order_id FROM `+issued, w.ID, day, w.TimeZone)
		db.CollectValues(tx, &gaps, `
			SELECT number FROM (SELECT number, serial - lag(serial) OVER (PARTITION BY kind ORDER BY serial) AS step FROM `+issued+`) numbered
			WHERE step <> 1 ORDER BY 1`, w.ID, day, w.TimeZone)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		result.Counts = counts[0]
		findings, err := integrity.CheckOrders(ctx, tx, ids)
		for _, f := range findings {
			result.Differences = append(result.Differences, Difference{integrity.Rule(f.Invariant), f.Broken, slices.Sorted(slices.Values(f.Examples))})
		}
		if len(gaps) > 0 {
			result.Differences = append(result.Differences, Difference{RuleSeries, len(gaps), gaps[:min(len(gaps), 5)]})
		}
		return err
	})
	return result, err
}

// notice is the data of the webhook.
type notice struct {
	ID          int64        `json:"reconciliation_id,string"`
	Warehouse   string       `json:"warehouse"`
	Day         string       `json:"day"`
	Differences []Difference `json:"differences"`
}

// keep stores a reconciliation, unless it is a daily run that another process has stored. It alerts
// if there are differences, but not again for those that the last run of that day found.
func keep(ctx context.Context, tx *db.Tx, r *Reconciliation) error {
	type stored struct {
		ID     int64
		At     time.Time
		Alerts bool
	}
	s, isNew, err := db.First[stored](ctx, tx, `
		WITH kept AS (
			INSERT INTO reconciliations (warehouse_id, day, asked_by, counts, differences) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT DO NOTHING RETURNING id, at, differences <> '[]' AND differences IS DISTINCT FROM (
				SELECT differences FROM reconciliations WHERE day = $2 AND warehouse_id = $1 ORDER BY id DESC LIMIT 1) AS alerts),
		mailed AS (INSERT INTO outbox (work, subject_id) SELECT $6, id FROM kept WHERE alerts)
		SELECT * FROM kept`, r.Warehouse.ID, r.Day, r.AskedBy, r.Counts, r.Differences, MailWork)
	if !isNew {
		return err
	}
	r.ID, r.At = s.ID, s.At
	tx.Publish(TopicReconciliations)
	if s.Alerts {
		notices.Send(tx, "reconciliation.differs", notice{r.ID, r.Code, r.Day.Format(time.DateOnly), r.Differences})
		tx.Ring(MailWork)
	}
	return nil
}

// Money is an amount in the currency of the warehouse.
func (w Warehouse) Money(minor int64) model.Money {
	country, _ := model.CountryByCode(w.Country)
	return model.Money{Minor: minor, Currency: country.Currency}
}
