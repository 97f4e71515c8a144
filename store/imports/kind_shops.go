package imports

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
)

var shopKind = kind{
	name: "shops", permission: model.WriteCatalog,
	columns: []table.Column{
		{Name: "code", Required: true, Aliases: []string{"código de tienda", "shop code", "código de cliente", "código", "cod", "clave"}},
		{Name: "name", Required: true, Aliases: []string{"nombre", "nombre de tienda", "shop name", "razón social", "tienda", "shop", "cliente"}},
		warehouseColumn,
		{Name: "vendor", Aliases: []string{"vendedor", "vendedora", "preventista", "asesor", "seller"}},
		{Name: "tax_id", Aliases: []string{"id fiscal", "identificación fiscal", "id tributario", "identificación tributaria", "nit", "rfc", "ruc", "rut"}},
		{Name: "phone", Aliases: phoneAliases},
		{Name: "address", Aliases: []string{"dirección", "domicilio"}},
		{Name: "credit_limit", Aliases: []string{"límite de crédito", "cupo de crédito", "línea de crédito", "cupo"}},
		{Name: "terms_days", Aliases: []string{"días de plazo", "plazo días", "plazo en días", "días de crédito", "plazo", "terms"}},
		{Name: "blocked", Aliases: []string{"bloqueada", "bloqueado"}},
		{Name: "visit_days", Aliases: []string{"días de visita", "día de visita"}},
		{Name: "visit_order", Aliases: []string{"orden de visita", "secuencia"}},
		{Name: "latitude", Aliases: []string{"latitud", "lat"}},
		{Name: "longitude", Aliases: []string{"longitud", "lon", "lng"}},
	},
	apply: func(ctx context.Context, r *run) error {
		readWarehouse, err := r.warehouseReader(ctx)
		if err != nil {
			return err
		}
		return rowChanges[catalog.ShopChange]{
			read:  func(row *table.Row) catalog.ShopChange { return readShop(row, readWarehouse) },
			codes: func(c *catalog.ShopChange) []*string { return []*string{&c.Code} },
			save:  r.catalog.SaveShops,
		}.apply(ctx, r)
	},
	export: export{
		permission: model.UseFiles,
		values: `s.code, s.name, w.code, v.login, tax_id, s.phone, address, credit_limit, terms_days, CASE WHEN blocked THEN 'yes' ELSE 'no' END,
			visit_days, nullif(visit_order, 0), latitude, longitude, w.country`,
		from: "shops s JOIN warehouses w ON w.id = warehouse_id LEFT JOIN users v ON v.id = vendor_id", key: []string{"s.id"}, country: "w.country",
		finish: func(_ *Imports, v []any) []any {
			const creditLimit, visitDays, country = 7, 10, 14
			v[creditLimit], v[visitDays] = amountIn(v[creditLimit], v[country]), dayNames(v[visitDays])
			return v[:country]
		},
	},
}

func readShop(row *table.Row, readWarehouse func(*table.Row) (string, table.Locale)) catalog.ShopChange {
	code := row.Code("code")
	warehouse, locale := readWarehouse(row)
	whole := func(column string) int64 { return row.Int(column, locale) }
	return catalog.ShopChange{
		Code:        code,
		Name:        optional(row, "name", row.Text),
		Warehouse:   catalog.Set(warehouse),
		Vendor:      optional(row, "vendor", row.Code),
		TaxID:       optional(row, "tax_id", row.Code),
		Phone:       optional(row, "phone", row.Code),
		Address:     optional(row, "address", row.Text),
		CreditLimit: nullable(row, "credit_limit", func(column string) int64 { return row.Money(column, locale) }),
		TermsDays:   optional(row, "terms_days", whole),
		Blocked:     optional(row, "blocked", row.Bool),
		VisitDays:   optional(row, "visit_days", func(column string) catalog.Weekdays { return readDays(row, column) }),
		VisitOrder:  optional(row, "visit_order", whole),
		Latitude:    nullable(row, "latitude", row.Degrees),
		Longitude:   nullable(row, "longitude", row.Degrees),
	}
}

// dayWords has no M: it is martes, miércoles or Monday. Numbers are ISO's, from Monday.
var dayWords = table.NewWords("", func() map[string]time.Weekday {
	words := map[string]time.Weekday{}
	for day, spellings := range [][]string{
		{"domingo", "dom", "do", "d", "sunday", "sun", "su", "7"},
		{"lunes", "lun", "lu", "l", "monday", "mon", "mo", "1"},
		{"martes", "mar", "ma", "tuesday", "tues", "tue", "tu", "2"},
		{"miércoles", "mié", "mi", "x", "wednesday", "wed", "we", "3"},
		{"jueves", "jue", "ju", "j", "thursday", "thurs", "thu", "th", "4"},
		{"viernes", "vie", "vi", "v", "friday", "fri", "fr", "5"},
		{"sábado", "sáb", "sá", "saturday", "sat", "6"},
	} {
		for _, spelling := range spellings {
			words[spelling] = time.Weekday(day)
		}
	}
	return words
}())

var (
	dayList  = regexp.MustCompile(`(?i)\s+(?:y|and)\s+|\s*[,;/|.+]\s*`)
	dayRange = regexp.MustCompile(`(?i)\s+(?:a|to)\s+|\s*[-–]\s*`)
)

// readDays reads "lun, jue", "Mon Thu", "1;4" or "lunes a viernes". Two days with a hyphen could be a list or a range.
func readDays(row *table.Row, column string) catalog.Weekdays {
	var days catalog.Weekdays
	for _, part := range dayList.Split(row.Code(column), -1) {
		listed, ok := lookUpDays(strings.Fields(dayRange.ReplaceAllString(part, " ")))
		joints := dayRange.FindAllString(part, -1)
		isRange := slices.ContainsFunc(joints, func(joint string) bool { return strings.Trim(joint, " -–") != "" })
		switch {
		case !ok, isRange && len(listed) != 2:
			row.Fail(column, "import.bad_days", nil)
		case isRange:
			for day := listed[0]; day != listed[1]; day = (day + 1) % 7 {
				days = days.With(day)
			}
		case len(joints) == 1 && len(listed) == 2 && listed[1] != (listed[0]+1)%7:
			row.Fail(column, "import.days_or_range", nil)
		}
		for _, day := range listed {
			days = days.With(day)
		}
	}
	return days
}

func lookUpDays(words []string) (days []time.Weekday, ok bool) {
	for _, word := range words {
		day, known := dayWords.LookUp(word)
		if !known {
			return nil, false
		}
		days = append(days, day)
	}
	return days, true
}
