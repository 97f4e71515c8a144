// Package campaigns holds the screens of campaigns and their prizes.
package campaigns

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"surtido/internal/table"
	"surtido/store/campaigns"
	"surtido/store/imports"
	"surtido/store/model"
)

// clockLayout is that of a datetime-local field.
const clockLayout = "2006-01-02T15:04"

// Form is a campaign as it is being typed.
type Form struct {
	ID                          int64 // zero: a new campaign
	Version                     int
	Name, Country, Starts, Ends string

	groups []discountGroup
	prizes []prizeRow
	errors map[string]error // by the id of the field
}

// discountGroup is one percentage off some products, whose codes are one to a line.
type discountGroup struct{ rate, skus string }

type prizeRow struct{ id, minNet, sku, units, quantity string }

// FormOf writes a campaign as someone would type it.
func FormOf(c campaigns.Campaign) *Form {
	f := &Form{ID: c.ID, Version: c.Version, Name: c.Name, Country: c.Country, Starts: c.Starts.Format(clockLayout), Ends: c.Ends.Format(clockLayout)}
	for _, same := range byRate(c.Discounts) {
		var skus []string
		for _, d := range same {
			skus = append(skus, d.SKU)
		}
		f.groups = append(f.groups, discountGroup{same[0].Rate.String(), strings.Join(skus, "\n")})
	}
	for _, offer := range c.Offers {
		f.prizes = append(f.prizes, prizeRow{text(offer.ID), c.Money(offer.MinNet).Decimal(), offer.SKU, text(offer.Units), text(offer.Quantity)})
	}
	return f
}

func byRate(discounts []campaigns.Discount) (groups [][]campaigns.Discount) {
	for i, d := range discounts {
		if i == 0 || d.Rate != discounts[i-1].Rate {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], d)
	}
	return groups
}

func text(n int64) string { return strconv.FormatInt(n, 10) }

// ReadForm takes what was posted, less the rows left blank.
func ReadForm(values url.Values) *Form {
	at := func(name string, i int) string {
		if i >= len(values[name]) {
			return ""
		}
		return strings.TrimSpace(model.Storable(values[name][i]))
	}
	f := &Form{Name: values.Get("name"), Country: at("country", 0), Starts: at("starts", 0), Ends: at("ends", 0)}
	f.Version, _ = strconv.Atoi(at("version", 0)) // One that can't be read is stale.
	for i := range values["rate"] {
		if group := (discountGroup{at("rate", i), at("skus", i)}); group != (discountGroup{}) {
			f.groups = append(f.groups, group)
		}
	}
	for i := range values["sku"] {
		if row := (prizeRow{at("offer", i), at("min_net", i), at("sku", i), at("units", i), at("quantity", i)}); row != (prizeRow{id: row.id}) {
			f.prizes = append(f.prizes, row)
		}
	}
	return f
}

// AddDiscounted puts a product in the last discount.
func (f *Form) AddDiscounted(sku string) {
	if len(f.groups) == 0 {
		f.groups = []discountGroup{{}}
	}
	if last := &f.groups[len(f.groups)-1]; !slices.Contains(last.codes(), sku) {
		last.skus = strings.TrimSpace(last.skus + "\n" + sku)
	}
}

// AddPrize makes a product the prize of the first row that has none.
func (f *Form) AddPrize(sku string) {
	rows := f.prizeRows()
	i := slices.IndexFunc(rows, func(row prizeRow) bool { return row.sku == "" })
	rows[i].sku = sku
	f.prizes = rows[:max(i+1, len(f.prizes))]
}

// The form always ends each list with a blank row.
func (f *Form) prizeRows() []prizeRow { return append(slices.Clip(f.prizes), prizeRow{}) }

func (f *Form) discountGroups() []discountGroup {
	return append(slices.Clip(f.groups), discountGroup{})
}

func (g discountGroup) codes() (codes []string) {
	for line := range strings.Lines(g.skus) {
		if code := strings.TrimSpace(line); code != "" {
			codes = append(codes, code)
		}
	}
	return codes
}

func fieldID(name string, row int) string { return name + "-" + strconv.Itoa(row) }

// Campaign is what the form means. Each field that can't be read keeps its error, to be shown beside it.
func (f *Form) Campaign() (campaigns.Campaign, error) {
	f.errors = map[string]error{}
	c := campaigns.Campaign{Header: campaigns.Header{ID: f.ID, Version: f.Version, Name: f.Name, Country: f.Country}}
	c.Starts, c.Ends = f.clock("starts", f.Starts), f.clock("ends", f.Ends)
	if len(f.errors) == 0 && !c.Starts.Before(c.Ends) {
		f.errors[fieldID("ends", 0)] = model.Invalid(campaigns.BadWindowKey)
	}
	for i, group := range f.groups {
		rate := min(f.number("rate", i, group.rate, table.Typed.Percent), int64(model.MaxRate))
		if group.skus == "" {
			f.errors[fieldID("skus", i)] = model.Invalid("campaign.form.no_products")
		}
		for _, sku := range group.codes() {
			c.Discounts = append(c.Discounts, campaigns.Discount{Product: campaigns.Product{SKU: sku}, Rate: model.Rate(max(rate, 0))})
		}
	}
	money := func(typed table.Typed) (int64, error) { return typed.Money(imports.Locale(f.Country)) }
	for i, row := range f.prizes {
		id, _ := strconv.ParseInt(row.id, 10, 64) // A new offer has none.
		c.Offers = append(c.Offers, campaigns.Offer{
			ID: id, MinNet: f.number("min_net", i, row.minNet, money), Product: campaigns.Product{SKU: row.sku},
			Units: f.number("units", i, row.units, table.Typed.Int), Quantity: f.number("quantity", i, row.quantity, table.Typed.Int),
		})
	}
	if len(f.errors) > 0 {
		return c, cmp.Or[error](f.errors[fieldID("ends", 0)], model.Invalid("campaign.form.unreadable"))
	}
	return c, nil
}

func (f *Form) clock(name, typed string) time.Time {
	clock, err := time.Parse(clockLayout, typed)
	if err != nil {
		f.errors[fieldID(name, 0)] = model.Invalid("campaign.form.bad_time")
	}
	return clock
}

func (f *Form) number(name string, row int, typed string, read func(table.Typed) (int64, error)) int64 {
	n, err := read(table.Typed(typed))
	if err != nil {
		f.errors[fieldID(name, row)] = err
	}
	return n
}
