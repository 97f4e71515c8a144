package orders

import (
	"surtido/store/model"
)

// Wanted is a quantity of a product that someone asks for.
type Wanted struct {
	SKU          string
	Cases, Units int64
	// Shown is the terms that the buyer saw. If they no longer hold, the order is refused.
	Shown *model.Quote `json:",omitempty"`
	// AnyDiscount: the buyer saw the price before discounts, so one can only lower what they agreed to.
	AnyDiscount bool `json:",omitempty"`
}

func (w Wanted) checkQuantity() *model.Error {
	if w.Cases < 0 || w.Units < 0 || w.Cases > model.MaxLineUnits || w.Units > model.MaxLineUnits {
		return lineError(model.Invalid("order.bad_quantity", "Max", model.MaxLineUnits), w.SKU)
	}
	return nil
}

// lineError names the line that a detail is about, so that a screen or a file can point at it.
func lineError(detail *model.Error, sku string) *model.Error {
	if detail.Args == nil {
		detail.Args = map[string]any{}
	}
	detail.Args["SKU"] = model.Clip(sku, model.MaxCodeLength)
	return detail
}

// refuseLines is the refusal of an order for its lines, or nil if there are no details.
func refuseLines(refusal *model.Error, details []*model.Error) error {
	if len(details) == 0 {
		return nil
	}
	return refusal.With(details...)
}

// tidy checks what can be checked without the database, and adds up the lines of each product.
// Requests that mean the same come out the same, so a repeat is recognised however it was typed.
func tidy(lines []Wanted) ([]Wanted, error) {
	switch {
	case len(lines) == 0:
		return nil, model.Invalid("order.no_lines")
	case len(lines) > model.MaxLines:
		return nil, model.Invalid("order.too_many_lines", "Max", model.MaxLines)
	}
	var merged []Wanted
	var details []*model.Error
	positions := make(map[string]int, len(lines))
	for _, line := range lines {
		key := model.CodeKey(line.SKU)
		if detail := line.checkQuantity(); detail != nil {
			details = append(details, detail)
		} else if line.Cases+line.Units == 0 {
			details = append(details, lineError(model.Invalid("order.zero_quantity"), line.SKU))
		} else if i, seen := positions[key]; seen {
			merged[i].Cases, merged[i].Units = merged[i].Cases+line.Cases, merged[i].Units+line.Units
		} else {
			positions[key], line.SKU = len(merged), key
			merged = append(merged, line)
		}
	}
	return merged, refuseLines(model.Invalid("order.bad_lines"), details)
}

// quote turns tidy lines into an order's lines, on the terms that offer gives now.
func quote(wanted []Wanted, currency string, offer func(key string) (model.Line, bool)) ([]model.Line, error) {
	lines := make([]model.Line, len(wanted))
	var invalid, changed []*model.Error
	for i, w := range wanted {
		line, offered := offer(w.SKU)
		line.Units = w.Cases*line.UnitsPerCase + w.Units
		switch {
		case !offered:
			invalid = append(invalid, lineError(model.Invalid("order.not_offered"), w.SKU))
		case line.Units > model.MaxLineUnits:
			invalid = append(invalid, lineError(model.Invalid("order.bad_quantity", "Max", model.MaxLineUnits), line.SKU))
		case w.Shown != nil && w.Shown.Price != line.Price:
			changed = append(changed, lineError(model.Conflict("order.line_price_changed", "Name", line.Name, "Quote", line.Quote,
				"Was", model.Money{Minor: w.Shown.Price, Currency: currency}, "Now", model.Money{Minor: line.Price, Currency: currency}), line.SKU))
		case w.Shown != nil && w.Shown.Discount != line.Discount && !w.AnyDiscount:
			changed = append(changed, lineError(model.Conflict("order.line_discount_changed", "Name", line.Name,
				"Was", w.Shown.Discount.String(), "Now", line.Discount.String()), line.SKU))
		case w.Shown != nil && (w.Shown.TaxRate != line.TaxRate || w.Shown.UnitsPerCase != line.UnitsPerCase):
			changed = append(changed, lineError(model.Conflict("order.line_terms_changed", "Name", line.Name, "Quote", line.Quote,
				"Rate", line.TaxRate.String(), "UnitsPerCase", line.UnitsPerCase), line.SKU))
		}
		lines[i] = line
	}
	if err := refuseLines(model.Invalid("order.bad_lines"), invalid); err != nil {
		return nil, err
	}
	return lines, refuseLines(model.Conflict("order.prices_changed"), changed)
}
