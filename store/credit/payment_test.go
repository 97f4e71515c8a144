package credit_test

import (
	"testing"

	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/shipping"
)

func number(order *model.Order) string { return order.Document(model.Invoice).Number }

func TestPaymentsGoToTheOldestDueOrTheChosenInvoice(t *testing.T) {
	c := open(t)
	first, second := c.invoice("T3", 500), c.invoice("T3", 300)
	c.save(credit.BalanceChange{Shop: "T3", Reference: "old", Amount: 200})
	oldest := c.pay("T3", 250, "")
	c.owes("T3", "450 300 = 750")
	c.pay("T3", 350, number(second))
	c.owes("T3", "400 = 400")
	if over := c.pay("T3", 1000, ""); over.InFavour() != 600 || over.Applied[0].Reference != number(first) {
		t.Errorf("got %+v", over)
	}
	c.owes("T3", "= -600")
	c.Must(c.reverse(oldest.ID))
	c.owes("T3", "= -350")
	c.invoice("T3", 400)
	c.owes("T3", "50 = 50")

	for key, payment := range map[string]credit.NewPayment{
		"credit.already_paid":      {Shop: "T3", Amount: 1, Invoice: number(second)},
		"credit.unknown_invoice":   {Shop: "T1", Amount: 1, Invoice: number(first)},
		"credit.bad_amount":        {Shop: "T3", Amount: -1},
		"credit.amount_too_large":  {Shop: "T3", Amount: model.MaxAmount + 1},
		"credit.bad_method":        {Shop: "T3", Amount: 1, Method: "goats"},
		"credit.refund_too_large":  {Shop: "T3", Amount: 1, Refund: true},
		"credit.refund_of_invoice": {Shop: "T3", Amount: 1, Refund: true, Invoice: "OLD"},
		"error.text_unreadable":    {Shop: "T3", Amount: 1, Note: "\x00"},
		"catalog.unknown_shop":     {Shop: "T2", Amount: 1},
	} {
		c.refused(errOf(c.Credit.Pay(t.Context(), c.vendor, "", payment)), key)
	}
	c.refused(errOf(c.Credit.Reverse(t.Context(), c.As("other"), "", oldest.ID, "")), "credit.no_payment")
	c.refused(c.reverse(1), "credit.no_payment") // the balance
	c.owes("T3", "50 = 50")
	c.Verify()
}

func TestAPaymentIsMadeOnceAndReversedOnce(t *testing.T) {
	c := open(t)
	c.invoice("T3", 500)
	taps := c.atOnce(8, "", func(int) error {
		return errOf(c.Credit.Pay(t.Context(), c.vendor, "tap", credit.NewPayment{Shop: "T3", Amount: 200}))
	})
	c.owes("T3", "300 = 300")
	reversals := c.atOnce(8, "credit.already_reversed", func(int) error { return c.reverse(1) })
	if c.owes("T3", "500 = 500"); taps != 8 || reversals != 1 {
		t.Errorf("%d taps were answered, and %d reversals won", taps, reversals)
	}
	c.Verify()
}

func TestCreditNotesOfPaidOrdersLeaveMoneyInTheShopsFavour(t *testing.T) {
	c := open(t)
	c.limit("T3", 1000)
	cancelled, returned := c.invoice("T3", 600), c.Mark(c.invoice("T3", 400), shipping.Ship)
	payment := c.pay("T3", 700, "")
	c.cancel(cancelled)
	c.owes("T3", "= -300")
	c.Must(c.giveBack(returned, 100))
	c.owes("T3", "= -400")

	big, err := c.order("T3", 1400)
	c.Must(err)
	refund := credit.NewPayment{Shop: "T3", Amount: 400, Refund: true}
	c.refused(errOf(c.Credit.Pay(t.Context(), c.vendor, "", refund)), "credit.refund_too_large")
	c.cancel(big)
	c.Must(errOf(c.Credit.Pay(t.Context(), c.vendor, "", refund)))
	c.owes("T3", "= 0")
	c.Must(c.reverse(payment.ID)) // The cheque bounced: the refund is owed too.
	c.owes("T3", "400 300 = 700")
	c.Verify()
}

func TestDeliverySettlesACashOrder(t *testing.T) {
	c := open(t)
	c.limit("T1", 1000)
	c.invoice("T1", 200)
	order := c.Mark(c.invoice("T1", 800), shipping.Ship)
	c.refused(errOf(c.order("T1", 100)), short)
	c.pay("T1", 300, number(order))
	c.Must(c.giveBack(order, 100))
	if s := c.statement("T1"); s.OnDelivery != 600 || s.Debt() != 0 {
		t.Errorf("got %+v", s.Account)
	}
	c.Mark(order, shipping.Deliver)
	c.owes("T1", "200 = 200")
	c.Mark(order, shipping.UndoDelivery)
	c.owes("T1", "200 400 = 600")
	c.Mark(order, shipping.Deliver)
	collection := c.statement("T1").Lines[0]
	c.Must(c.reverse(collection.ID)) // It was left without being paid.
	if s := c.statement("T1"); collection.Amount != -400 || s.Debt() != 400 {
		t.Errorf("collected %d, and then %+v", collection.Amount, s.Account)
	}
	// Undoing that reversal can't bring back the money of a delivery that no longer stands.
	c.Mark(order, shipping.UndoDelivery)
	c.Must(c.Security.Reverse(t.Context(), c.Number(`SELECT id FROM journal WHERE operation = 'payment.reverse'`)))
	c.owes("T1", "200 400 = 600")

	c.Mark(c.invoice("T3", 500), shipping.Ship, shipping.Deliver)
	c.owes("T3", "500 = 500")
	c.Verify()
}

func TestUndoingAPaymentAndItsReversalLeavesNoMoney(t *testing.T) {
	c := open(t)
	c.invoice("T3", 500)
	c.Must(c.reverse(c.pay("T3", 200, "").ID))
	for _, step := range [][2]string{{"payment.reverse", "300 = 300"}, {"payment.record", "500 = 500"}} {
		c.Must(c.Security.Reverse(t.Context(), c.Number(`SELECT id FROM journal WHERE operation = $1`, step[0])))
		c.owes("T3", step[1])
	}
	c.Verify()
}

func TestRestoringADeliveryCollectsOnlyWhatItsUndoingTookBack(t *testing.T) {
	c := open(t)
	unpaid := c.Mark(c.invoice("T1", 800), shipping.Ship, shipping.Deliver)
	c.Must(c.reverse(c.statement("T1").Lines[0].ID))
	paid := c.Mark(c.invoice("T1", 300), shipping.Ship, shipping.Deliver)
	c.Must(errOf(c.Shipping.Mark(t.Context(), c.As("warehouse"), shipping.UndoDelivery, c.Target(unpaid), c.Target(paid))))
	c.owes("T1", "800 300 = 1100")
	c.Must(c.Security.Reverse(t.Context(), c.Number(`SELECT id FROM journal WHERE operation = 'order.undo_delivery'`)))
	c.owes("T1", "800 = 800")
	if debt := c.statement("T1").Debt(); debt != 800 {
		t.Errorf("%d is due", debt)
	}
	c.Verify()
}
