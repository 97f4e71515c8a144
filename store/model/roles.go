package model

import "slices"

// Role is a user's job. It fixes their permissions.
type Role string

// The roles. RoleSystem is Surtido's own and can't be given to a user.
const (
	RoleVendor     Role = "vendor"
	RoleShopkeeper Role = "shopkeeper"
	RoleViewer     Role = "viewer"
	RoleWarehouse  Role = "warehouse"
	RoleSupport    Role = "support"
	RoleManager    Role = "manager"
	RoleSecurity   Role = "security"
	RoleAdmin      Role = "admin"
	RoleSystem     Role = "system"
)

// Roles lists the roles that a user can have.
var Roles = []Role{
	RoleVendor, RoleShopkeeper, RoleViewer, RoleWarehouse, RoleSupport, RoleManager, RoleSecurity, RoleAdmin,
}

// Permission is what a route or an operation demands of its actor.
type Permission string

// The permissions.
const (
	OwnAccount        Permission = "account.own"
	ReadCatalog       Permission = "catalog.read"
	BrowseCatalog     Permission = "catalog.browse"
	WriteCatalog      Permission = "catalog.write"
	ReadStock         Permission = "stock.read"
	WriteStock        Permission = "stock.write"
	ReadWarehouse     Permission = "warehouse.read"
	ShipOrders        Permission = "orders.ship"
	ReadOrders        Permission = "orders.read"
	WriteOrders       Permission = "orders.write"
	RecordVisits      Permission = "visits.record"
	GetNotices        Permission = "notices.get" // by push, about one's own shop
	ReadCredit        Permission = "credit.read"
	TakePayments      Permission = "payments.take"
	UseFiles          Permission = "files.use" // export whole lists, and upload what other permissions allow
	WorkInbox         Permission = "inbox.work"
	ReadChain         Permission = "chain.read"
	ReadReports       Permission = "reports.read"
	Reconcile         Permission = "books.reconcile"
	InviteShopkeepers Permission = "shopkeepers.invite"
	ManageCampaigns   Permission = "campaigns.manage"
	SettlePrizes      Permission = "prizes.settle" // hand them over, or return them to stock
	ManageSecurity    Permission = "security.manage"
	ManageUsers       Permission = "users.manage"
	ManageSettings    Permission = "settings.manage"
)

var permissionsByRole = map[Role][]Permission{
	RoleVendor:     {OwnAccount, ReadCatalog, ReadStock, ReadOrders, WriteOrders, ReadReports, InviteShopkeepers, ReadCredit, TakePayments, RecordVisits},
	RoleShopkeeper: {OwnAccount, ReadCatalog, ReadStock, ReadOrders, WriteOrders, ReadCredit, GetNotices},
	RoleViewer:     {OwnAccount, ReadCatalog, BrowseCatalog, ReadStock, ReadWarehouse, ReadOrders, UseFiles},
	RoleWarehouse:  {OwnAccount, ReadCatalog, BrowseCatalog, ReadStock, ReadWarehouse, ReadOrders, UseFiles, WriteStock, ShipOrders, SettlePrizes},
	RoleSupport:    {OwnAccount, ReadCatalog, BrowseCatalog, ReadStock, ReadWarehouse, ReadOrders, UseFiles, WorkInbox, ReadChain},
	RoleManager:    {OwnAccount, ReadCatalog, BrowseCatalog, ReadStock, ReadWarehouse, ReadOrders, UseFiles, WriteOrders, WriteCatalog, ReadReports, Reconcile, InviteShopkeepers, ManageCampaigns, SettlePrizes, ReadCredit, TakePayments},
	RoleSecurity:   {OwnAccount, ReadOrders, ManageSecurity},
}

// Can reports whether the role holds the permission.
func (r Role) Can(permission Permission) bool {
	return r == RoleAdmin || r == RoleSystem || slices.Contains(permissionsByRole[r], permission)
}

// IsStaff is false for those who order in the field.
func (r Role) IsStaff() bool { return r != RoleVendor && r != RoleShopkeeper }

// NeedsSecondFactor is true for those who must give a TOTP code after their password, in a browser.
func (r Role) NeedsSecondFactor() bool { return r == RoleAdmin || r == RoleSecurity }
