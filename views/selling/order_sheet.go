package selling

import (
	"context"

	"surtido/internal/table"
	"surtido/store/model"
	"surtido/views/ui"
)

// OrderSheet is OrderList as a file.
func OrderSheet() ui.Sheet[*model.Order] {
	return ui.Sheet[*model.Order]{
		Name: "orders", Columns: []string{"order", "shop", "name", "state", "warehouse", "time", "currency", "total"},
		Row: func(ctx context.Context, o *model.Order) []any {
			return []any{
				o.Number(), o.ShopCode, o.ShopName, statusName(ctx, o.Status()), o.WarehouseCode, ui.TimeCell(o.PlacedAt, o.TimeZone),
				o.Currency, table.Number(o.Money(o.Total()).Decimal()),
			}
		},
	}
}
