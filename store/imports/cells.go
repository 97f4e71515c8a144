package imports

import (
	"context"
	"slices"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// optional reads a column if the file has it. Otherwise the stored value stays.
func optional[T any](row *table.Row, column string, read func(string) T) catalog.Optional[T] {
	if !row.Has(column) {
		return catalog.Optional[T]{}
	}
	return catalog.Set(read(column))
}

// nullable is optional for a column in which empty is not the same as zero.
func nullable[T any](row *table.Row, column string, read func(string) T) catalog.Optional[*T] {
	return optional(row, column, func(string) *T {
		if row.Empty(column) {
			return nil
		}
		return new(read(column))
	})
}

var countryWords = table.NewWords("CO, MX, PE, EC, CL", map[string]string{
	"CO": "CO", "COL": "CO", "Colombia": "CO",
	"MX": "MX", "MEX": "MX", "México": "MX",
	"PE": "PE", "PER": "PE", "Perú": "PE",
	"EC": "EC", "ECU": "EC", "Ecuador": "EC",
	"CL": "CL", "CHL": "CL", "Chile": "CL",
})

var locales = map[string]table.Locale{
	"CO": newLocale("CO", ',', "COL$", "$"),
	"MX": newLocale("MX", '.', "MX$", "$"),
	"PE": newLocale("PE", '.', "S/.", "S/"),
	"EC": newLocale("EC", ',', "US$", "$"),
	"CL": newLocale("CL", ',', "CL$", "$"),
}

func newLocale(code string, decimalMark byte, signs ...string) table.Locale {
	country, _ := model.CountryByCode(code)
	return table.Locale{DecimalMark: decimalMark, Decimals: country.Decimals, Currency: append([]string{country.Currency}, signs...)}
}

// places gives the locale of each warehouse or shop, by key.
type places map[string]table.Locale

func (r *run) places(ctx context.Context, sql string, args ...any) (places, error) {
	rows, err := db.All[struct{ Key, Country string }](ctx, r.db, sql, args...)
	found := places{}
	for _, row := range rows {
		found[row.Key] = locales[row.Country]
	}
	return found, err
}

// warehouseReader reads a row's warehouse, and how its country writes numbers.
func (r *run) warehouseReader(ctx context.Context) (func(*table.Row) (string, table.Locale), error) {
	warehouses, err := r.places(ctx, `SELECT key, country FROM warehouses`)
	return func(row *table.Row) (string, table.Locale) {
		code := row.Code("warehouse")
		locale, known := warehouses[model.CodeKey(code)]
		if !known {
			row.Fail("warehouse", "catalog.unknown_warehouse", map[string]any{"Code": model.Clip(code, model.MaxCodeLength)})
		}
		return code, locale
	}, err
}

// Headers that several kinds share.
var (
	skuAliases = []string{"código de producto", "product code", "item code", "código de artículo", "código", "code", "cod", "clave"}
	// Where no column is for names, one headed "product" holds codes.
	skuColumn       = table.Column{Name: "sku", Required: true, Aliases: slices.Concat(skuAliases, []string{"producto", "product", "artículo", "item"})}
	warehouseColumn = table.Column{Name: "warehouse", Required: true, Aliases: []string{
		"código de bodega", "warehouse code", "código de almacén", "bodega", "almacén", "depósito", "cedis",
	}}
	countryAliases = []string{"país"}
	phoneAliases   = []string{"teléfono", "telephone", "celular", "móvil", "mobile", "tel"}
	shopAliases    = []string{"código de tienda", "shop code", "código de cliente", "tienda", "store", "cliente", "customer"}
)
