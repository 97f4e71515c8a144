package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/credit"
	"surtido/store/model"
	"surtido/web"
)

var getStatement = huma.Operation{
	OperationID: "getStatement", Method: http.MethodGet, Path: "/shops/{shop}/statement", Tags: creditTags, Errors: []int{http.StatusNotFound},
	Summary:     "Get a shop's statement",
	Description: "Gives what the shop owes, by age, the credit that it has left, and a page of its account's lines, newest first.",
}

type statementQuery struct {
	ShopPath
	After string `query:"after" doc:"The previous page's next."`
	Limit int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
}

type statementJSON struct {
	Shop        string            `json:"shop"`
	Currency    string            `json:"currency"`
	Date        string            `json:"date" format:"date" doc:"Today at the shop's warehouse."`
	TermsDays   int               `json:"terms_days"`
	Blocked     bool              `json:"blocked"`
	Balance     string            `json:"balance" doc:"Negative if in the shop's favour."`
	Overdue     string            `json:"overdue"`
	Ageing      map[string]string `json:"ageing" doc:"By days past due: not_due, 1_30, 31_60, 61_90 and over_90."`
	OnDelivery  string            `json:"on_delivery" doc:"Cash invoices not yet delivered. They are in balance, but not in ageing."`
	Uninvoiced  string            `json:"uninvoiced" doc:"Orders not yet invoiced. They count against the limit, but aren't in balance."`
	CreditLimit *string           `json:"credit_limit"`
	CreditLeft  *string           `json:"credit_left"`
	Unpaid      []unpaidDebt      `json:"unpaid" nullable:"false" doc:"The 100 oldest due."`
	Items       []statementLine   `json:"items" nullable:"false"`
	Next        string            `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

type unpaidDebt struct {
	Kind      credit.Kind `json:"kind" enum:"invoice,balance,refund"`
	Reference string      `json:"reference"`
	Due       *string     `json:"due" format:"date" doc:"Null until a cash order is delivered."`
	Owed      string      `json:"owed"`
}

type statementLine struct {
	ID        string        `json:"id,omitempty" doc:"An invoice has none."`
	Kind      credit.Kind   `json:"kind" enum:"invoice,credit_note,balance,payment,collection,refund,reversal"`
	Date      string        `json:"date" format:"date"`
	Reference string        `json:"reference"`
	Amount    string        `json:"amount" doc:"What it adds to the debt: a payment is negative."`
	Balance   string        `json:"balance"`
	Method    credit.Method `json:"method,omitempty"`
	Note      string        `json:"note,omitempty"`
	Reverses  string        `json:"reverses,omitempty" doc:"The id of the line that it undoes."`
}

func (c *calls) getStatement(ctx context.Context, actor model.Actor, in *statementQuery) (*answer[statementJSON], error) {
	s, err := c.store.Credit.Statement(ctx, actor, credit.Query{Shop: in.Shop, After: in.After, Limit: in.Limit})
	if err != nil {
		return nil, err
	}
	amount := func(minor int64) string { return s.Shop.Money(minor).Decimal() }
	out := statementJSON{
		Shop: s.Shop.Code, Currency: s.Shop.Money(0).Currency, Date: s.Today.Format(time.DateOnly), TermsDays: s.Shop.TermsDays, Blocked: s.Shop.Blocked,
		Balance: amount(s.Balance()), Overdue: amount(s.Overdue()), OnDelivery: amount(s.OnDelivery), Uninvoiced: amount(s.Uninvoiced),
		Ageing: map[string]string{}, Unpaid: make([]unpaidDebt, len(s.Unpaid)), Items: make([]statementLine, len(s.Lines)), Next: s.Next,
	}
	if s.Shop.Limit != nil {
		out.CreditLimit, out.CreditLeft = new(amount(*s.Shop.Limit)), new(amount(s.Usage().Left()))
	}
	for i, age := range credit.Ages {
		out.Ageing[age] = amount(s.Ageing[i])
	}
	for i, debt := range s.Unpaid {
		if out.Unpaid[i] = (unpaidDebt{Kind: debt.Kind, Reference: debt.Reference, Owed: amount(debt.Owed)}); debt.Due != nil {
			out.Unpaid[i].Due = new(debt.Due.Format(time.DateOnly))
		}
	}
	for i, l := range s.Lines {
		out.Items[i] = statementLine{
			ID: web.FormatPageKey(l.ID), Kind: l.Kind, Date: l.Date.Format(time.DateOnly), Reference: l.Reference, Amount: amount(l.Amount),
			Balance: amount(l.Balance), Method: l.Method, Note: l.Note, Reverses: web.FormatPageKey(l.ReversesID),
		}
	}
	return &answer[statementJSON]{out}, nil
}
