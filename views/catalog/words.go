package catalog

import (
	"context"
	"strings"
	"time"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

const nothing = "—"

// label names a field as files head its column.
func label(ctx context.Context, name string) string { return messages.T(ctx, "files.column."+name) }

func column(ctx context.Context, name string) ui.Column { return ui.Column{Label: label(ctx, name)} }

func numeric(ctx context.Context, key string) ui.Column {
	return ui.Column{Label: messages.T(ctx, key), Numeric: true}
}

func count(ctx context.Context, n int) string {
	return messages.Number(int64(n), model.ActorFrom(ctx).Country)
}

func countryName(ctx context.Context, code string) string {
	return messages.T(ctx, "users.country."+code)
}

func countryOptions(ctx context.Context) (options []ui.Option) {
	for _, code := range catalog.CountriesOf(model.ActorFrom(ctx)) {
		options = append(options, ui.Option{Value: code, Label: countryName(ctx, code)})
	}
	return options
}

func warehouseOptions(warehouses []catalog.Warehouse, none string) []ui.Option {
	options := []ui.Option{{Label: none}}
	for _, w := range warehouses {
		options = append(options, ui.Option{Value: w.Code, Label: w.Name + " (" + w.Code + ", " + w.Currency() + ")"})
	}
	return options
}

func vendorOptions(vendors []catalog.Vendor, none string) []ui.Option {
	options := []ui.Option{{Label: none}}
	for _, v := range vendors {
		options = append(options, ui.Option{Value: v.Login, Label: v.Name + " (" + v.Login + ")"})
	}
	return options
}

// Week lists the days as people here count them, from Monday.
var Week = []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday}

func dayName(ctx context.Context, day time.Weekday) string {
	return messages.T(ctx, "catalog.day."+strings.ToLower(day.String()))
}

func visitDays(days catalog.Weekdays, write func(time.Weekday) string) (written []string) {
	for _, day := range Week {
		if days.Has(day) {
			written = append(written, write(day))
		}
	}
	return written
}

// digits writes an amount as its country does, for a field whose label has the currency.
func digits(amount model.Money) string {
	_, written, _ := strings.Cut(messages.MoneyISO(amount), "\u00a0")
	return written
}

// sampleAmount shows how a country writes amounts.
func sampleAmount(country model.Country) string {
	if country.Decimals == 0 {
		return digits(model.Money{Minor: 1250, Currency: country.Currency})
	}
	return digits(model.Money{Minor: 125050, Currency: country.Currency})
}
