package imports

import (
	"context"
	"slices"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
)

var warehouseKind = kind{
	name: "warehouses", permission: model.WriteCatalog,
	columns: []table.Column{
		{Name: "code", Required: true, Aliases: append([]string{"código", "cod", "warehouse"}, warehouseColumn.Aliases...)},
		{Name: "name", Required: true, Aliases: []string{"nombre", "nombre de bodega", "warehouse name"}},
		{Name: "country", Required: true, Aliases: countryAliases},
		{Name: "time_zone", Aliases: []string{"zona horaria", "huso horario"}},
	},
	apply: func(ctx context.Context, r *run) error {
		return rowChanges[catalog.WarehouseChange]{
			read: func(row *table.Row) catalog.WarehouseChange {
				return catalog.WarehouseChange{
					Code:     row.Code("code"),
					Name:     optional(row, "name", row.Text),
					Country:  catalog.Set(table.Choice(row, "country", countryWords)),
					TimeZone: optional(row, "time_zone", row.Text),
				}
			},
			codes: func(c *catalog.WarehouseChange) []*string { return []*string{&c.Code} },
			save:  r.catalog.SaveWarehouses,
		}.apply(ctx, r)
	},
	export: export{permission: model.UseFiles, values: "code, name, country, time_zone", from: "warehouses", key: []string{"id"}, country: "country"},
}

var productKind = kind{
	name: "products", permission: model.WriteCatalog,
	columns: []table.Column{
		{Name: "sku", Required: true, Aliases: slices.Concat(skuAliases, []string{"referencia"})},
		{Name: "name", Required: true, Aliases: []string{"nombre", "nombre de producto", "product name", "descripción", "description", "producto", "product"}},
		{Name: "barcode", Aliases: []string{"código de barras", "código de barra", "cod barras", "ean", "ean13", "gtin", "upc"}},
		{Name: "units_per_case", Aliases: []string{"unidades por caja", "unidades x caja", "unidades caja", "piezas por caja", "und x caja", "case size"}},
		{Name: "category", Aliases: []string{"categoría", "familia", "línea"}},
	},
	apply: func(ctx context.Context, r *run) error {
		return rowChanges[catalog.ProductChange]{
			read:  readProduct,
			codes: func(c *catalog.ProductChange) []*string { return []*string{&c.SKU} },
			save:  r.catalog.SaveProducts,
		}.apply(ctx, r)
	},
	export: export{permission: model.UseFiles, values: "sku, name, barcode, units_per_case, category", from: "products", key: []string{"id"}},
}

func readProduct(row *table.Row) catalog.ProductChange {
	return catalog.ProductChange{
		SKU:     row.Code("sku"),
		Name:    optional(row, "name", row.Text),
		Barcode: optional(row, "barcode", row.Code),
		UnitsPerCase: optional(row, "units_per_case", func(column string) int64 {
			if row.Empty(column) {
				return 1
			}
			return row.Int(column, table.Locale{})
		}),
		Category: optional(row, "category", row.Text),
	}
}

var priceKind = kind{
	name: "prices", permission: model.WriteCatalog,
	columns: []table.Column{
		skuColumn,
		{Name: "country", Required: true, Aliases: countryAliases},
		{Name: "price", Required: true, Aliases: []string{"precio sin iva", "precio neto", "net price", "precio unitario", "unit price", "precio", "valor unitario"}},
		{Name: "tax_rate", Aliases: []string{"tasa de impuesto", "tasa de iva", "tarifa de iva", "porcentaje de iva", "tasa", "iva", "igv", "impuesto", "vat", "tax"}},
	},
	apply: func(ctx context.Context, r *run) error {
		return rowChanges[catalog.PriceChange]{
			read: func(row *table.Row) catalog.PriceChange {
				change := catalog.PriceChange{SKU: row.Code("sku"), Country: table.Choice(row, "country", countryWords)}
				change.Price, change.TaxRate = row.Money("price", locales[change.Country]), nullable(row, "tax_rate", row.Percent)
				return change
			},
			codes: func(c *catalog.PriceChange) []*string { return []*string{&c.SKU, &c.Country} },
			save:  r.catalog.SavePrices,
		}.apply(ctx, r)
	},
	export: export{
		permission: model.UseFiles, values: "sku, country, price, tax_rate", from: "prices JOIN products ON id = product_id",
		key: []string{"product_id", "country"}, country: "country",
		finish: func(_ *Imports, v []any) []any { return []any{v[0], v[1], amountIn(v[2], v[1]), percentage(v[3])} },
	},
}
