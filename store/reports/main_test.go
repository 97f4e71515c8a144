package reports_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/reports"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var units = storetest.Units

type fixture struct {
	*storetest.Company
	t *testing.T
}

func open(t *testing.T) fixture {
	t.Helper()
	return fixture{storetest.Open(t), t}
}

// tamper changes history, as only the database's owner can.
func (f fixture) tamper(sql string, args ...any) {
	f.t.Helper()
	f.Exec(`SET LOCAL session_replication_role = replica; ` + fmt.Sprintf(sql, args...))
}

// move makes all that has happened to an order happen from another instant on.
func (f fixture) move(order *model.Order, to time.Time) {
	f.t.Helper()
	f.tamper(`UPDATE orders SET placed_at = placed_at + %[1]s WHERE id = %[2]d; UPDATE order_events SET at = at + %[1]s WHERE order_id = %[2]d;
		UPDATE documents SET issued_at = issued_at + %[1]s WHERE order_id = %[2]d; UPDATE verdicts SET at = '2000-01-01'`,
		fmt.Sprintf(`make_interval(secs => %f)`, to.Sub(order.PlacedAt).Seconds()), order.ID)
}

// fold may have to wait for other tests' transactions, since transaction ids are shared by all databases.
func (f fixture) fold() {
	f.t.Helper()
	testenv.Eventually(f.t, "all is folded", func() bool {
		f.Run(f.Reports.Fold)
		return f.Number(`SELECT count(*) FROM order_events e, rollup_position p WHERE (e.xid, e.id) > (p.xid, p.event_id)`) == 0
	})
}

func (f fixture) cancel(order *model.Order) {
	f.t.Helper()
	_, err := f.Orders.Cancel(f.t.Context(), model.System, order.ID, "")
	f.Must(err)
}

func (f fixture) takeBack(order *model.Order, sku string, units int64) {
	f.t.Helper()
	_, err := f.Shipping.Return(f.t.Context(), model.System, "", shipping.Return{Target: f.Target(order), Lines: []shipping.Back{{SKU: sku, Units: units}}})
	f.Must(err)
}

// sales asks, unless told otherwise, for days that hold now whenever the test runs.
func (f fixture) sales(actor model.Actor, query reports.Query) reports.Report {
	f.t.Helper()
	if query.Lists = reports.Lists; query.From == "" && query.Period == "" {
		query.Period = reports.Week
	}
	report, err := f.Reports.Sales(f.t.Context(), actor, query)
	f.Must(err)
	return report
}

// listed writes each country's net sales and one of its lists.
func listed(report reports.Report, list reports.List) string {
	var parts []string
	for _, c := range report.Countries {
		parts = append(parts, c.Money(c.Net).String()+":")
		for _, row := range c.Lists[list].Rows {
			parts = append(parts, fmt.Sprintf("%s=%d/%d", row.Code, row.Net, row.Orders+row.Units))
		}
	}
	return strings.Join(parts, " ")
}

func (f fixture) want(actor model.Actor, query reports.Query, list reports.List, want string) {
	f.t.Helper()
	if got := listed(f.sales(actor, query), list); got != want {
		f.t.Errorf("%s of %+v as %s:\n got %s\nwant %s", list, query, actor.Login, got, want)
	}
}

// awayFromMidnight gives Lima a zone where the local day won't end during the test.
func (f fixture) awayFromMidnight() {
	if hour := time.Now().UTC().Hour(); hour == 4 || hour == 5 {
		f.Exec(`UPDATE warehouses SET time_zone = 'Pacific/Honolulu'`)
	}
}
