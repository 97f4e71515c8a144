// Package warehouse holds the screens for stock, the dispatch board and returns, and the papers that they print.
package warehouse

import (
	"context"
	"net/url"
	"strconv"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/stock"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Query parameters that several screens share.
const (
	SiteParam   = "warehouse"
	CursorParam = "after"
)

// Site is the warehouse being looked at, among those that the viewer may choose.
type Site struct {
	catalog.Warehouse
	All []catalog.Warehouse
}

// Path is a path for this warehouse, with more pairs of name and value in its query. Empty values are left out.
func (s Site) Path(path string, pairs ...string) string {
	query := url.Values{SiteParam: {s.Code}}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return path + "?" + query.Encode()
}

// keeping is Path with these parameters of the current address.
func (s Site) keeping(ctx context.Context, path string, params ...string) string {
	var pairs []string
	for _, param := range params {
		pairs = append(pairs, param, ui.Queried(ctx, param))
	}
	return s.Path(path, pairs...)
}

func (s Site) number(n int64) string { return messages.Number(n, s.Country) }

func (s Site) label() string { return label(s.Warehouse) }

func label(w catalog.Warehouse) string { return w.Code + " · " + w.Name }

func signed(n int64, country string) string {
	switch {
	case n > 0:
		return "+" + messages.Number(n, country)
	case n < 0:
		return "−" + messages.Number(-n, country)
	default:
		return "0"
	}
}

func idText(id int64) string { return strconv.FormatInt(id, 10) }

// ProductPath is the page of a product's stock, less the warehouse.
func ProductPath(productID int64) string { return "/stock/" + idText(productID) }

// EntryPath is the page of a stock entry.
func EntryPath(entryID int64) string { return "/movements/" + idText(entryID) }

// ReturnPath is the form for returning an order's goods.
func ReturnPath(orderID int64) string { return "/returns/" + idText(orderID) }

// KindName names a kind of movement or entry.
func KindName(ctx context.Context, kind stock.Kind) string {
	return messages.T(ctx, "warehouse.kind."+string(kind))
}

// Headers names columns, for a table or a file.
func Headers(ctx context.Context, names ...string) []string {
	headers := make([]string, len(names))
	for i, name := range names {
		headers[i] = column(ctx, name).Label
	}
	return headers
}

func column(ctx context.Context, name string) ui.Column {
	return ui.Column{Label: messages.T(ctx, "warehouse.column."+name)}
}

func numeric(ctx context.Context, name string) ui.Column {
	return ui.Column{Label: column(ctx, name).Label, Numeric: true}
}

func money(ctx context.Context, minor int64, currency string) string {
	return messages.MoneyFor(ctx, model.Money{Minor: minor, Currency: currency})
}
