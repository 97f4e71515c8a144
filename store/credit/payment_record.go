package credit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Method is how money changed hands.
type Method string

// The methods.
const (
	Cash     Method = "cash"
	Transfer Method = "transfer"
	Card     Method = "card"
	Cheque   Method = "cheque"
	Other    Method = "other"
)

// Methods lists them all.
var Methods = []Method{Cash, Transfer, Card, Cheque, Other}

// NewPayment is money that a shop has paid or, as a refund, been given back.
type NewPayment struct {
	Shop   string
	Amount int64 // in minor units
	// Invoice is the number of an invoice, or the reference of a balance, to be paid first. The rest goes to the oldest due.
	Invoice string
	Method  Method // empty: cash
	Note    string
	Refund  bool
}

// recorded is what the journal keeps of an entry that a person made.
type recorded struct {
	EntryID int64  `json:"entry_id"`
	Shop    string `json:"shop"`
	Kind    Kind   `json:"kind"`
	Total   string `json:"total"`
}

func summarize(shop Shop, e Entry) recorded {
	return recorded{e.ID, shop.Code, e.Kind, shop.Money(max(e.Amount, -e.Amount)).String()}
}

// KeyReused is the message key of the refusal of a key that has recorded something else.
const KeyReused = gate.KeyReused

var pay = gate.Declare("payment.record", model.TakePayments, gate.Each(applyPayment), gate.UndoWith(undoPayment))

// Pay records a payment, once for its key. What exceeds the shop's debts stays in its favour.
func (c *Credit) Pay(ctx context.Context, actor model.Actor, key string, p NewPayment) (Receipt, error) {
	p.Shop, p.Invoice, p.Note, p.Method = model.CodeKey(p.Shop), model.CodeKey(p.Invoice), strings.TrimSpace(p.Note), cmp.Or(p.Method, Cash)
	if err := cmp.Or(actor.Require(model.TakePayments), p.check()); err != nil {
		return Receipt{}, err
	}
	result, err := pay.Do(ctx, c.db, actor, key, p)
	if err != nil {
		return Receipt{}, err
	}
	return c.Receipt(ctx, actor, result.EntryID)
}

func (p NewPayment) check() error {
	switch {
	case p.Amount <= 0:
		return model.Invalid("credit.bad_amount")
	case p.Amount > model.MaxAmount:
		return model.Invalid("credit.amount_too_large")
	case !slices.Contains(Methods, p.Method):
		return model.Invalid("credit.bad_method")
	case p.Refund && p.Invoice != "":
		return model.Invalid("credit.refund_of_invoice")
	}
	return model.CheckText(p.Note, model.MaxNoteLength)
}

func applyPayment(ctx context.Context, tx *db.Tx, write *gate.Write[NewPayment, recorded]) error {
	p := write.In
	shops, err := lockByCode(ctx, tx, write.Actor, p.Shop)
	shop, found := shops[p.Shop]
	if err != nil || !found {
		return cmp.Or[error](err, errNoShop(p.Shop))
	}
	entries := []Entry{{
		ShopID: shop.ShopID, Kind: Payment, Amount: -p.Amount, Due: dayAt(time.Now(), shop.TimeZone), Reference: p.Invoice, Method: p.Method, Note: p.Note,
	}}
	var aim item
	switch {
	case p.Refund:
		entries[0].Kind, entries[0].Amount = Refund, p.Amount
		err = checkRefund(ctx, tx, shop, p.Amount)
	case p.Invoice != "":
		aim, err = findUnpaid(ctx, tx, shop, p.Invoice)
	}
	if err != nil {
		return err
	}
	s := newSettlement(tx)
	if err := s.record(ctx, Author{write.Actor.ID, write.ID}, entries); err != nil {
		return err
	}
	s.aims[entries[0].ID] = aim
	write.Out, write.Subject = summarize(shop, entries[0]), shop.subject()
	return s.run(ctx)
}

// checkRefund keeps back what the shop's orders need, so that a refund can't take it past its limit.
func checkRefund(ctx context.Context, tx *db.Tx, shop Shop, amount int64) error {
	account, err := readAccount(ctx, tx, shop)
	if err == nil && amount > account.Refundable() {
		return model.Conflict("credit.refund_too_large", "Favour", shop.Money(account.Refundable()))
	}
	return err
}

// findUnpaid finds one of the shop's debts by an invoice's number or a balance's reference.
func findUnpaid(ctx context.Context, tx *db.Tx, shop Shop, number string) (item, error) {
	named, err := db.All[item](ctx, tx, `
		SELECT order_id, 0::bigint FROM documents d
		WHERE number = $2 AND kind = 'invoice' AND (SELECT shop_id FROM orders WHERE id = d.order_id) = $1
		UNION ALL SELECT 0, id FROM credit_entries WHERE (shop_id, reference) = ($1, $2) AND kind = 'balance'`, shop.ShopID, number)
	if number = model.Clip(number, 2*model.MaxCodeLength); err != nil || len(named) == 0 {
		return item{}, cmp.Or[error](err, model.Invalid("credit.unknown_invoice", "Number", number))
	}
	account, err := readAccount(ctx, tx, shop)
	for _, open := range account.Items {
		if slices.Contains(named, open.key()) {
			return open.key(), nil
		}
	}
	return item{}, cmp.Or[error](err, model.Conflict("credit.already_paid", "Number", number))
}
