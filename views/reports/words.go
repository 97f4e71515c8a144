// Package reports draws the manager's figures, a vendor's own, and the reconciliations.
package reports

import (
	"context"
	"net/url"
	"strings"

	"surtido/store/model"
	"surtido/store/reports"
	"surtido/views/messages"
	"surtido/views/ui"
)

// The paths.
const (
	SalesPath           = "/reports"
	ReconciliationsPath = SalesPath + "/reconciliations"
	debtPath            = SalesPath + "/debt"
)

func listPath(list reports.List) string { return SalesPath + "/" + string(list) }

// at pretends that another page is being answered, with this one's filters but for its place in a list.
func at(ctx context.Context, path string, pairs ...string) context.Context {
	address, _ := url.Parse(ui.WithQuery(ctx, pairs...)) // It was just written from a URL.
	address.Path, address.RawPath = path, ""
	return ui.WithURL(ctx, address)
}

// link is the first page of path, with this page's filters and these changes to them.
func link(ctx context.Context, path string, pairs ...string) string {
	return ui.WithQuery(at(ctx, path, pairs...), "after", "")
}

func countryName(ctx context.Context, code string) string {
	return messages.T(ctx, "users.country."+code)
}

// word is a heading that the pages share with the files.
func word(ctx context.Context, column string) string { return messages.T(ctx, "export."+column) }

func numeric(ctx context.Context, columns ...string) (all []ui.Column) {
	for _, column := range columns {
		all = append(all, ui.Column{Label: word(ctx, column), Numeric: true})
	}
	return all
}

func columns(ctx context.Context, first string, numbers ...string) []ui.Column {
	return append([]ui.Column{{Label: word(ctx, first)}}, numeric(ctx, numbers...)...)
}

func money(ctx context.Context, c reports.Country, minor int64) string {
	return messages.MoneyFor(ctx, c.Money(minor))
}

func days(ctx context.Context, c reports.Country) string {
	if c.From.Equal(c.To) {
		return messages.Date(ctx, c.From)
	}
	return messages.Date(ctx, c.From) + " – " + messages.Date(ctx, c.To)
}

func pointName(ctx context.Context, step reports.Step, point reports.Point) string {
	switch step {
	case reports.Hourly:
		return point.Start.Format("15:04")
	case reports.Monthly:
		return strings.TrimPrefix(messages.Date(ctx, point.Start), "1 ")
	default:
		return messages.Date(ctx, point.Start)
	}
}

func rowName(ctx context.Context, row reports.Row) string {
	if row.Code == "" {
		return messages.T(ctx, "reports.without_vendor")
	}
	return row.Name
}

// rowLink narrows the report to a warehouse or a vendor. Other rows have none.
func rowLink(ctx context.Context, c reports.Country, list reports.List, row reports.Row) string {
	if list.OfProducts() || row.Code == "" || !model.ActorFrom(ctx).Role.IsStaff() {
		return ""
	}
	return link(ctx, SalesPath, "country", c.Code, strings.TrimSuffix(string(list), "s"), row.Code)
}

func wait(speed reports.Speed) (median, p95 string) {
	if speed.Ready == 0 {
		return "—", "—"
	}
	return messages.Duration(speed.Median), messages.Duration(speed.P95)
}

func isIdle(c reports.Country) bool { return c.Figures == reports.Figures{} }

func warehouseOptions(ctx context.Context, all []reports.Warehouse, country string) []ui.Option {
	options := []ui.Option{{Label: messages.T(ctx, "reports.all_warehouses")}}
	for _, w := range all {
		if country == "" || strings.EqualFold(w.Country, country) {
			options = append(options, ui.Option{Value: w.Code, Label: ui.Dotted(w.Name, w.Code)})
		}
	}
	return options
}
