package imports

import (
	"context"
	"fmt"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/stock"
)

var stockKind = kind{
	name: "stock", permission: model.WriteStock,
	columns: []table.Column{
		warehouseColumn,
		skuColumn,
		{Name: "quantity", Required: true, Aliases: []string{
			"cantidad", "existencias", "existencia", "on hand", "conteo", "count", "stock", "inventario", "qty", "cant", "unidades", "units",
		}},
	},
	apply: func(ctx context.Context, r *run) error {
		readWarehouse, err := r.warehouseReader(ctx)
		if err != nil {
			return err
		}
		return rowChanges[stock.Count]{
			read: func(row *table.Row) stock.Count {
				warehouse, locale := readWarehouse(row)
				return stock.Count{Place: stock.Place{Warehouse: warehouse, SKU: row.Code("sku")}, Quantity: row.Int("quantity", locale)}
			},
			codes: func(c *stock.Count) []*string { return []*string{&c.Warehouse, &c.SKU} },
			save:  r.count,
		}.apply(ctx, r)
	},
	export: export{
		permission: model.UseFiles, values: "w.code, p.sku, on_hand",
		from: "stock JOIN warehouses w ON w.id = warehouse_id JOIN products p ON p.id = product_id",
		key:  []string{"warehouse_id", "product_id"}, country: "w.country",
	},
}

func (r *run) count(ctx context.Context, batch catalog.Batch, counts []stock.Count) ([]catalog.Outcome, error) {
	note := fmt.Sprintf("#%d %s", r.job.ID, r.job.Name)
	outcomes, err := r.stock.Count(ctx, batch.Actor, stock.Counts{Counts: counts, Note: note, Key: batch.Key}, batch.DryRun)
	return db.Column(outcomes, func(o stock.Outcome) catalog.Outcome { return catalog.Outcome{Changed: o.Changed, Err: o.Refusal} }), err
}
