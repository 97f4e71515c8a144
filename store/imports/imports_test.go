package imports_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type company struct {
	*storetest.Company
	t     *testing.T
	actor model.Actor
}

func open(t *testing.T) company {
	t.Parallel()
	return company{storetest.Open(t), t, model.System}
}

func (c company) as(login string) company { return company{c.Company, c.t, c.As(login)} }

func keyOf(reason *model.Error) string { return reason.Key }

func describe(result imports.Result, err error) string {
	if refusal := model.AsError(err); refusal != nil {
		return refusal.Key
	} else if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%d/%d/%d", result.Applied, result.AlreadyApplied, result.Rejected)
	for _, rejection := range result.Rejections {
		text += fmt.Sprintf(" %d:%s", rejection.Row, rejection.Reason)
	}
	return text
}

// run imports a file, after a dry run that must change nothing and foretell the result.
func (c company) run(kind, file string) string {
	c.t.Helper()
	const traces = `SELECT (SELECT count(*) FROM journal) + (SELECT count(*) FROM import_jobs) + (SELECT count(*) FROM stock)`
	before := c.Number(traces)
	foretold := describe(c.Imports.Run(c.t.Context(), c.actor, imports.Request{Kind: kind, File: strings.NewReader(file), Explain: keyOf, DryRun: true}))
	if c.Number(traces) != before {
		c.t.Error("the dry run wrote something")
	}
	got := describe(c.Imports.Run(c.t.Context(), c.actor, imports.Request{Kind: kind, File: strings.NewReader(file), Explain: keyOf}))
	if got != foretold {
		c.t.Errorf("the dry run gave %s, the import %s", foretold, got)
	}
	return got
}

// expect takes the counts as applied/already applied/rejected, and then each rejected row.
func (c company) expect(kind, file, want string) {
	c.t.Helper()
	if got := c.run(kind, file); got != want {
		c.t.Errorf("%s:\ngot  %s\nwant %s", kind, got, want)
	}
}

func (c company) stores(sql, want string) {
	c.t.Helper()
	var got string
	c.Must(c.Pool.QueryRow(c.t.Context(), `SELECT coalesce(string_agg(r::text, ' '), '') FROM (`+sql+`) r`).Scan(&got))
	if got != want {
		c.t.Errorf("stored %s\nwant   %s", got, want)
	}
}

func TestEveryKindInSpanish(t *testing.T) {
	c := open(t)
	files := [][2]string{
		{"warehouses", "Código;Nombre;País;Zona horaria\nSCL;Santiago;Chile;\n"},
		{"products", "\ufeffsku;nombre;Código de barras;Unidades por caja;Categoría\n007;Ñandú;0123;12;Dulces"},
		{"prices", "Lista\n\nCódigo;País;Precio;IVA\n007;cl;$1.250;10,5%"},
		{"stock", "Bodega;Código;Cantidad\nscl;007;1.000"},
		{"users", "Usuario;Nombre;Rol;País;Teléfono\nnora;Nora;Vendedora;CL;+56 9"},
		{"shops", "Código;Nombre;Bodega;Vendedor;Límite de crédito;Plazo;Bloqueada;Días de visita;Latitud;Longitud\nS1;Sur;SCL;NORA;500.000;30;No;lun y jue;-33,451;-70,6"},
		{"orders", "Pedido;Tienda;Código;Cajas;Unidades\nP1;s1;007;2;1"},
	}
	for _, file := range files {
		c.expect(file[0], file[1], "1/0/0")
	}
	for _, file := range files {
		c.expect(file[0], file[1], "0/1/0")
	}
	c.stores(`SELECT currency, net, tax FROM orders`, "(CLP,31250,3281)")
	c.stores(`SELECT on_hand, reserved FROM stock WHERE reserved > 0`, "(1000,25)")
	c.stores(`SELECT credit_limit, terms_days, visit_days, latitude, login FROM shops s JOIN users u ON u.id = vendor_id WHERE s.key = 'S1'`, "(500000,30,18,-33.451,nora)")
}

func TestAbsentColumnsStayAndEmptyCellsClear(t *testing.T) {
	c := open(t)
	const stored = `SELECT phone, credit_limit, blocked, vendor_id IS NULL FROM shops WHERE key = 'T1'`
	c.expect("shops", "code,name,warehouse,phone,credit_limit,blocked\nT1,Uno,LIM,555,S/ 10,sí", "1/0/0")
	c.expect("shops", "code,name,warehouse\nT1,Otra,LIM", "1/0/0")
	c.stores(stored, "(555,1000,t,f)")
	c.expect("shops", "code,name,warehouse,phone,credit_limit,blocked,vendor\nT1,Otra,LIM,,,,", "1/0/0")
	c.stores(stored, `("",,f,t)`)
}

func TestRepeatedRows(t *testing.T) {
	c := open(t)
	const file = "warehouse,sku,quantity\nLIM,A,5\nlim,a,5\nLIM,A,6\nLIM,X,1\nLIM,X,1\nNOP,A,1\nLIM,B,\nLIM,B,-1"
	const rejections = " 4:import.contradicts 5:catalog.unknown_product 6:import.repeats_rejected 7:catalog.unknown_warehouse 8:cell.empty 9:stock.bad_quantity"
	c.expect("stock", file, "1/1/6"+rejections)
	c.expect("stock", file, "0/2/6"+rejections)
}

func TestVisitDays(t *testing.T) {
	c := open(t)
	c.expect("shops", "code;name;warehouse;visit_days\nV1;a;LIM;Lunes a Viernes\nV2;a;LIM;Mon Wed\nV3;a;LIM;lun-mié-vie\nV4;a;LIM;6,7\n"+
		"V5;a;LIM;L-V\nV6;a;LIM;M", "4/0/2 6:import.days_or_range 7:import.bad_days")
	c.stores(`SELECT visit_days FROM shops WHERE key LIKE 'V%' ORDER BY key`, "(62) (10) (42) (65)")
}

func TestFilesThatCantBeImported(t *testing.T) {
	c := open(t)
	c.expect("recipes", "sku,name\nA,a", "import.unknown_kind")
	c.expect("orders", "reference,shop,sku\n1,T1,A", "import.needs_one_of")
	c.expect("products", "sku,name\nN1,a\nN2,\"b\nN3,c", "file.open_quote")
	c.expect("products", "sku,name", "0/0/0")
	c.as("viewer").expect("products", "sku,name\nN1,a", "error.forbidden")
	c.stores(`SELECT sku FROM products WHERE key LIKE 'N%'`, "")
}

func TestOrdersAreWholeAndOnce(t *testing.T) {
	c := open(t)
	c.expect("orders", `reference,shop,sku,units,cases
R1,T1,A,60,
R2,T1,A,50,
r1,T1,B,,2
R2,T1,B,1,
R3,T1,B,5,
R3,T1,B,-1,
R4,T1,B,1,
R4,T2,C,1,
R5,T1,C,1,
R5,T1,X,1,
R6,T1,C,1,
,,B,1,
R7,T9,C,1,
R1,T1,A,1,`, "3/0/11 3:order.line_short 5:import.order_rejected 6:import.order_rejected 7:import.negative 8:import.order_rejected 9:import.other_shop "+
		"10:import.order_rejected 11:order.not_offered 12:import.order_rejected 13:cell.empty 14:catalog.unknown_shop")
	c.stores(`SELECT reserved FROM stock WHERE reserved > 0 ORDER BY product_id`, "(61) (8)")

	vendor := c.as("vendor")
	vendor.expect("orders", "reference,shop,sku,units,cases\nR1,T1,B,0,2\nR1,T1,A,61,0\nR3,T1,B,4,\nR8,T2,A,1,", "1/2/1 5:catalog.unknown_shop")
	vendor.expect("orders", "reference,shop,sku,units\nR1,T1,A,2", "0/0/1 2:order.reference_reused")
	c.stores(`SELECT reference FROM orders ORDER BY id`, "(R1) (R3)")
}

func TestWhatHasOrdersKeepsItsCountry(t *testing.T) {
	c := open(t)
	c.Place(model.System, "T1", storetest.Units("A", 1))
	c.expect("warehouses", "code,name,country\nLIM,Lima,CL", "0/0/1 2:catalog.warehouse_keeps_country")
	c.expect("shops", "code,name,warehouse\nT1,Uno,BOG\nT2,Dos,BOG", "1/0/1 2:catalog.shop_keeps_country")
}

// Whatever a file holds, each row is counted once, a dry run foretells it, and a second import applies nothing.
func TestRandomFilesSettleAtOnce(t *testing.T) {
	c := open(t)
	random := rand.New(rand.NewPCG(6, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for round := range 2 {
		for kind, row := range map[string]func() string{
			"prices": func() string {
				return pick("A", "b", "X") + "," + pick("PE", "CL", "AR") + "," + pick("1", "2.5", "-1", "")
			},
			"orders": func() string {
				return fmt.Sprint(round, "-", random.IntN(700), ",T", 1+2*round, ",", pick("A", "b", "C", "A", "B", "X"), ",", random.IntN(4))
			},
		} {
			file := map[string]string{"prices": "sku,country,price", "orders": "reference,shop,sku,units"}[kind]
			random = rand.New(rand.NewPCG(uint64(round), 1))
			const rows = 1200
			for range rows {
				file += "\n" + row()
			}
			var applied, already, rejected int
			_, err := fmt.Sscanf(c.run(kind, file), "%d/%d/%d", &applied, &already, &rejected)
			if c.Must(err); applied+already+rejected != rows {
				t.Errorf("%s: %d + %d + %d rows", kind, applied, already, rejected)
			}
			if want, got := fmt.Sprintf("0/%d/%d ", applied+already, rejected), c.run(kind, file); !strings.HasPrefix(got, want) {
				t.Errorf("%s again: got %.30s, want %s", kind, got, want)
			}
		}
	}
}
