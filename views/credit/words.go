// Package credit holds the screens of shops' accounts: statements, payments and their receipts.
package credit

import (
	"context"
	"strconv"
	"time"

	"surtido/internal/table"
	"surtido/store/credit"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/selling"
	"surtido/views/ui"
)

// PaymentPath is a payment's receipt.
func PaymentPath(id int64) string { return "/payments/" + strconv.FormatInt(id, 10) }

func payPath(shop credit.Shop) string { return selling.AccountPath(shop.ShopID) + "/payment" }

func refundPath(shop credit.Shop) string { return selling.AccountPath(shop.ShopID) + "/refund" }

func money(ctx context.Context, shop credit.Shop, minor int64) string {
	return messages.MoneyFor(ctx, shop.Money(minor))
}

func kindName(ctx context.Context, kind credit.Kind) string {
	return messages.T(ctx, "credit.kind."+string(kind))
}

func methodName(ctx context.Context, method credit.Method) string {
	if method == "" {
		return ""
	}
	return messages.T(ctx, "credit.method."+string(method))
}

func termsText(ctx context.Context, days int) string {
	if days == 0 {
		return messages.T(ctx, "credit.cash_terms")
	}
	return messages.T(ctx, "credit.terms", "Days", days)
}

// pathOf is the page of what a line stands for, if it has one.
func pathOf(line credit.Entry) string {
	switch line.Kind {
	case credit.Invoice, credit.CreditNote:
		return model.DocumentPath(line.Reference)
	case credit.Payment, credit.Collection, credit.Refund:
		return PaymentPath(line.ID)
	default:
		return ""
	}
}

// StatementSheet is a statement's lines as a file.
func StatementSheet(shop credit.Shop) ui.Sheet[credit.Line] {
	return ui.Sheet[credit.Line]{
		Name: "statement", Columns: []string{"shop", "time", "account_line", "account_reference", "due", "currency", "account_amount", "account_balance", "account_method", "user", "account_note"},
		Row: func(ctx context.Context, l credit.Line) []any {
			var due any
			if l.HasDue() {
				due = l.Due.Format(time.DateOnly)
			}
			return []any{
				shop.Code, ui.TimeCell(l.At, shop.TimeZone), kindName(ctx, l.Kind), l.Reference, due, shop.Money(0).Currency,
				table.Number(shop.Money(l.Amount).Decimal()), table.Number(shop.Money(l.Balance).Decimal()), methodName(ctx, l.Method), l.ActorName, l.Note,
			}
		},
	}
}
