package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/internal/table"
	"surtido/store/credit"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/web"
)

var (
	creditTags = []string{"Credit"}

	recordPayment = huma.Operation{
		OperationID: "recordPayment", Method: http.MethodPost, Path: "/shops/{shop}/payments", Tags: creditTags,
		DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
		Summary: "Record a payment",
		Description: "Pays the named invoice first, and then the oldest due. What is left over stays in the shop's favour. " +
			"409 means that nothing is owed on that invoice.",
	}
	recordRefund = huma.Operation{
		OperationID: "recordRefund", Method: http.MethodPost, Path: "/shops/{shop}/refunds", Tags: creditTags,
		DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
		Summary:     "Record a refund",
		Description: "Gives back money in the shop's favour. 409 means that there isn't that much.",
	}
	getPayment = huma.Operation{
		OperationID: "getPayment", Method: http.MethodGet, Path: "/payments/{id}", Tags: creditTags, Errors: []int{http.StatusNotFound},
		Summary: "Get a payment", Description: "Gives a payment, a collection on delivery or a refund, as it stands.",
	}
	reversePayment = huma.Operation{
		OperationID: "reversePayment", Method: http.MethodPost, Path: "/payments/{id}/reversal", Tags: creditTags,
		Errors:      []int{http.StatusNotFound, http.StatusConflict},
		Summary:     "Reverse a payment",
		Description: "Adds the opposite entry, so that what it paid is owed again. 409 means that another request has reversed it.",
	}
)

// ShopPath names a shop.
type ShopPath struct {
	Shop string `path:"shop" doc:"The shop's code."`
}

// PaymentPath names a payment.
type PaymentPath struct {
	ID string `path:"id" doc:"The payment's id." example:"42"`
}

type paymentRequest struct {
	Amount  string        `json:"amount" pattern:"^[0-9]{1,15}(\\.[0-9]{1,2})?$" example:"12.50" doc:"In the shop's currency."`
	Invoice string        `json:"invoice,omitempty" doc:"An invoice's number, or a balance's reference. Not for a refund."`
	Method  credit.Method `json:"method,omitempty" enum:"cash,transfer,card,cheque,other" default:"cash"`
	Note    string        `json:"note,omitempty" maxLength:"1000"`
}

type newPayment struct {
	ShopPath
	Keyed
	Body paymentRequest
}

type reversalRequest struct {
	Reason string `json:"reason,omitempty" maxLength:"1000"`
}

type paymentReversal struct {
	PaymentPath
	Keyed
	Body *reversalRequest
}

type paymentJSON struct {
	ID       string        `json:"id"`
	Shop     string        `json:"shop"`
	Kind     credit.Kind   `json:"kind" enum:"payment,collection,refund"`
	At       time.Time     `json:"at"`
	Currency string        `json:"currency"`
	Amount   string        `json:"amount"`
	Method   credit.Method `json:"method"`
	Note     string        `json:"note"`
	Applied  []appliedPart `json:"applied" nullable:"false" doc:"The debts that it pays."`
	InFavour string        `json:"in_favour" doc:"The part that no debt has taken."`
	Reversed bool          `json:"reversed"`
}

type appliedPart struct {
	Kind      credit.Kind `json:"kind" enum:"invoice,balance,refund"`
	Reference string      `json:"reference"`
	Amount    string      `json:"amount"`
}

func answerPayment(r credit.Receipt, err error) (*answer[paymentJSON], error) {
	if err != nil {
		return nil, err
	}
	p := paymentJSON{
		ID: strconv.FormatInt(r.ID, 10), Shop: r.Shop.Code, Kind: r.Kind, At: r.At.UTC(), Currency: r.Shop.Money(0).Currency,
		Amount: r.Shop.Money(r.Total()).Decimal(), Method: r.Method, Note: r.Note, Applied: []appliedPart{},
		InFavour: r.Shop.Money(r.InFavour()).Decimal(), Reversed: r.Reversal != nil,
	}
	for _, part := range r.Applied {
		p.Applied = append(p.Applied, appliedPart{part.Kind, part.Reference, r.Shop.Money(part.Amount).Decimal()})
	}
	return &answer[paymentJSON]{p}, nil
}

func (c *calls) pay(refund bool) func(context.Context, model.Actor, *newPayment) (*answer[paymentJSON], error) {
	return func(ctx context.Context, actor model.Actor, in *newPayment) (*answer[paymentJSON], error) {
		shop, err := c.store.Credit.Shop(ctx, actor, in.Shop)
		if err != nil {
			return nil, err
		}
		amount, err := table.Typed(in.Body.Amount).Money(imports.Locale(shop.Country))
		if err != nil {
			return nil, err
		}
		return answerPayment(c.store.Credit.Pay(ctx, actor, in.Key, credit.NewPayment{
			Shop: shop.Code, Amount: amount, Invoice: in.Body.Invoice, Method: in.Body.Method, Note: in.Body.Note, Refund: refund,
		}))
	}
}

func (c *calls) getPayment(ctx context.Context, actor model.Actor, in *PaymentPath) (*answer[paymentJSON], error) {
	id, err := web.ParseID(in.ID)
	if err != nil {
		return nil, err
	}
	return answerPayment(c.store.Credit.Receipt(ctx, actor, id))
}

func (c *calls) reversePayment(ctx context.Context, actor model.Actor, in *paymentReversal) (*answer[paymentJSON], error) {
	id, err := web.ParseID(in.ID)
	if err != nil {
		return nil, err
	}
	var reason string
	if in.Body != nil {
		reason = in.Body.Reason
	}
	return answerPayment(c.store.Credit.Reverse(ctx, actor, in.Key, id, reason))
}
