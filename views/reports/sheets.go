package reports

import (
	"context"
	"slices"
	"strings"
	"time"

	"surtido/internal/table"
	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/reports"
	"surtido/views/ui"
)

// Line is an item of a country, for a file that lists every country.
type Line[T any] struct {
	Country *reports.Country
	Item    T
}

// Flatten lists the items of each country in turn.
func Flatten[T any](report reports.Report, items func(reports.Country) []T) (lines []Line[T]) {
	for _, country := range report.Countries {
		for _, item := range items(country) {
			lines = append(lines, Line[T]{&country, item})
		}
	}
	return lines
}

var (
	countryColumns = []string{"country", "currency", "first_day", "last_day"}
	figureColumns  = []string{"orders_placed", "ordered", "cancelled_amount", "returned_amount", "net_sales"}
	speedColumns   = []string{"median_ms", "p95_ms"}
)

func amount(m model.Money) table.Number { return table.Number(m.Decimal()) }

func countryCells(c *reports.Country) []any {
	return []any{c.Code, c.Currency, c.From.Format(time.DateOnly), c.To.Format(time.DateOnly)}
}

func figureCells(c *reports.Country, f reports.Figures) []any {
	return []any{f.Orders, amount(c.Money(f.Ordered)), amount(c.Money(f.Cancelled)), amount(c.Money(f.Returned)), amount(c.Money(f.Net))}
}

func speedCells(speed reports.Speed) []any {
	if speed.Ready == 0 {
		return []any{nil, nil}
	}
	return []any{reports.Milliseconds(speed.Median), reports.Milliseconds(speed.P95)}
}

// CountrySheet has a row for each country.
func CountrySheet() ui.Sheet[reports.Country] {
	return ui.Sheet[reports.Country]{
		Name: "sales", Columns: slices.Concat(countryColumns, figureColumns, []string{"lost_sales"}, speedColumns),
		Row: func(_ context.Context, c reports.Country) []any {
			return slices.Concat(countryCells(&c), figureCells(&c, c.Figures), []any{amount(c.Money(c.Lost))}, speedCells(c.Speed))
		},
	}
}

// SeriesSheet has a row for each bar of each country's chart.
func SeriesSheet() ui.Sheet[Line[reports.Point]] {
	layouts := map[reports.Step]string{reports.Hourly: "2006-01-02 15:04", reports.Daily: time.DateOnly, reports.Monthly: "2006-01"}
	return ui.Sheet[Line[reports.Point]]{
		Name: "sales-over-time", Columns: []string{"country", "currency", "when", "orders_placed", "net_sales"},
		Row: func(_ context.Context, l Line[reports.Point]) []any {
			c := l.Country
			return []any{c.Code, c.Currency, l.Item.Start.Format(layouts[c.Step]), l.Item.Orders, amount(c.Money(l.Item.Net))}
		},
	}
}

func rankingColumns(list reports.List) []string {
	switch list {
	case reports.Products:
		return []string{"net_units", "net_sales"}
	case reports.Shortages:
		return []string{"lost_units", "lost_sales"}
	default:
		return figureColumns
	}
}

// RankingSheet is a whole list.
func RankingSheet(list reports.List) ui.Sheet[Line[reports.Row]] {
	sheet := ui.Sheet[Line[reports.Row]]{
		Name: "sales-" + string(list), Columns: slices.Concat(countryColumns, []string{"row_code", "name"}, rankingColumns(list)),
		Row: func(ctx context.Context, l Line[reports.Row]) []any {
			row := l.Item
			cells := append(countryCells(l.Country), row.Code, rowName(ctx, row))
			if list.OfProducts() {
				return append(cells, row.Units, amount(l.Country.Money(row.Net)))
			}
			if cells = append(cells, figureCells(l.Country, row.Figures)...); list == reports.Warehouses {
				return append(cells, speedCells(row.Speed)...)
			}
			return cells
		},
	}
	if list == reports.Warehouses {
		sheet.Columns = append(sheet.Columns, speedColumns...)
	}
	return sheet
}

func ageColumns() (all []string) {
	for _, age := range credit.Ages {
		all = append(all, "debt_"+age)
	}
	return append(all, "total")
}

// DebtSheet has a row for each warehouse.
func DebtSheet() ui.Sheet[reports.WarehouseDebt] {
	return ui.Sheet[reports.WarehouseDebt]{
		Name: "debt", Columns: append([]string{"country", "currency", "warehouse", "name"}, ageColumns()...),
		Row: func(_ context.Context, w reports.WarehouseDebt) []any {
			cells := []any{w.Country, w.Money(0).Currency, w.Code, w.Name}
			for _, owed := range w.Ageing {
				cells = append(cells, amount(w.Money(owed)))
			}
			return append(cells, amount(w.Money(w.Ageing.Total())))
		},
	}
}

// ReconciliationSheet is Reconciliations as a file.
func ReconciliationSheet() ui.Sheet[reports.Reconciliation] {
	return ui.Sheet[reports.Reconciliation]{
		Name: "reconciliations",
		Columns: []string{
			"local_day", "warehouse", "time", "user", "orders_placed", "orders_cancelled", "invoices", "deductions", "dispatch_orders", "in_flight",
			"currency", "ordered_total", "invoiced_total", "differences",
		},
		Row: func(ctx context.Context, r reports.Reconciliation) []any {
			var differences []string
			for _, difference := range r.Differences {
				differences = append(differences, describe(ctx, difference))
			}
			n := r.Counts
			return []any{
				r.Day.Format(time.DateOnly), r.Code, ui.TimeCell(r.At, r.TimeZone), r.AskedBy, n.Orders, n.Cancelled, n.Invoiced, n.Deducted, n.Dispatched,
				n.ToDispatch, r.Money(0).Currency, amount(r.Money(n.OrderedTotal)), amount(r.Money(n.InvoicedTotal)), strings.Join(differences, "; "),
			}
		},
	}
}
