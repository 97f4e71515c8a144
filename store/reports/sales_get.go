package reports

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/rollup"
	"surtido/store/model"
)

// Query is which figures to read. Empty filters keep all that the actor may see.
type Query struct {
	Period   Period
	From, To string // YYYY-MM-DD; they override Period

	Country, Warehouse string // codes
	Vendor             string // a login

	Lists       []List
	Skip, Limit int  // rows of each list; a Limit of zero is all
	ListsIfOne  bool // leave the lists out if there are several countries
}

// Report is the answer to a Query.
type Report struct {
	Countries  []Country
	Warehouses []Warehouse // that the actor may ask about; also given with a refusal
	VendorName string      // if one was asked about
}

// Sales reads figures as they stand at this moment. A vendor gets only their own.
func (r *Reports) Sales(ctx context.Context, actor model.Actor, query Query) (report Report, err error) {
	if err := actor.Require(model.ReadReports); err != nil {
		return report, err
	}
	err = r.db.Snapshot(ctx, func(tx *db.Tx) error { return report.read(ctx, tx, actor, query) })
	return report, err
}

func (r *Report) read(ctx context.Context, tx *db.Tx, actor model.Actor, query Query) (err error) {
	if r.Warehouses, err = warehousesOf(ctx, tx, actor); err != nil {
		return err
	}
	chosen, err := narrow(r.Warehouses, query.Country, query.Warehouse)
	if err != nil {
		return err
	}
	scope := rollup.Scope{Spans: map[int64]rollup.Span{}}
	if scope.VendorID, r.VendorName, err = vendorOf(ctx, tx, actor, query.Vendor); err != nil {
		return err
	}
	now := time.Now()
	var countries []*countrySums
	sums := map[int64]*countrySums{} // by warehouse
	for _, w := range chosen {
		today, err := w.dayOf(now)
		if err != nil {
			return err
		}
		span, err := query.span(today)
		if err != nil {
			return err
		}
		if len(countries) == 0 || countries[len(countries)-1].Code != w.Country {
			countries = append(countries, newCountrySums(w.Country, span))
		}
		scope.Spans[w.ID], sums[w.ID] = span, countries[len(countries)-1]
		sums[w.ID].cover(w, span)
		scope.Daily = scope.Daily || sums[w.ID].Step != Monthly
	}
	if query.ListsIfOne && len(countries) > 1 {
		query.Lists = nil
	}
	scope.Products = slices.Contains(query.Lists, Products)
	if err := rollup.Read(ctx, tx, scope, func(id int64, day time.Time) func(rollup.Cell, rollup.Sum) { return sums[id].into(id, day) }); err != nil {
		return err
	}
	for _, each := range countries {
		country, err := each.finish(ctx, tx, query)
		if err != nil {
			return err
		}
		r.Countries = append(r.Countries, country)
	}
	return nil
}

func vendorOf(ctx context.Context, q db.Querier, actor model.Actor, login string) (id int64, name string, err error) {
	key := model.CodeKey(login)
	unknown := model.NotFound("reports.no_vendor", "Login", model.Clip(login, model.MaxCodeLength))
	switch {
	case actor.Role == model.RoleVendor && key != "" && key != model.CodeKey(actor.Login):
		return 0, "", unknown
	case actor.Role == model.RoleVendor:
		return actor.ID, actor.Name, nil
	case key == "":
		return 0, "", nil
	}
	vendor, found, err := db.First[label](ctx, q, `
		SELECT id, login, name FROM users u WHERE key = $1 AND (
			role = 'vendor' AND $2 IN ('', coalesce(country, $2))
			OR EXISTS (SELECT FROM orders o JOIN warehouses w ON w.id = o.warehouse_id WHERE o.vendor_id = u.id AND $2 IN ('', w.country)))`,
		key, actor.Country)
	if err == nil && !found {
		err = unknown
	}
	return vendor.ID, vendor.Name, err
}
