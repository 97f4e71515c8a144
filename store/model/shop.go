package model

// ShopAccess is what decides who may see a shop.
type ShopAccess struct {
	ShopID   int64
	VendorID int64 // zero: none
	Country  string
}

// Serves reports whether the shop is the actor's to see and to order for.
// db.Where.ShopsOf is the same rule for lists.
func (a Actor) Serves(shop ShopAccess) bool {
	switch a.Role {
	case RoleVendor:
		return shop.VendorID == a.ID
	case RoleShopkeeper:
		return shop.ShopID == a.ShopID
	default:
		return a.WorksIn(shop.Country)
	}
}
