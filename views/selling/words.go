package selling

import (
	"context"
	"strings"

	"surtido/views/messages"
)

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
