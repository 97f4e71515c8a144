package handlers

import (
	"net/http"

	"surtido/handlers/api"
	"surtido/static"
	"surtido/store/model"
	"surtido/web"
)

// routes is every address that Surtido answers, with what it demands of the caller.
func (s *screens) routes() []web.Route {
	return append(append(api.Routes(s.store), s.securityRoutes()...),
		web.PublicPlain("GET /healthz", http.HandlerFunc(web.Alive)),
		web.PublicPlain("GET /readyz", http.HandlerFunc(s.gateway.Ready)),
		web.API("GET /metrics", model.ManageSettings, s.gateway.Metrics()),
		web.PublicPlain("GET "+static.Prefix, static.Handler()),

		web.Handle("GET /{$}", model.OwnAccount, s.goHome),
		web.Handle("POST /language", web.Public, s.chooseLanguage),
		web.Handle("GET /login", web.Public, s.showSignIn),
		web.Handle("POST /login", web.Public, s.signIn),
		web.Handle("POST /login/demo", web.Public, s.signInToDemo),
		web.Handle("POST /login/challenge", web.Public, s.giveChallenge),
		web.Handle("POST /login/renewal", web.Public, s.renewSession),
		web.Handle("POST /login/second-factor", web.Public, s.giveSecondFactor),
		web.Handle("GET /enrol", web.Public, s.showEnrolment),
		web.Handle("POST /enrol", web.Public, s.checkCode),
		web.Handle("POST /enrol/password", web.Public, s.redeemCode),
		web.Handle("GET /logout", model.OwnAccount, s.showSignOut),
		web.Handle("POST /logout", web.Public, s.signOut),

		web.Handle("GET /account/password", model.OwnAccount, s.showPassword),
		web.Handle("POST /account/password", model.OwnAccount, s.changePassword),
		web.Handle("GET /account/second-factor", model.OwnAccount, s.showSecondFactor),
		web.Handle("POST /account/second-factor", model.OwnAccount, s.replaceSecondFactor),
		web.Handle("GET /account/devices", model.OwnAccount, s.listOwnDevices),
		web.Handle("POST /account/devices/{device}", model.OwnAccount, s.reviewDevice),

		web.Handle("GET /shops", model.WriteOrders, s.listShops),
		web.Handle("GET /shops/{shop}", model.WriteOrders, s.searchProducts),
		web.Handle("GET /shops/{shop}/cart", model.WriteOrders, s.showCart),
		web.Handle("POST /shops/{shop}/cart/lines", model.WriteOrders, s.setCartLine),
		web.Handle("POST /shops/{shop}/cart/clear", model.WriteOrders, s.clearCart),
		web.Handle("POST /shops/{shop}/cart/confirm", model.WriteOrders, s.confirmCart),
		web.Handle("GET /orders", model.ReadOrders, s.listOrders),
		exportRoute("/orders", model.ReadOrders, s.exportOrders),
		web.Handle("GET /orders/{order}", model.ReadOrders, s.showOrder),
		web.Socket("GET /orders/{order}/live", model.ReadOrders, s.followOrder),
		web.Handle("POST /orders/{order}/repeat", model.WriteOrders, s.repeatOrder),
		web.Handle("POST /orders/{order}/amend", model.WriteOrders, s.amendOrder),
		web.Handle("POST /orders/{order}/cancel", model.WriteOrders, s.cancelOrder),

		web.Handle("GET /users", model.ManageSecurity, s.listUsers),
		exportRoute("/users", model.ManageSecurity, s.exportUsers),
		web.Handle("GET /users/new", model.ManageUsers, s.showNewUser),
		web.Handle("POST /users", model.ManageUsers, s.addUser),
		web.Handle("POST /users/codes", model.ManageSecurity, s.issueSheet).Limited(web.DefaultMaxBody, web.FileTimeout),
		web.Handle("GET /users/{user}", model.ManageSecurity, s.withUser(s.showUser)),
		web.Handle("POST /users/{user}", model.ManageUsers, s.withUser(s.editUser)),
		web.Handle("POST /users/{user}/disable", model.ManageUsers, s.setUserDisabled(true)),
		web.Handle("POST /users/{user}/enable", model.ManageUsers, s.setUserDisabled(false)),
		web.Handle("POST /users/{user}/code", model.ManageSecurity, s.withUser(s.issueCode)),
		web.Handle("POST /users/{user}/second-factor/reset", model.ManageUsers, s.withUser(s.resetUserSecondFactor)),
		web.Handle("POST /users/{user}/tokens", model.ManageUsers, s.withUser(s.createToken)),
		web.Handle("POST /users/{user}/tokens/{token}/revoke", model.ManageUsers, s.withUser(s.revokeToken)),
		web.Handle("GET /shops/{shop}/shopkeepers", model.InviteShopkeepers, s.listShopkeepers),
		web.Handle("POST /shops/{shop}/shopkeepers", model.InviteShopkeepers, s.inviteShopkeeper),
		web.Handle("POST /shops/{shop}/shopkeepers/code", model.InviteShopkeepers, s.resetShopkeeper),
		web.Handle("GET /inbox", model.WorkInbox, s.listInbox),
		exportRoute("/inbox", model.WorkInbox, s.exportInbox),
		web.Socket("GET /inbox/live", model.WorkInbox, s.followInbox),
		web.Handle("GET /inbox/orders/{order}", model.WorkInbox, s.showItem),
		web.Socket("GET /inbox/orders/{order}/live", model.WorkInbox, s.followItem),
		web.Handle("POST /inbox/orders/{order}", model.WorkInbox, s.actOnItem),
		web.Handle("POST /inbox/batches", model.WorkInbox, s.startBatch),
		web.Handle("GET /inbox/batches/{batch}", model.WorkInbox, s.showBatch),
		web.Socket("GET /inbox/batches/{batch}/live", model.WorkInbox, s.followBatch),
		web.Handle("POST /inbox/batches/{batch}/stop", model.WorkInbox, s.stopBatch),
		web.Handle("GET /inbox/settings", model.ManageSettings, s.showInboxSettings),
		web.Handle("POST /inbox/settings/departments", model.ManageSettings, s.saveDepartment),
		web.Handle("POST /inbox/settings/calendars/{country}", model.ManageSettings, s.saveCalendar),
		web.Handle("GET /chain", model.ReadChain, s.showChain),
		web.Socket("GET /chain/live", model.ReadChain, s.followChain),
	)
}
