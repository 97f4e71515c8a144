package imports

import (
	"context"

	"surtido/internal/table"
	"surtido/store/credit"
	"surtido/store/model"
)

var balanceKind = kind{
	name: "balances", permission: model.WriteCatalog,
	columns: []table.Column{
		{Name: "shop", Required: true, Aliases: shopAliases},
		{Name: "reference", Required: true, Aliases: []string{
			"referencia", "número de factura", "invoice number", "factura", "invoice", "documento", "document", "folio", "comprobante", "ref",
		}},
		// Beside an invoice's own amount, what is left of it is the debt.
		{Name: "amount", Required: true, Aliases: []string{"saldo pendiente", "saldo", "balance", "deuda", "monto", "importe", "valor", "total"}},
		{Name: "due", Date: true, Aliases: []string{"fecha de vencimiento", "due date", "vencimiento", "vence"}},
	},
	apply: func(ctx context.Context, r *run) error {
		shops, err := r.places(ctx, `SELECT s.key, w.country FROM shops s JOIN warehouses w ON w.id = s.warehouse_id`)
		if err != nil {
			return err
		}
		return rowChanges[credit.BalanceChange]{
			read:  func(row *table.Row) credit.BalanceChange { return readBalance(row, shops) },
			codes: func(c *credit.BalanceChange) []*string { return []*string{&c.Shop, &c.Reference} },
			save:  credit.New(r.db).SaveBalances,
		}.apply(ctx, r)
	},
	export: export{
		permission: model.WriteCatalog, values: "s.code, e.reference, e.amount, to_char(e.due, 'YYYY-MM-DD'), w.country",
		from: "credit_entries e JOIN shops s ON s.id = e.shop_id JOIN warehouses w ON w.id = s.warehouse_id",
		only: "e.kind = 'balance' AND NOT EXISTS (SELECT FROM credit_entries r WHERE r.reverses_id = e.id)",
		key:  []string{"e.id"}, country: "w.country",
		finish: func(_ *Imports, v []any) []any {
			const amount, country = 2, 4
			v[amount] = amountIn(v[amount], v[country])
			return v[:country]
		},
	},
}

func readBalance(row *table.Row, shops places) credit.BalanceChange {
	code := row.Code("shop")
	locale, known := shops[model.CodeKey(code)]
	if !known {
		row.Fail("shop", "catalog.unknown_shop", map[string]any{"Code": model.Clip(code, model.MaxCodeLength)})
	}
	return credit.BalanceChange{Shop: code, Reference: row.Code("reference"), Amount: row.Money("amount", locale), Due: row.Date("due")}
}
