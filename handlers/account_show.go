package handlers

import (
	"net/http"

	"surtido/store/catalog"
	"surtido/store/credit"
	"surtido/store/model"
	views "surtido/views/credit"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) creditRoutes() []web.Route {
	return []web.Route{
		web.Handle("GET /accounts", model.ReadCredit, s.listAccounts),
		web.Handle("GET /accounts/{shop}", model.ReadCredit, s.showStatement),
		exportRoute("/accounts/{shop}", model.ReadCredit, s.exportStatement),
		web.Handle("GET /accounts/{shop}/payment", model.TakePayments, s.draftPayment(false)),
		web.Handle("POST /accounts/{shop}/payment", model.TakePayments, s.recordPayment(false)),
		web.Handle("GET /accounts/{shop}/refund", model.TakePayments, s.draftPayment(true)),
		web.Handle("POST /accounts/{shop}/refund", model.TakePayments, s.recordPayment(true)),
		web.Handle("GET /payments/{payment}", model.ReadCredit, s.showPayment),
		web.Handle("POST /payments/{payment}/reversal", model.TakePayments, s.reversePayment),
	}
}

func (s *screens) listAccounts(w http.ResponseWriter, r *http.Request) error {
	actor := web.Actor(r)
	if actor.Role == model.RoleShopkeeper && actor.ShopID != 0 {
		return web.Redirect(w, r, selling.AccountPath(actor.ShopID))
	}
	shops, err := s.store.Catalog.Shops(r.Context(), actor, catalog.ShopQuery{
		Text: web.FormText(r, "q"), Only: catalog.ShopFilter{Debt: catalog.DebtFilter(r.FormValue("only"))}, After: r.FormValue(selling.CursorParam),
	})
	if err != nil {
		return err
	}
	ids := make([]int64, len(shops.Items))
	for i, shop := range shops.Items {
		ids[i] = shop.ID
	}
	debts, err := s.store.Credit.Debts(r.Context(), actor, ids...)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, views.AccountResults(shops, debts))
	}
	return web.Render(w, r, views.AccountList(shops, debts))
}

func (s *screens) showStatement(w http.ResponseWriter, r *http.Request) error {
	statement, err := s.statementOf(r, credit.Query{After: r.FormValue(selling.CursorParam)})
	if err != nil {
		return err
	}
	return web.Render(w, r, views.Statement(statement))
}

func (s *screens) exportStatement(w http.ResponseWriter, r *http.Request) error {
	first, err := s.statementOf(r, credit.Query{Limit: credit.MaxPage})
	if err != nil {
		return err
	}
	return exportPages(w, r, views.StatementSheet(first.Shop), func(after string) ([]credit.Line, string, error) {
		if after == "" {
			return first.Lines, first.Next, nil
		}
		page, err := s.store.Credit.Lines(r.Context(), web.Actor(r), credit.Query{Shop: first.Shop.Code, After: after, Limit: credit.MaxPage})
		return page.Lines, page.Next, err
	})
}

func (s *screens) statementOf(r *http.Request, query credit.Query) (credit.Statement, error) {
	shop, err := s.shopOf(r)
	if err != nil {
		return credit.Statement{}, err
	}
	query.Shop = shop.Code
	return s.store.Credit.Statement(r.Context(), web.Actor(r), query)
}
