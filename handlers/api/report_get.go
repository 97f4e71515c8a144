package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/reports"
)

var reportTags = []string{"Reports"}

var getSales = huma.Operation{
	OperationID: "getSales", Method: http.MethodGet, Path: "/reports/sales", Tags: reportTags, Errors: []int{http.StatusNotFound},
	Summary: "Read the sales of a period",
	Description: "Gives each country by itself, in its currency and its warehouses' local days. Amounts are after discounts and before tax. " +
		"A cancellation or a return counts on the day that it happens. A vendor gets only their own figures.",
}

var getDebt = huma.Operation{
	OperationID: "getDebt", Method: http.MethodGet, Path: "/reports/debt", Tags: reportTags, Errors: []int{http.StatusNotFound},
	Summary:     "Read debt by age",
	Description: "Gives what the shops of each warehouse owe now, with tax. A vendor gets only their own shops.",
}

// ReportFilter narrows a report.
type ReportFilter struct {
	Country   string `query:"country" doc:"An ISO code."`
	Warehouse string `query:"warehouse" doc:"A warehouse's code."`
	Vendor    string `query:"vendor" doc:"A vendor's login."`
}

func (f ReportFilter) query() reports.Query {
	return reports.Query{Country: f.Country, Warehouse: f.Warehouse, Vendor: f.Vendor}
}

type salesQuery struct {
	ReportFilter
	Period reports.Period `query:"period" enum:"today,yesterday,week,month,last_month,year" default:"today"`
	From   string         `query:"from" example:"2027-01-01" doc:"The first day. With to, it overrides period."`
	To     string         `query:"to" example:"2027-01-31" doc:"The last day."`
	By     reports.List   `query:"by" enum:"warehouses,vendors,products,shortages" doc:"Adds these rows to each country, highest amount first."`
	Skip   int            `query:"skip" minimum:"0" doc:"Rows to leave out."`
	Limit  int            `query:"limit" minimum:"1" maximum:"50000" default:"100"`
}

type salesFigures struct {
	Orders        int64  `json:"orders"`
	Cancellations int64  `json:"cancellations"`
	Ordered       string `json:"ordered"`
	Cancelled     string `json:"cancelled"`
	Returned      string `json:"returned"`
}

type salesRow struct {
	Code    string        `json:"code" doc:"Empty for the shops that have no vendor."`
	Name    string        `json:"name"`
	Net     string        `json:"net" doc:"Of a shortage, what was lost."`
	Units   *int64        `json:"units,omitempty" doc:"Of a product or a shortage."`
	Figures *salesFigures `json:"figures,omitempty" doc:"Of a warehouse or a vendor."`
}

type salesPoint struct {
	Start  string `json:"start" example:"2027-01-31T00:00" doc:"Local time."`
	Orders int64  `json:"orders"`
	Net    string `json:"net"`
}

type countrySales struct {
	Country   string       `json:"country"`
	Currency  string       `json:"currency"`
	From      string       `json:"from"`
	To        string       `json:"to"`
	Net       string       `json:"net" doc:"Ordered, less cancelled and returned."`
	Figures   salesFigures `json:"figures"`
	Lost      string       `json:"lost" doc:"To shortages."`
	LostUnits int64        `json:"lost_units"`
	Ready     int64        `json:"ready" doc:"Orders that became ready for logistics."`
	MedianMS  float64      `json:"median_ms" doc:"From confirmation to ready, within 2%."`
	P95MS     float64      `json:"p95_ms"`
	Step      reports.Step `json:"step" enum:"hour,day,month"`
	Series    []salesPoint `json:"series" nullable:"false"`
	Rows      []salesRow   `json:"rows" nullable:"false"`
	RowCount  int          `json:"row_count" doc:"Of the whole list."`
}

type salesReport struct {
	Items []countrySales `json:"items" nullable:"false"`
}

func (c *calls) getSales(ctx context.Context, actor model.Actor, in *salesQuery) (*answer[salesReport], error) {
	query := in.query()
	query.Period, query.From, query.To, query.Skip, query.Limit = in.Period, in.From, in.To, in.Skip, in.Limit
	if in.By != "" {
		query.Lists = []reports.List{in.By}
	}
	report, err := c.store.Reports.Sales(ctx, actor, query)
	items := make([]countrySales, len(report.Countries))
	for i, country := range report.Countries {
		items[i] = wireSales(country, in.By)
	}
	return &answer[salesReport]{salesReport{items}}, err
}

func wireSales(c reports.Country, by reports.List) countrySales {
	amount := func(minor int64) string { return c.Money(minor).Decimal() }
	figures := func(f reports.Figures) salesFigures {
		return salesFigures{f.Orders, f.Cancellations, amount(f.Ordered), amount(f.Cancelled), amount(f.Returned)}
	}
	wire := countrySales{
		Country: c.Code, Currency: c.Currency, From: c.From.Format(time.DateOnly), To: c.To.Format(time.DateOnly),
		Net: amount(c.Net), Figures: figures(c.Figures), Lost: amount(c.Lost), LostUnits: c.LostUnits,
		Ready: c.Speed.Ready, MedianMS: reports.Milliseconds(c.Speed.Median), P95MS: reports.Milliseconds(c.Speed.P95),
		Step: c.Step, Rows: []salesRow{}, RowCount: c.Lists[by].Of,
	}
	for _, point := range c.Series {
		wire.Series = append(wire.Series, salesPoint{point.Start.Format("2006-01-02T15:04"), point.Orders, amount(point.Net)})
	}
	for _, row := range c.Lists[by].Rows {
		each := salesRow{Code: row.Code, Name: row.Name, Net: amount(row.Net)}
		if by.OfProducts() {
			each.Units = &row.Units
		} else {
			each.Figures = new(figures(row.Figures))
		}
		wire.Rows = append(wire.Rows, each)
	}
	return wire
}

type warehouseDebt struct {
	Country   string            `json:"country"`
	Warehouse string            `json:"warehouse"`
	Currency  string            `json:"currency"`
	Total     string            `json:"total"`
	Ages      map[string]string `json:"ages" doc:"By days past due: not_due, 1_30, 31_60, 61_90 and over_90."`
}

type debtReport struct {
	Items []warehouseDebt `json:"items" nullable:"false"`
}

func (c *calls) getDebt(ctx context.Context, actor model.Actor, in *ReportFilter) (*answer[debtReport], error) {
	countries, err := c.store.Reports.Debt(ctx, actor, in.query())
	items := []warehouseDebt{}
	for _, country := range countries {
		for _, w := range country.Warehouses {
			item := warehouseDebt{country.Code, w.Code, country.Currency, w.Money(w.Ageing.Total()).Decimal(), map[string]string{}}
			for i, age := range credit.Ages {
				item.Ages[age] = w.Money(w.Ageing[i]).Decimal()
			}
			items = append(items, item)
		}
	}
	return &answer[debtReport]{debtReport{items}}, err
}
