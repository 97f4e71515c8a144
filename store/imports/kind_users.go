package imports

import (
	"context"

	"surtido/internal/table"
	"surtido/store/accounts"
	"surtido/store/model"
)

var userKind = kind{
	name: "users", permission: model.ManageUsers,
	columns: []table.Column{
		{Name: "login", Required: true, Aliases: []string{"nombre de usuario", "username", "usuario", "user"}},
		{Name: "name", Required: true, Aliases: []string{"nombre completo", "full name", "nombre"}},
		{Name: "role", Required: true, Aliases: []string{"rol", "perfil"}},
		{Name: "country", Aliases: countryAliases},
		{Name: "department", Aliases: []string{"departamento", "área"}},
		{Name: "phone", Aliases: phoneAliases},
		{Name: "shop", Aliases: shopAliases},
	},
	apply: func(ctx context.Context, r *run) error {
		return rowChanges[accounts.UserChange]{
			read:  readUser,
			codes: func(c *accounts.UserChange) []*string { return []*string{&c.Login} },
			save:  r.accounts.SaveUsers,
		}.apply(ctx, r)
	},
	export: export{
		permission: model.ManageUsers, values: "login, u.name, role, country, department, u.phone, s.code",
		from: "users u LEFT JOIN shops s ON s.id = shop_id", key: []string{"u.id"}, country: "country",
	},
}

var roleWords = table.NewWords("vendor, shopkeeper, viewer, warehouse, support, manager, security, admin", func() map[string]model.Role {
	words := map[string]model.Role{
		"vendedor": model.RoleVendor, "vendedora": model.RoleVendor,
		"tendero": model.RoleShopkeeper, "tendera": model.RoleShopkeeper,
		"consulta": model.RoleViewer, "lector": model.RoleViewer, "lectora": model.RoleViewer,
		"bodega": model.RoleWarehouse, "almacén": model.RoleWarehouse,
		"soporte": model.RoleSupport,
		"gerente": model.RoleManager, "gerencia": model.RoleManager,
		"seguridad":     model.RoleSecurity,
		"administrador": model.RoleAdmin, "administradora": model.RoleAdmin, "administrator": model.RoleAdmin,
	}
	for _, role := range model.Roles {
		words[string(role)] = role
	}
	return words
}())

func readUser(row *table.Row) accounts.UserChange {
	return accounts.UserChange{
		Login:      row.Code("login"),
		Name:       row.Text("name"),
		Role:       table.Choice(row, "role", roleWords),
		Country:    optional(row, "country", func(column string) string { return table.Choice(row, column, countryWords) }),
		Department: optional(row, "department", row.Text),
		Phone:      optional(row, "phone", row.Code),
		Shop:       optional(row, "shop", row.Code),
	}
}
