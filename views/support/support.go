// Package support holds the screens of those who see stalled orders through: the inbox, its settings and the chain console.
package support

import (
	"context"
	"strconv"
	"strings"
	"time"

	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

// The pages that have no id in their path.
const (
	InboxPath    = "/inbox"
	SettingsPath = "/inbox/settings"
	ConsolePath  = "/chain"
)

// ItemPath is the page of an order's latest item.
func ItemPath(orderID int64) string { return InboxPath + "/orders/" + id(orderID) }

// BatchPath is the page of a batch.
func BatchPath(batchID int64) string { return InboxPath + "/batches/" + id(batchID) }

func id(n int64) string { return strconv.FormatInt(n, 10) }

// at moves the address to another path and keeps its query: a socket's links must lead to its page.
func at(ctx context.Context, path string) context.Context {
	address := *ui.URLOf(ctx)
	address.Path, address.RawPath = path, ""
	return ui.WithURL(ctx, &address)
}

func withFilters(ctx context.Context, path string) string { return ui.WithQuery(at(ctx, path)) }

func stageName(ctx context.Context, stage model.Stage) string {
	return messages.T(ctx, "selling.stage."+string(stage))
}

func causeName(ctx context.Context, cause model.Cause) string {
	return messages.T(ctx, "support.cause."+string(cause))
}

func countryName(ctx context.Context, code string) string {
	return messages.T(ctx, "users.country."+code)
}

// reasonText translates Surtido's own reasons, and leaves a partner's as they came.
func reasonText(ctx context.Context, reason string) string {
	if strings.HasPrefix(reason, "refusal.") {
		return messages.Text(ctx, reason, nil)
	}
	return reason
}

// span writes a long wait without the precision that would make it flicker.
func span(d time.Duration) string {
	if d >= time.Minute {
		return messages.Duration(d.Truncate(time.Minute))
	}
	return messages.Duration(max(d.Truncate(time.Second), time.Second))
}

func countries(ctx context.Context) (options []ui.Option) {
	for _, country := range model.Countries {
		if model.ActorFrom(ctx).WorksIn(country.Code) {
			options = append(options, ui.Option{Value: country.Code, Label: countryName(ctx, country.Code)})
		}
	}
	return options
}
