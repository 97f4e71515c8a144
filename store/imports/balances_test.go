package imports_test

import (
	"testing"

	"surtido/internal/table"
)

func TestBalancesAreAddedCorrectedAndExported(t *testing.T) {
	c := open(t).as("manager")
	const file = "Cliente;Factura;Saldo;Vencimiento\nT3;fv-1;$ 1.250.000;02/03/2027\nt1;FV-1;S/ 12,50;2026-12-31\nT1;ANTICIPO;-5;2027-01-01\n"
	c.expect("balances", file, "3/0/0")
	c.expect("balances", file+"T9;X;1;\nT1;;1;\nT1;Y;1;31/02/2027\nT1;FV-1;13;\nT1;Z;1000000000001;",
		"0/3/5 5:catalog.unknown_shop 6:cell.empty 7:cell.not_a_date 8:import.contradicts 9:credit.amount_too_large")
	c.expect("balances", "shop,reference,amount\nT3,FV-1,1250000\nT1,fv-1,20", "1/1/0")
	c.stores(`SELECT * FROM open_debts ORDER BY 1`, "(1,2026-12-31,1500) (3,2027-03-02,125000000)")
	for _, format := range []table.Format{table.CSV, table.XLSX} {
		exported, err := c.export("balances", format)
		c.Must(err)
		c.expect("balances", exported, "0/3/0")
	}
	c.expect("shops", "code,name,warehouse\nT1,Uno,BOG", "0/0/1 2:catalog.shop_keeps_country")
	c.actor.Country = "CO"
	c.expect("balances", "shop,reference,amount\nT1,FV-1,0", "0/0/1 2:catalog.unknown_shop")
	c.Verify()
}
