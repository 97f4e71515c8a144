package accounts

import (
	"context"
	"strconv"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// MaxShopkeepers is how many a shop can be given by invitation, which any vendor may send.
const MaxShopkeepers = 10

// NewShopkeeper is someone invited to order for a shop.
type NewShopkeeper struct {
	ShopID      int64
	Name, Phone string
}

type servedShop struct {
	model.ShopAccess
	Code string
}

var addShopkeeper = gate.Declare("shopkeepers.add", model.InviteShopkeepers, gate.Each(applyShopkeeper), gate.UndoWith(undoUsers))

// Shopkeepers lists those of a shop that the actor serves, but for the disabled.
func (a *Accounts) Shopkeepers(ctx context.Context, actor model.Actor, shopID int64) ([]Profile, error) {
	if err := actor.Require(model.InviteShopkeepers); err != nil {
		return nil, err
	}
	if _, err := findServedShop(ctx, a.db, actor, shopID); err != nil {
		return nil, err
	}
	return shopkeepersOf(ctx, a.db, shopID)
}

// AddShopkeeper adds a shopkeeper with no password, once for each key, and returns their login. The login
// is made from the shop's code: an inviter who could choose it would learn which logins exist.
func (a *Accounts) AddShopkeeper(ctx context.Context, actor model.Actor, key string, shopkeeper NewShopkeeper) (string, error) {
	result, err := addShopkeeper.Do(ctx, a.db, actor, key, shopkeeper)
	if err != nil {
		return "", err
	}
	return result.Users[0].Login, nil
}

func applyShopkeeper(ctx context.Context, tx *db.Tx, write *gate.Write[NewShopkeeper, saved]) error {
	// An intruder's own shopkeeper could order with no hold.
	if err := requireTrusted(ctx, tx, write.Actor); err != nil {
		return err
	}
	// The count and the free login stay true only once it is this write's turn.
	if _, err := openRoster(ctx, tx, write.Actor); err != nil {
		return err
	}
	shop, err := findServedShop(ctx, tx, write.Actor, write.In.ShopID)
	if err != nil {
		return err
	}
	others, err := shopkeepersOf(ctx, tx, shop.ShopID)
	if err != nil {
		return err
	}
	if len(others) >= MaxShopkeepers {
		return model.Conflict("users.too_many_shopkeepers", "Max", MaxShopkeepers)
	}
	login, err := freeLogin(ctx, tx, shop.Code)
	if err != nil {
		return err
	}
	return add(ctx, tx, write, UserChange{
		Login: login, Name: write.In.Name, Role: model.RoleShopkeeper,
		Phone: catalog.Set(write.In.Phone), Country: catalog.Set(shop.Country), Shop: catalog.Set(shop.Code),
	})
}

func findServedShop(ctx context.Context, q db.Querier, actor model.Actor, id int64) (servedShop, error) {
	shop, found, err := db.First[servedShop](ctx, q, `
		SELECT s.id, coalesce(s.vendor_id, 0), w.country, s.code FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE s.id = $1`, id)
	if err == nil && (!found || !actor.Serves(shop.ShopAccess)) {
		err = model.NotFound("error.not_found")
	}
	return shop, err
}

func shopkeepersOf(ctx context.Context, q db.Querier, shopID int64) ([]Profile, error) {
	var where db.Where
	where.And("u.shop_id = ? AND u.role = 'shopkeeper' AND NOT u.disabled", shopID)
	return readProfiles(ctx, q, where, usersPerPage)
}

// freeLogin is the first of code.1, code.2 and so on that nobody has.
func freeLogin(ctx context.Context, q db.Querier, code string) (string, error) {
	const roomForNumber = 6
	stem := []rune(code)
	stem = stem[:min(len(stem), model.MaxCodeLength-roomForNumber)]
	for n := 1; ; n++ {
		login := string(stem) + "." + strconv.Itoa(n)
		if _, taken, err := db.Value[bool](ctx, q, `SELECT true FROM users WHERE key = $1`, model.CodeKey(login)); err != nil || !taken {
			return login, err
		}
	}
}
