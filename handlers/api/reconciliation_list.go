package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/reports"
	"surtido/web"
)

var listReconciliations = huma.Operation{
	OperationID: "listReconciliations", Method: http.MethodGet, Path: "/reconciliations", Tags: reportTags, Errors: []int{http.StatusNotFound},
	Summary:     "List reconciliations",
	Description: "Gives the stored results, latest day first.",
}

var runReconciliation = huma.Operation{
	OperationID: "runReconciliation", Method: http.MethodPost, Path: "/reconciliations", Tags: reportTags,
	DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound},
	Summary:     "Reconcile a day now",
	Description: "Checks that the day's orders, invoices, deductions and dispatch orders agree, and stores a result for each warehouse.",
}

type reconciliationQuery struct {
	Warehouse string `query:"warehouse" doc:"A warehouse's code."`
	Day       string `query:"day" example:"2027-01-31"`
	Differing bool   `query:"differing" doc:"Only those that found differences."`
	After     string `query:"after" doc:"The previous page's next."`
}

type reconciliationRequest struct {
	Day       string `json:"day" example:"2027-01-31" doc:"A local day."`
	Warehouse string `json:"warehouse,omitempty" doc:"A warehouse's code. Without it, all."`
}

type stageCount struct {
	Done     int64 `json:"done"`
	InFlight int64 `json:"in_flight"`
}

type reconciliation struct {
	ID            string               `json:"id"`
	Warehouse     string               `json:"warehouse"`
	Day           string               `json:"day"`
	At            time.Time            `json:"at"`
	AskedBy       string               `json:"asked_by,omitempty" doc:"A person's name. Absent for the daily run."`
	Orders        int64                `json:"orders" doc:"Placed that day."`
	Cancelled     int64                `json:"cancelled" doc:"Of those. The rest of the figures leave them out."`
	Invoices      stageCount           `json:"invoices"`
	Deductions    stageCount           `json:"deductions"`
	Dispatches    stageCount           `json:"dispatch_orders"`
	Currency      string               `json:"currency"`
	OrderedTotal  string               `json:"ordered_total" doc:"With tax."`
	InvoicedTotal string               `json:"invoiced_total"`
	Differences   []reports.Difference `json:"differences" nullable:"false" doc:"Empty if everything agrees."`
}

type reconciliationPage struct {
	Items []reconciliation `json:"items" nullable:"false"`
	Next  string           `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

func answerReconciliations(found []reports.Reconciliation, next int64, err error) (*answer[reconciliationPage], error) {
	page := reconciliationPage{make([]reconciliation, len(found)), web.FormatPageKey(next)}
	for i, r := range found {
		n := r.Counts
		page.Items[i] = reconciliation{
			web.FormatPageKey(r.ID), r.Code, r.Day.Format(time.DateOnly), r.At.UTC(), r.AskedBy, n.Orders, n.Cancelled,
			stageCount{n.Invoiced, n.ToInvoice}, stageCount{n.Deducted, n.ToDeduct}, stageCount{n.Dispatched, n.ToDispatch},
			r.Money(0).Currency, r.Money(n.OrderedTotal).Decimal(), r.Money(n.InvoicedTotal).Decimal(), r.Differences,
		}
	}
	return &answer[reconciliationPage]{page}, err
}

func (c *calls) listReconciliations(ctx context.Context, actor model.Actor, in *reconciliationQuery) (*answer[reconciliationPage], error) {
	after, err := web.ParsePageKey(in.After)
	if err != nil {
		return nil, err
	}
	page, err := c.store.Reports.Reconciliations(ctx, actor, reports.ReconciliationQuery{Warehouse: in.Warehouse, Day: in.Day, Differing: in.Differing, After: after})
	return answerReconciliations(page.Items, page.Next, err)
}

func (c *calls) runReconciliation(ctx context.Context, actor model.Actor, in *struct{ Body reconciliationRequest }) (*answer[reconciliationPage], error) {
	results, err := c.store.Reports.Reconcile(ctx, actor, in.Body.Day, in.Body.Warehouse)
	return answerReconciliations(results, 0, err)
}
