package handlers

import (
	"crypto/rand"
	"net/http"

	"surtido/internal/table"
	"surtido/store/credit"
	"surtido/store/imports"
	"surtido/store/model"
	views "surtido/views/credit"
	"surtido/web"
)

func (s *screens) draftPayment(refund bool) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		statement, err := s.statementOf(r, credit.Query{Limit: 1})
		if err != nil {
			return err
		}
		draft := views.Draft{Refund: refund, Key: rand.Text(), Invoice: model.CodeKey(r.FormValue("invoice"))}
		for _, debt := range statement.Unpaid {
			if debt.Reference == draft.Invoice && draft.Invoice != "" {
				draft.Amount = statement.Shop.Money(debt.Owed).Decimal()
			}
		}
		return web.Render(w, r, views.PaymentForm(statement, draft))
	}
}

func (s *screens) recordPayment(refund bool) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		shop, err := s.shopOf(r)
		if err != nil {
			return err
		}
		payment := credit.NewPayment{
			Shop: shop.Code, Refund: refund, Invoice: r.FormValue("invoice"), Method: credit.Method(r.FormValue("method")), Note: r.FormValue("note"),
		}
		var receipt credit.Receipt
		if payment.Amount, err = table.Typed(r.FormValue("amount")).Money(imports.Locale(shop.Country)); err == nil {
			receipt, err = s.store.Credit.Pay(r.Context(), web.Actor(r), r.FormValue("key"), payment)
		}
		if err == nil {
			return web.Redirect(w, r, views.PaymentPath(receipt.ID))
		}
		return s.refusePayment(w, r, refund, err)
	}
}

// refusePayment gives the form back as it was typed.
func (s *screens) refusePayment(w http.ResponseWriter, r *http.Request, refund bool, refusal error) error {
	statement, err := s.statementOf(r, credit.Query{Limit: 1})
	if err != nil {
		return err
	}
	typed := func(name string) string { return model.Storable(r.FormValue(name)) }
	draft := views.Draft{
		Refund: refund, Key: typed("key"), Amount: typed("amount"), Invoice: typed("invoice"), Method: typed("method"), Note: typed("note"), Refusal: refusal,
	}
	// Someone went back to a form that has done its job. Once told so, they may mean a second payment.
	if known := model.AsError(refusal); known != nil && known.Key == credit.KeyReused {
		draft.Key, draft.Refusal = rand.Text(), model.Conflict("credit.pay.form_used")
	}
	return web.RenderForm(w, r, draft.Refusal, views.PaymentForm(statement, draft))
}

func (s *screens) showPayment(w http.ResponseWriter, r *http.Request) error {
	return s.renderReceipt(w, r, nil)
}

func (s *screens) reversePayment(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "payment")
	if err != nil {
		return err
	}
	if _, err := s.store.Credit.Reverse(r.Context(), web.Actor(r), r.FormValue("key"), id, r.FormValue("reason")); err != nil {
		return s.renderReceipt(w, r, err)
	}
	return web.Redirect(w, r, views.PaymentPath(id))
}

func (s *screens) renderReceipt(w http.ResponseWriter, r *http.Request, refusal error) error {
	id, err := web.PathID(r, "payment")
	if err != nil {
		return err
	}
	receipt, err := s.store.Credit.Receipt(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	return web.RenderForm(w, r, refusal, views.Receipt(receipt, rand.Text(), refusal))
}
