package support_test

import (
	"fmt"
	"testing"
	"time"

	"surtido/store/inbox"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/store/support"
)

func orderIDs(page support.Page) string {
	ids := []int64{}
	for _, row := range page.Rows {
		ids = append(ids, row.OrderID)
	}
	return fmt.Sprint(ids)
}

// backdate moves an item's arrival, by an event so that the projection stays true.
func (d *desk) backdate(orderID int64, by time.Duration) {
	d.Exec(`INSERT INTO inbox_events (item_id, kind, changes)
		SELECT id, 'note', jsonb_build_object('arrived_at', arrived_at - $2::interval) FROM inbox_items WHERE order_id = $1`, orderID, by)
}

func TestViewsFiltersAndPages(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	d.stall(2, "T3", model.StageStock)
	d.stall(4, "T1", model.StageInvoicing)
	d.do(d.ana, 1, support.Claim)
	d.do(d.admin, 2, support.Forward, "Finanzas")
	d.do(d.admin, 3, support.AskApproval)
	d.do(d.ana, 5, support.Cancel)
	d.do(d.ana, 6, support.Cancel)
	d.backdate(4, 14*24*time.Hour)

	for query, wanted := range map[support.Query]string{
		{}:                                   "[1 2 3 4]",
		{View: support.ViewMine}:             "[1]",
		{View: support.ViewUnclaimed}:        "[2 3 4]",
		{View: support.ViewApproval}:         "[3]",
		{View: support.ViewOverdue}:          "[4]",
		{View: support.ViewClosed}:           "[6 5]",
		{View: support.ViewClosed, After: 6}: "[5]",
		{Limit: 2, After: 1}:                 "[2 3]",
		{DepartmentID: 2}:                    "[2]",
		{Stage: model.StageStock}:            "[1 2]",
		{Cause: model.CauseRefused}:          "[]",
		{Country: "pe"}:                      "[3 4]",
		{Text: "p-000002"}:                   "[2]",
		{Text: " t3"}:                        "[1 2]",
		{Text: "\x00", Stage: "\xff"}:        "[]",
	} {
		want(t, fmt.Sprintf("%+v", query), orderIDs(d.list(d.ana, query)), wanted)
	}
	page := d.list(d.ana, support.Query{Limit: 3})
	want(t, "next", page.Next, 3)
	want(t, "counts", fmt.Sprint(page.Counts), "map[:4 approval:1 mine:1 overdue:1 unclaimed:3]")
	want(t, "overdue", [2]bool{d.item(3).Overdue, d.item(4).Overdue}, [2]bool{false, true})
	want(t, "forwarded, it is due later", d.do(d.ana, 4, support.Forward, "Finanzas").Overdue, false)
}

func TestItemsOfOneOutageAreGrouped(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	d.stall(2, "T1", model.StageInvoicing)
	d.stall(1, "T3", model.StageInvoicing)
	refusal := func(reason string) inbox.Escalation {
		id := d.Place(d.vendor, "T1", storetest.Units("A", 1)).ID
		return inbox.Escalation{OrderID: id, Stage: model.StageInvoicing, Cause: model.CauseRefused, Reason: reason, StalledSince: time.Now()}
	}
	first := refusal("Bad tax id")
	d.escalate(first, first, refusal("Closed period"))
	d.escalate(first, refusal("Bad tax id"))

	outages := d.list(d.ana, support.Query{}).Outages
	want(t, "outages", len(outages), 2)
	want(t, "stalls", orderIDs(d.list(d.ana, support.Query{OutageID: outages[0].ID})), "[1 2 3]")
	want(t, "refusals", orderIDs(d.list(d.ana, support.Query{OutageID: outages[1].ID})), "[4 6]")
	want(t, "alike", d.item(1).Alike, 2)
}

func TestACaseSaysWhomToPhone(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	d.Exec(`UPDATE users SET phone = '111' WHERE login = 'vendor'; UPDATE shops SET phone = '222'`)
	c := d.item(d.stall(1, "T1", model.StageStock)[0])
	want(t, "contacts", fmt.Sprint(c.Contacts), "[{vendor Vendor 111} {shop Bodega Rosita 222}]")
	want(t, "total", c.Total, c.Order.Money(295))
}
