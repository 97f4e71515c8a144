package ui

import (
	"context"
	"slices"
	"strings"

	"surtido/store/model"
)

type destination struct {
	Path       string
	Key        string
	Icon       IconName
	Permission model.Permission
	// Only, if set, narrows who sees the link.
	Only func(model.Role) bool
	// TryIt marks the link that only a demo with that page shows.
	TryIt bool
	// Group is the key of the sidebar's heading that the link goes under.
	Group string
}

const (
	groupSales     = "nav.group.sales"
	groupWarehouse = "nav.group.warehouse"
	groupWatch     = "nav.group.watch"
	groupManage    = "nav.group.manage"
)

// navigation feeds the phone's tabs and the desk's sidebar, in this order.
var navigation = []destination{
	{Group: groupSales, Path: "/shops", Key: "nav.shops", Icon: IconStore, Permission: model.WriteOrders, Only: isVendor},
	{Group: groupSales, Path: "/shops", Key: "nav.order", Icon: IconShoppingBasket, Permission: model.WriteOrders, Only: isShopkeeper},
	{Group: groupSales, Path: "/orders", Key: "nav.orders", Icon: IconReceiptText, Permission: model.ReadOrders},
	{Group: groupSales, Path: "/reports", Key: "nav.own_sales", Icon: IconChartColumn, Permission: model.ReadReports, Only: isVendor},
	{Group: groupSales, Path: "/reports", Key: "nav.reports", Icon: IconChartColumn, Permission: model.ReadReports, Only: model.Role.IsStaff},
	{Group: groupSales, Path: "/visits", Key: "nav.visits", Icon: IconMapPin, Permission: model.ReadReports, Only: model.Role.IsStaff},
	{Group: groupSales, Path: "/shops", Key: "nav.new_order", Icon: IconShoppingBasket, Permission: model.WriteOrders, Only: model.Role.IsStaff},
	{Group: groupSales, Path: "/accounts", Key: "nav.accounts", Icon: IconWallet, Permission: model.ReadCredit, Only: func(role model.Role) bool { return !isShopkeeper(role) }},
	{Group: groupSales, Path: "/accounts", Key: "credit.balance", Icon: IconWallet, Permission: model.ReadCredit, Only: isShopkeeper},
	{Group: groupWarehouse, Path: "/dispatch", Key: "nav.dispatch", Icon: IconTruck, Permission: model.ReadWarehouse},
	{Group: groupWarehouse, Path: "/stock", Key: "nav.stock", Icon: IconBoxes, Permission: model.ReadWarehouse},
	{Group: groupWarehouse, Path: "/movements", Key: "nav.movements", Icon: IconScrollText, Permission: model.ReadWarehouse},
	{Group: groupWarehouse, Path: "/returns", Key: "nav.returns", Icon: IconUndo2, Permission: model.ReadWarehouse},
	{Group: groupWarehouse, Path: "/prizes", Key: "nav.prizes", Icon: IconGift, Permission: model.SettlePrizes},
	{Group: groupWatch, Path: "/inbox", Key: "nav.inbox", Icon: IconInbox, Permission: model.WorkInbox},
	{Group: groupWatch, Path: "/chain", Key: "nav.chain", Icon: IconActivity, Permission: model.ReadChain},
	{Group: groupWatch, Path: "/security", Key: "nav.security", Icon: IconShield, Permission: model.ManageSecurity},
	{Group: groupWatch, Path: TryItPath, Key: "nav.try_it", Icon: IconTriangleAlert, Permission: model.ManageUsers, TryIt: true},
	{Group: groupManage, Path: "/catalog", Key: "nav.catalog", Icon: IconTag, Permission: model.BrowseCatalog},
	{Group: groupManage, Path: "/campaigns", Key: "nav.campaigns", Icon: IconPercent, Permission: model.ManageCampaigns},
	{Group: groupManage, Path: "/files", Key: "nav.files", Icon: IconFileText, Permission: model.UseFiles},
	{Group: groupManage, Path: "/users", Key: "nav.users", Icon: IconUsers, Permission: model.ManageSecurity},
	{Group: groupManage, Path: "/company", Key: "nav.company", Icon: IconSettings, Permission: model.ManageSettings},
}

// accountLinks are the viewer's own pages, which sit beside the language switch and sign-out.
var accountLinks = []destination{
	{Path: devicesPath, Key: "nav.devices", Icon: IconMonitorSmartphone, Permission: model.OwnAccount, Only: isShopkeeper},
	{Path: "/account/password", Key: "nav.password", Icon: IconKeyRound, Permission: model.OwnAccount},
	{Path: "/account/second-factor", Key: "nav.second_factor", Icon: IconSmartphone, Permission: model.OwnAccount, Only: model.Role.NeedsSecondFactor},
}

// homes holds the first page of each role that doesn't start at the top of its navigation.
var homes = map[model.Role]string{
	model.RoleSecurity:  "/security",
	model.RoleWarehouse: "/dispatch",
	model.RoleSupport:   "/inbox",
	model.RoleManager:   "/reports",
}

func isVendor(role model.Role) bool     { return role == model.RoleVendor }
func isShopkeeper(role model.Role) bool { return role == model.RoleShopkeeper }

// Home returns the path of the page that actor sees after signing in.
func Home(actor model.Actor) string {
	if path, ok := homes[actor.Role]; ok {
		return path
	}
	if allowed := destinationsFor(actor, navigation); len(allowed) > 0 {
		return allowed[0].Path
	}
	return "/orders"
}

func destinationsFor(actor model.Actor, all []destination) []destination {
	var allowed []destination
	for _, each := range all {
		if actor.Can(each.Permission) && (each.Only == nil || each.Only(actor.Role)) {
			allowed = append(allowed, each)
		}
	}
	return allowed
}

// groupsFor splits the links that actor may follow by their heading.
func groupsFor(ctx context.Context, actor model.Actor) [][]destination {
	var groups [][]destination
	for _, each := range destinationsFor(actor, withoutAbsent(ctx, navigation)) {
		if len(groups) == 0 || groups[len(groups)-1][0].Group != each.Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], each)
	}
	return groups
}

// currentPath returns the path of the destination that the visited page is under: the longest, if several.
func currentPath(ctx context.Context, actor model.Actor) string {
	current := ""
	for _, each := range destinationsFor(actor, slices.Concat(navigation, accountLinks)) {
		if strings.HasPrefix(URLOf(ctx).Path+"/", each.Path+"/") && len(each.Path) > len(current) {
			current = each.Path
		}
	}
	return current
}
