package users

import (
	"context"

	"surtido/store/accounts"
	"surtido/views/messages"
	"surtido/views/ui"
)

// ListSheet is List as a file.
func ListSheet() ui.Sheet[accounts.Profile] {
	return ui.Sheet[accounts.Profile]{
		Name: "users", Columns: []string{"user", "name", "role", "country", "department", "phone", "shop", "state"},
		Row: func(ctx context.Context, p accounts.Profile) []any {
			return []any{p.Login, p.Name, string(p.Role), p.Country, p.Department, p.Phone, p.ShopCode, messages.T(ctx, "users.state."+string(p.State))}
		},
	}
}
