// Package users holds the screens for managing other people's accounts: users, their API tokens,
// their one-time codes, and a shop's shopkeepers.
package users

import (
	"context"
	"strconv"
	"time"

	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Path is the page of a user.
func Path(id int64) string { return "/users/" + strconv.FormatInt(id, 10) }

func roleOptions(ctx context.Context, first ...ui.Option) []ui.Option {
	for _, role := range model.Roles {
		first = append(first, ui.Option{Value: string(role), Label: ui.RoleName(ctx, role)})
	}
	return first
}

// countryOptions offers someone who is limited to a country only that one.
func countryOptions(ctx context.Context) (options []ui.Option) {
	actor := model.ActorFrom(ctx)
	if actor.Country == "" {
		options = append(options, ui.Option{Label: countryName(ctx, "")})
	}
	for _, country := range model.Countries {
		if actor.WorksIn(country.Code) {
			options = append(options, ui.Option{Value: country.Code, Label: countryName(ctx, country.Code)})
		}
	}
	return options
}

func countryName(ctx context.Context, code string) string {
	if code == "" {
		return messages.T(ctx, "users.any_country")
	}
	return messages.T(ctx, "users.country."+code)
}

// timeIn writes an instant in a country's main zone, or in UTC for no country.
func timeIn(ctx context.Context, t time.Time, countryCode string) string {
	country, _ := model.CountryByCode(countryCode)
	return messages.Timestamp(ctx, t, country.Zone)
}
