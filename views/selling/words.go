package selling

import (
	"context"
	"slices"
	"strings"

	"surtido/views/messages"
)

// dotted joins the parts that aren't empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// quantityText writes "2 cases + 3 units", leaving out whichever is zero.
func quantityText(ctx context.Context, cases, units int64, country string) string {
	var parts []string
	if cases > 0 {
		parts = append(parts, messages.T(ctx, "selling.count.cases", "Number", messages.Number(cases, country), "Count", cases))
	}
	if units > 0 {
		parts = append(parts, messages.T(ctx, "selling.count.units", "Number", messages.Number(units, country), "Count", units))
	}
	return strings.Join(parts, " + ")
}
