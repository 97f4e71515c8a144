package shipping_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func giveBack(t *testing.T, c *storetest.Company, order *model.Order, lines ...shipping.Back) (*model.Order, error) {
	t.Helper()
	return c.Shipping.Return(t.Context(), c.As("warehouse"), "", shipping.Return{Target: c.Target(order), Lines: lines})
}

func TestPartialReturn(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	order := c.Ready("T3", orders.Wanted{SKU: "C", Cases: 1})
	_, err := giveBack(t, c, order, shipping.Back{})
	wantRefusal(t, err, model.KindConflict, "shipping.is.ready")
	c.Mark(order, shipping.Ship, shipping.Deliver)

	order, err = giveBack(t, c, order, shipping.Back{SKU: "c", Units: 4})
	c.Must(err)
	if wire := order.Wire(); wire.Invoice.Total != "23800.00" || wire.CreditNotes[0].Total != "9520.00" || wire.Returns[0].CreditNote != "NC-BOG-000001" {
		t.Errorf("got %+v", wire)
	}
	_, err = giveBack(t, c, order, shipping.Back{SKU: "C", Units: 7})
	if wantRefusal(t, err, model.KindConflict, "return.refused"); model.AsError(err).Details[0].Args["Left"] != int64(6) {
		t.Errorf("got %v", err)
	}
	for _, bad := range []shipping.Back{{SKU: "A", Units: 1}, {SKU: "C"}, {Units: 1}, {SKU: "C", Units: -1}, {Reason: "\x00"}} {
		_, err = giveBack(t, c, order, shipping.Back{SKU: "C", Units: 1}, bad)
		wantRefusal(t, err, model.KindInvalid, "return.refused")
	}

	order, err = giveBack(t, c, order, shipping.Back{WrittenOff: true, Reason: "Vencida"})
	c.Must(err)
	if order.Status() != model.StatusReturned || order.Returns[0].Total+order.Returns[1].Total != order.Total() || c.Level("BOG", "C").OnHand != 94 {
		t.Errorf("got %+v with %+v", order.Wire(), c.Level("BOG", "C"))
	}
	_, err = giveBack(t, c, order, shipping.Back{})
	wantRefusal(t, err, model.KindConflict, "shipping.is.returned")
	c.Verify()
}

func TestAReturnActsOnceHoweverManyTaps(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	order, keeper := c.Mark(c.Ready("T1", units("A", 10)), shipping.Ship), c.As("warehouse")
	r := shipping.Return{Target: c.Target(order), Lines: []shipping.Back{{SKU: "A", Units: 3}}}
	var taps sync.WaitGroup
	for range 4 {
		taps.Go(func() {
			if got, err := c.Shipping.Return(t.Context(), keeper, "form", r); err != nil || len(got.Returns) != 1 {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	if taps.Wait(); c.Level("LIM", "A").OnHand != 93 {
		t.Errorf("got %+v", c.Level("LIM", "A"))
	}
	_, err := c.Shipping.MarkOne(t.Context(), keeper, shipping.UndoShipping, c.Target(order))
	wantRefusal(t, err, model.KindConflict, "shipping.part_returned")
	c.Mark(order, shipping.Deliver)
	c.Verify()
}

func TestDeliveringAndReturningAtOnce(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	keeper := c.As("warehouse")
	for i := range 16 {
		order := c.Mark(c.Ready("T1", units("A", 2)), shipping.Ship)
		// Whole or in part, and whether or not the one who delivers sends a version.
		back := shipping.Return{Target: c.Target(order), Lines: []shipping.Back{{SKU: "A", Units: int64(1 + i%2)}}}
		delivered := race(t, func() error {
			_, err := c.Shipping.MarkOne(t.Context(), keeper, shipping.Deliver, shipping.Target{OrderID: order.ID, Version: i / 2 % 2})
			return err
		}, func() error {
			_, err := c.Shipping.Return(t.Context(), keeper, "", back)
			return err
		})
		if order = c.Order(order.ID); delivered != (order.Status() == model.StatusDelivered) || delivered != (len(order.Returns) == 0) {
			t.Errorf("delivered: %t, and got %+v", delivered, order.Wire())
		}
	}
	c.Verify()
}

func importReturns(t *testing.T, c *storetest.Company, file string, dryRun bool) (imports.Result, error) {
	t.Helper()
	return c.Imports.Run(t.Context(), c.As("warehouse"), imports.Request{
		Kind: "returns", Name: "r.csv", File: strings.NewReader(file), DryRun: dryRun,
		Explain: func(reason *model.Error) string { return reason.Key },
	})
}

func TestAFileOfReturnsActsOnce(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	for range 2 {
		c.Mark(c.Ready("T1", units("A", 10), units("B", 4)), shipping.Ship)
	}
	c.Ready("T1", units("C", 1))
	const file = `Guía;SKU;Unidades;Motivo;Dar de baja
d-lim-000001;A;4;Sobraba;
D-LIM-000002;;;Cerrada;
D-LIM-000001;A;7;Sobraba;
D-LIM-000001;A;4;Sobraba;
D-LIM-000002;B;1;Roto;sí
D-LIM-000003;;;;
D-LIM-000009;;;;
D-LIM-000001;B;;;
D-LIM-000001;;0;;
F-LIM-000001;;;;
`
	for i, want := range []imports.Counts{{Applied: 4, Rejected: 6}, {Applied: 4, Rejected: 6}, {AlreadyApplied: 4, Rejected: 6}} {
		result, err := importReturns(t, c, file, i == 0)
		if c.Must(err); result.Counts != want || result.Rejections[0].Row != 4 || result.Rejections[0].Reason != "return.too_many" {
			t.Fatalf("run %d: got %+v", i, result)
		}
	}
	if a, b := c.Level("LIM", "A").OnHand, c.Level("LIM", "B").OnHand; a != 98 || b != 95 || c.Number(`SELECT count(*) FROM returns`) != 2 {
		t.Errorf("%d of A and %d of B", a, b)
	}

	var export strings.Builder
	c.Must(c.Imports.Export(t.Context(), model.System, "returns", func(header []string) (table.Writer, error) {
		return table.NewWriter(&export, table.CSV, header...)
	}))
	result, err := importReturns(t, c, export.String(), false)
	if c.Must(err); result.Counts != (imports.Counts{AlreadyApplied: 5}) {
		t.Errorf("got %+v from %s", result, &export)
	}
	c.Verify()
}

func TestAFileOfReturnsHasAtMost3000Waybills(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	order := c.Mark(c.Ready("T1", units("A", 1)), shipping.Ship)
	var file strings.Builder
	file.WriteString("waybill\n")
	for i := range 3000 {
		fmt.Fprintf(&file, "D-LIM-%06d\n", i+1)
	}
	_, err := importReturns(t, c, file.String()+"D-BOG-000001\n", false)
	if wantRefusal(t, err, model.KindTooLarge, "return.too_many_waybills"); c.Order(order.ID).Returns != nil {
		t.Error("part of a refused file was applied")
	}
	upload := imports.Request{Kind: "returns", File: strings.NewReader(file.String() + "D-BOG-000001\n")}
	_, err = c.Imports.Upload(t.Context(), c.As("warehouse"), upload)
	wantRefusal(t, err, model.KindTooLarge, "return.too_many_waybills")
	result, err := importReturns(t, c, file.String(), false)
	if c.Must(err); result.Counts != (imports.Counts{Applied: 1, Rejected: 2999}) {
		t.Errorf("got %+v", result.Counts)
	}
}

func TestUnrecognisedColumnsNeverPassForWholeWaybills(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Mark(c.Ready("T1", units("A", 10)), shipping.Ship)
	_, err := importReturns(t, c, "guía,lo devuelto,cuántas\nD-LIM-000001,A,4\n", false)
	if refusal := model.AsError(err); refusal == nil || refusal.Key != "return.unknown_columns" || c.Level("LIM", "A").OnHand != 90 {
		t.Errorf("got %v", err)
	}
	result, err := importReturns(t, c, "guía,fecha\nD-LIM-000001,2027-01-04\n", false)
	if c.Must(err); result.Applied != 1 || c.Level("LIM", "A").OnHand != 100 {
		t.Errorf("got %+v", result)
	}
}
