package support

import (
	"context"

	"surtido/internal/table"
	"surtido/store/model"
	"surtido/store/support"
	"surtido/views/ui"
)

// InboxSheet is the inbox as a file.
func InboxSheet() ui.Sheet[support.Row] {
	return ui.Sheet[support.Row]{
		Name:    "inbox",
		Columns: []string{"order", "shop", "name", "warehouse", "stage", "cause", "reason", "department", "assignee", "due", "currency", "total"},
		Row: func(ctx context.Context, r support.Row) []any {
			var due any
			if !r.Due.IsZero() {
				due = ui.TimeCell(r.Due, r.TimeZone)
			}
			return []any{
				model.OrderNumber(r.OrderID), r.Shop, r.ShopName, r.Warehouse, stageName(ctx, r.Stage), causeName(ctx, r.Cause),
				reasonText(ctx, r.Reason), r.Department, r.Assignee, due, r.Total.Currency, table.Number(r.Total.Decimal()),
			}
		},
	}
}
