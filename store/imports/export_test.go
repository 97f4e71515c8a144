package imports_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/storetest"
)

func (c company) export(kind string, format table.Format) (string, error) {
	var file bytes.Buffer
	err := c.Imports.Export(c.t.Context(), c.actor, kind, func(header []string) (table.Writer, error) {
		return table.NewWriter(&file, format, header...)
	})
	return file.String(), err
}

func TestImportingAnExportChangesNothing(t *testing.T) {
	c := open(t)
	c.expect("warehouses", "code,name,country,time_zone\n01,Austral,CL,America/Punta_Arenas", "1/0/0")
	c.expect("products", rows("sku,name,barcode,units_per_case\n007,=SUM(A1),0012345678905,1000", "N%d,n,,", 2100), "2101/0/0")
	c.expect("prices", "sku,country,price,tax_rate\n007,CL,1250,0\n007,EC,1.25,0.5%\n007,CO,0,10.5", "3/0/0")
	c.expect("shops", "code,name,warehouse,phone,credit_limit,blocked,visit_days,visit_order,latitude,longitude\n"+
		"-1,@sur,01,+56 9,500000,yes,dom lun,3,-53.150,-70.9312345", "1/0/0")
	c.expect("orders", "reference,shop,sku,units,cases\nR1,T1,B,1,2\nR1,T1,A,1,", "2/0/0")
	_, err := c.Orders.Amend(t.Context(), model.System, "", 1, []orders.Wanted{storetest.Units("C", 2)})
	c.Must(err)
	c.Place(model.System, "T3", orders.Wanted{SKU: "C", Cases: 1}, storetest.Units("A", 3))
	_, err = c.Orders.Cancel(t.Context(), model.System, c.Place(model.System, "T1", storetest.Units("A", 1)).ID, "no")
	c.Must(err)

	count := map[string]int{"warehouses": 3, "products": 2104, "prices": 9, "stock": 6, "users": 9, "shops": 4, "orders": 3}
	for _, kind := range imports.Kinds() {
		for _, format := range []table.Format{table.CSV, table.XLSX} {
			file, err := c.export(kind, format)
			c.Must(err)
			c.expect(kind, file, fmt.Sprintf("0/%d/0", count[kind]))
		}
	}
}

func TestExportsShowOnlyWhatTheActorMaySee(t *testing.T) {
	c := open(t)
	c.Place(model.System, "T1", storetest.Units("A", 1))
	c.actor = model.Actor{Role: model.RoleAdmin, Country: "CO"}
	for kind, want := range map[string]int{"warehouses": 1, "products": 3, "prices": 3, "stock": 3, "users": 0, "shops": 1, "orders": 0} {
		file, err := c.export(kind, table.CSV)
		if c.Must(err); strings.Count(file, "\n") != want+1 {
			t.Errorf("%s: want %d rows in\n%s", kind, want, file)
		}
	}
	for login, kind := range map[string]string{"vendor": "shops", "shopkeeper": "orders", "manager": "users"} {
		_, err := c.as(login).export(kind, table.CSV)
		c.refuses(err, model.KindForbidden)
	}
}
