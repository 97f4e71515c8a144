package documents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/documents"
	"surtido/store/model"
	view "surtido/views/documents"
	"surtido/views/messages"
)

// invoice is issued at 04:30 UTC on 1 February 2027, with 30 days' terms.
func invoice(t *testing.T, country string, lines ...model.Line) *documents.Issued {
	t.Helper()
	place, _ := model.CountryByCode(country)
	totals, err := model.Price(lines)
	if err != nil {
		t.Fatal(err)
	}
	order := &model.Order{ID: 42, Currency: place.Currency, Net: totals.Net, Tax: totals.Tax, Lines: lines}
	order.Country, order.TimeZone, order.TermsDays, order.ShopCode = country, place.Zone, 30, "T-017"
	document, err := model.NewDocument(model.Invoice, order, time.Date(2027, 2, 1, 4, 30, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	document.Number = "F-" + country + "-000101"
	issued := &documents.Issued{
		Document: document, Order: order, Totals: totals, Footer: "Gracias por su compra.\r\n¿Dudas? Llámenos.",
		Company: documents.Party{Name: "Distribuidora El Cóndor", TaxID: "800.197.268-4", Address: "Calle 17 # 68-40", Phone: "555 0100"},
		Shop:    documents.Party{Name: "Tienda Doña Inés", TaxID: "52.123.456", Address: "Av. Ñuñoa 12 (esquina)"},
	}
	for _, line := range lines {
		issued.Lines = append(issued.Lines, model.CreditLine{Line: line, Amount: line.Net()})
	}
	return issued
}

func line(name string, units, price int64, tax, discount model.Rate) model.Line {
	return model.Line{SKU: "A1", Name: name, Units: units, Quote: model.Quote{Price: price, TaxRate: tax, Discount: discount, UnitsPerCase: 12}}
}

// printed also saves the PDF, if SCREENSHOTS names a folder.
func printed(t *testing.T, language messages.Language, issued *documents.Issued) []testenv.PDFPage {
	t.Helper()
	file, err := view.PDF(messages.WithLanguage(t.Context(), language), issued)
	if folder := os.Getenv("SCREENSHOTS"); folder != "" && err == nil {
		err = os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%d-%s.pdf", issued.Number, len(issued.Lines), language)), file.Bytes, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	pages := testenv.ReadPDF(t, file.Bytes)
	for n, page := range pages {
		for _, piece := range page {
			if piece.X < 42 || piece.X > 570 || piece.Y < 42 || piece.Y > 800 {
				t.Fatalf("page %d has %+v in its margin", n+1, piece)
			}
		}
	}
	return pages
}

func wantOn(t *testing.T, page fmt.Stringer, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page.String(), text) {
			t.Errorf("%q is not in %.3000s", text, page)
		}
	}
}

func TestADiscountedLineHasOneTotal(t *testing.T) {
	t.Parallel()
	page := printed(t, messages.Spanish, invoice(t, "MX", line("Café de olla", 16, 34_835, 1600, 400)))[0]
	wantOn(t, page, "|A1|Café de olla|1 × 12 + 4|16|$348.35|4%|16%|$5,350.66|", "|A precio de lista|$5,573.60|Descuento|-$222.94|",
		"|Subtotal|$5,350.66|IVA 16% sobre $5,350.66|$856.11|Total MXN|$6,206.77|", "Documento sin validez fiscal", "Página 1 de 1")
}

func TestEachCountryWritesItsOwnWay(t *testing.T) {
	t.Parallel()
	for country, texts := range map[string][]string{
		"CO": {"NIT 800.197.268-4", "IVA 19% on $ 1.234.567,89", "Total COP|$ 1.469.142,79", "|$ 7|"},
		"MX": {"RFC 52.123.456", "Total MXN|$1,469,142.79"},
		"PE": {"RUC 800", "IGV 0% on S/ 7.00|S/ 0.00", "Total PEN|S/ 1,469,142.79"},
		"EC": {"RUC 800", "Total USD|$1.469.142,79"},
		"CL": {"RUT 800", "Total CLP|$146.914.279"},
	} {
		issued := invoice(t, country, line("Piña", 1, 123_456_789, 1900, 0), line("Ají", 7, 100, 0, 0))
		wantOn(t, printed(t, messages.English, issued)[0], append(texts, "Tienda Doña Inés", "Av. Ñuñoa 12 (esquina)", "|¿Dudas? Llámenos.|")...)
	}
}

func TestAnInvoiceIsDatedByItsWarehousesDay(t *testing.T) {
	t.Parallel()
	issued := invoice(t, "CO", line("Arroz", 1, 300_000, 1900, 0))
	issued.Reference = "CUFE-9f3a"
	page := printed(t, messages.Spanish, issued)[0]
	wantOn(t, page, "|Fecha|31 ene 2027|", "|Vence|2 mar 2027|", "Referencia fiscal: CUFE-9f3a")
	if strings.Contains(page.String(), "sin validez") {
		t.Error("an invoice with a partner's reference is marked as not fiscal")
	}
}

// The short ones put the foot of the first page at every place in and around the sums.
func TestLongOrdersPaginate(t *testing.T) {
	t.Parallel()
	var lines []model.Line
	for i := range 600 {
		name := fmt.Sprintf("Jamón añejo nº %d", i)
		if i%50 == 7 {
			name += strings.Repeat(" con piña y limón", 9) + " fin"
		}
		lines = append(lines, line(name, int64(1+i%40), 1250+int64(i), model.Rate(i%3*900), model.Rate(i%4/3*500)))
		lines[i].SKU = fmt.Sprintf("P%04d", i)
	}
	for _, count := range []int{20, 22, 23, 24, 25, 26, 28, 31, 32, 33, 34, 600} {
		pages := printed(t, messages.Spanish, invoice(t, "PE", lines[:count]...))
		next := 0
		for n, page := range pages {
			wantOn(t, page, fmt.Sprintf("|Página %d de %d|", n+1, len(pages)), "F-PE-000101", "sin validez fiscal")
			if strings.Contains(page.String(), "Jamón") {
				wantOn(t, page, "|Código|Producto|")
			}
			for ; next < count && strings.Contains(page.String(), "|"+lines[next].SKU+"|"); next++ {
				if next == count-1 {
					wantOn(t, page, lines[next-1].SKU, "|A precio de lista|", "|Total PEN|")
				}
			}
			if begun, ended := strings.Count(page.String(), "7 con piña"), strings.Count(page.String(), "fin|"); begun != ended {
				t.Errorf("%d lines: page %d begins %d long names and ends %d", count, n+1, begun, ended)
			}
		}
		if next != count {
			t.Errorf("of %d lines, %d are printed in order", count, next)
		}
		wantOn(t, pages[len(pages)-1], "|Total PEN|", "Gracias")
	}
}

func TestAnyTextAndTheLargestFiguresStayOnThePaper(t *testing.T) {
	t.Parallel()
	wide := func(n int) string { return strings.Repeat("W", n) }
	lines := []model.Line{
		line("Te\u0301 茶 🍵\ufe0f\n(a\\b) Ωж€", 999_999, 99_999_999, 1234, 1234), line(wide(model.MaxNameLength), 1, model.MaxPrice, 0, 0),
	}
	lines[1].SKU = wide(model.MaxCodeLength)
	for rate := range model.Rate(70) {
		lines = append(lines, line("x", 1, 1, rate, 0))
	}
	issued := invoice(t, "CO", lines...)
	issued.Shop = documents.Party{Name: wide(model.MaxNameLength), TaxID: wide(64), Address: wide(model.MaxNoteLength), Phone: wide(64)}
	issued.Company, issued.Reference, issued.Footer = issued.Shop, wide(model.MaxNoteLength), strings.Repeat("pie\n", 250)
	issued.Order.ShopCode = wide(model.MaxCodeLength)
	var all strings.Builder
	for _, page := range printed(t, messages.English, issued) {
		all.WriteString(page.String())
	}
	wantOn(t, &all, "|Té \ufffd \ufffd (a\\b) Ωж€|", "|$ 876.599.114.634,01|", "|Total COP|")
	if paragraphs := strings.Count(all.String(), "|pie"); paragraphs != 250 {
		t.Errorf("%d of the footer's paragraphs are printed", paragraphs)
	}
}
