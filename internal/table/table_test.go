package table_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"surtido/internal/table"
	"surtido/store/model"
)

var columns = []table.Column{
	{Name: "sku", Aliases: []string{"código"}, Required: true},
	{Name: "name", Aliases: []string{"nombre", "descripción"}, Required: true},
	{Name: "price", Aliases: []string{"precio de venta"}},
	{Name: "tax"},
}

var (
	colombia = table.Locale{DecimalMark: ',', Decimals: 2, Currency: []string{"COP", "$"}}
	peru     = table.Locale{DecimalMark: '.', Decimals: 2, Currency: []string{"PEN", "S/.", "S/"}}
	chile    = table.Locale{DecimalMark: ',', Currency: []string{"CLP", "$"}}
)

// describe reads a file into one line a row, or one line for the file's fault.
func describe(file string, options table.Options) []string {
	options.Columns = columns
	opened, err := table.Open([]byte(file), options)
	if err == nil {
		err = opened.Complete()
	}
	if err != nil {
		return []string{describeFault(err)}
	}
	var lines []string
	for row, err := range opened.Rows() {
		if err != nil {
			return append(lines, "unexpected "+err.Error())
		}
		line := fmt.Sprintf("%d %s|%s|%d|%d", row.Number, row.Code("sku"), row.Text("name"), row.Money("price", colombia), row.Percent("tax"))
		if row.Err() != nil {
			line = fmt.Sprintf("%d %s", row.Number, describeFault(row.Err()))
		}
		lines = append(lines, line)
	}
	return lines
}

func describeFault(err error) string {
	var fault *model.Error
	if !errors.As(err, &fault) {
		return "unexpected " + err.Error()
	}
	text := fault.Key
	for _, name := range []string{"Row", "Column", "Columns", "Sheets"} {
		if value, ok := fault.Args[name]; ok {
			text += fmt.Sprint(" ", value)
		}
	}
	return text
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTextFiles(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file string
		want []string
	}{
		"semicolons":           {"sku;nombre\nA1;Arroz", []string{"2 A1|Arroz|0|0"}},
		"byte-order mark":      {"\ufeffsku;nombre\r\nA1;Arroz\r\n", []string{"2 A1|Arroz|0|0"}},
		"tabs, an empty cell":  {"sku\tprice\tname\n007\t\tSal, fina\n", []string{"2 007|Sal, fina|0|0"}},
		"old Mac lines":        {"sku,name\rA,a\r\rB,b", []string{"2 A|a|0|0", "4 B|b|0|0"}},
		"separator line":       {"sep=;\nsku;name\nA;a,b", []string{"2 A|a,b|0|0"}},
		"title and spaces":     {"Nombre\n\n PRECIO_VENTA ;Descripción; CODIGO\n;;\n$ 1.250,5 ; Café\u00a0x ;A", []string{"5 A|Café x|125050|0"}},
		"the better header":    {"sku,descripción,nombre\nA,largo,corto", []string{"2 A|corto|0|0"}},
		"a break in a cell":    {"sku,name\nA,\"a\nb\"\n\nB,b", []string{"2 A|a b|0|0", "4 B|b|0|0"}},
		"an inch mark":         {"sku,name\nA,Plato 9\" hondo\nB,b", []string{"2 A|Plato 9\" hondo|0|0", "3 B|b|0|0"}},
		"a second header":      {"sku,name\nA,a\nsku,name\nB,b", []string{"2 A|a|0|0", "4 B|b|0|0"}},
		"guarded text":         {"sku,name\n=\"007\",'=1+1\nB,'tis", []string{"2 007|=1+1|0|0", "3 B|'tis|0|0"}},
		"decomposed accents":   {"sku,name\nA,Cafe\u0301", []string{"2 A|Café|0|0"}},
		"percentages":          {"sku;name;tax\nA;a;19 %\nB;b;5,5\nC;c;0,19", []string{"2 A|a|0|1900", "3 B|b|0|550", "4 cell.fraction_or_percent tax"}},
		"an unquoted comma":    {"sku,name,price,\nA,a,12,50,\nB,b,3,,,", []string{"2 cell.extra", "3 B|b|300|0"}},
		"destroyed codes":      {"Código;name\n7,50106E+12;a\n1-ene;b\n1E5;c\n85123.0;d", []string{"2 cell.lost_digits Código", "3 cell.became_date Código", "4 1E5|c|0|0", "5 cell.became_number Código"}},
		"spreadsheet errors":   {"sku,name\nA,#N/A\nB,#¡VALOR!\nC,#1", []string{"2 cell.error name", "3 cell.error name", "4 C|#1|0|0"}},
		"unreadable text":      {"sku,name\nA,a\x00b\nB,Caf\ufffd\n,c", []string{"2 cell.unreadable name", "3 cell.unreadable name", "4 cell.empty sku"}},
		"a quote left open":    {"sku,name\nA,a\nB,\"b\nC,c\n", []string{"file.open_quote 3"}},
		"open on the last row": {"sku,name,price\nA,\"a,5", []string{"file.open_quote 2"}},
		"a missing column":     {"sku,nomvre\nA,a", []string{"file.missing_columns name"}},
		"a repeated column":    {"sku,name,Name\nA,a,b", []string{"file.repeated_column 1 name"}},
		"nothing":              {" \n\n", []string{"file.empty"}},
		"an old workbook":      {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", []string{"file.old_or_protected"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, describe(c.file, table.Options{}), c.want...)
		})
	}
}

var encodings = []encoding.Encoding{
	unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func TestFirstAccentOnTheLastRow(t *testing.T) {
	t.Parallel()
	file := "sku;name\n" + strings.Repeat("A;plain\n", 5000) + "Z;Ñandú – café"
	for _, e := range encodings {
		lines := describe(must(e.NewEncoder().String(file)), table.Options{})
		expect(t, lines[len(lines)-1:], "5002 Z|Ñandú – café|0|0")
	}
}

func TestMapping(t *testing.T) {
	t.Parallel()
	const file = "Lista\nean,texto,price\n75,Sal,9\n"
	opened := must(table.Open([]byte(file), table.Options{Columns: columns}))
	expect(t, opened.Ignored(), "ean", "texto")
	expect(t, describe(file, table.Options{Mapping: map[string]int{"sku": 1, "name": 2}}), "3 75|Sal|900|0")
	expect(t, describe(file, table.Options{Mapping: map[string]int{"sku": 1, "name": 1, "price": 0}}), "3 75|75|0|0")
	expect(t, describe(file, table.Options{Mapping: map[string]int{"sku": 3, "name": 2}}), "3 9|Sal|0|0")
	expect(t, describe(file, table.Options{Mapping: map[string]int{"sku": 4}}), "file.bad_mapping sku")
}

func TestLimits(t *testing.T) {
	t.Parallel()
	expect(t, describe("sku,name\nA,a\n\nB,b", table.Options{MaxRows: 2}), "2 A|a|0|0", "4 B|b|0|0")
	expect(t, describe("sku,name\nA,a\nB,b\nC,c", table.Options{MaxRows: 2}), "file.too_many_rows")
	_, err := table.Read(bytes.NewReader(make([]byte, table.MaxBytes+1)))
	expect(t, []string{describeFault(err)}, "file.too_large")

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 33}))
	must(0, archive.Close())
	expect(t, describe(bomb.String(), table.Options{}), "file.unpacks_too_large")

	giantCell := editSheet(workbook([]any{"sku", "name"}, []any{"A", 12345}), func(sheet string) string {
		return strings.Replace(sheet, "12345", strings.Repeat("1", 1<<20), 1)
	})
	expect(t, describe(giantCell, table.Options{}), "file.unreadable")
}

// formatted is a workbook's cell with a number format.
type formatted struct {
	value  any
	format string
}

func fill(book *excelize.File, sheet string, rows ...[]any) *excelize.File {
	must(book.NewSheet(sheet))
	for y, row := range rows {
		for x, value := range row {
			at := must(excelize.CoordinatesToCellName(x+1, y+1))
			if f, ok := value.(formatted); ok {
				must(0, book.SetCellStyle(sheet, at, at, must(book.NewStyle(&excelize.Style{CustomNumFmt: &f.format}))))
				value = f.value
			}
			must(0, book.SetCellValue(sheet, at, value))
		}
	}
	return book
}

func workbook(rows ...[]any) string {
	return must(fill(excelize.NewFile(), "Sheet1", rows...).WriteToBuffer()).String()
}

func editSheet(file string, edit func(string) string) string {
	var edited bytes.Buffer
	archive := zip.NewWriter(&edited)
	for _, part := range must(zip.NewReader(strings.NewReader(file), int64(len(file)))).File {
		content := string(must(io.ReadAll(must(part.Open()))))
		if strings.HasSuffix(part.Name, "sheet1.xml") {
			content = edit(content)
		}
		must(io.WriteString(must(archive.Create(part.Name)), content))
	}
	must(0, archive.Close())
	return edited.String()
}

func TestWorkbookCellsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	expect(t, describe(workbook(
		[]any{"Precios de enero"},
		nil,
		[]any{nil, "sku", "name", "price", "tax"},
		[]any{nil, 7501059273283, "Café", 0.1 + 2.45, formatted{0.19, "0%"}},
		[]any{nil, formatted{42, "00000"}, "b", formatted{1250.5, `[$$-240A] #,##0 "pesos"`}, 5},
		[]any{nil, "C", "c", "1.250"},
		[]any{nil, "D", "d", 1.255},
		[]any{nil, formatted{46023, "d-mmm"}, "e"},
		[]any{nil, 1.2345678901234567e17, "f"},
	), table.Options{}),
		"4 7501059273283|Café|255|1900", "5 00042|b|125050|500", "6 C|c|125000|0",
		"7 cell.too_many_decimals price", "8 cell.became_date sku", "9 cell.lost_digits sku")
}

func TestWorkbookFormulaWithoutResult(t *testing.T) {
	t.Parallel()
	book := fill(excelize.NewFile(), "Sheet1", []any{"sku", "name", "tax"}, []any{"A", "a"})
	must(0, book.SetCellFormula("Sheet1", "C2", "10+9"))
	expect(t, describe(must(book.WriteToBuffer()).String(), table.Options{}), "2 cell.error tax")
}

func TestWorkbookSheets(t *testing.T) {
	t.Parallel()
	book := fill(excelize.NewFile(), "Sheet1", []any{"Notas", "de", "la", "lista"})
	fill(book, "Norte", []any{"sku", "name"}, []any{"N", "n"})
	expect(t, describe(must(book.WriteToBuffer()).String(), table.Options{}), "2 N|n|0|0")

	both := must(fill(book, "Sur", []any{"sku", "name"}, []any{"S", "s"}).WriteToBuffer()).String()
	expect(t, describe(both, table.Options{}), "file.many_sheets Norte, Sur")
	expect(t, describe(both, table.Options{Sheet: "Sur"}), "2 S|s|0|0")
}

func TestDamagedWorkbookIsNotAShortOne(t *testing.T) {
	t.Parallel()
	file := workbook([]any{"sku", "name"}, []any{"A", "a"}, []any{"B", "b"})
	cut := editSheet(file, func(sheet string) string { return sheet[:strings.LastIndex(sheet, "<row")] })
	expect(t, describe(cut, table.Options{}), "file.unreadable")
	expect(t, describe(file[:len(file)/2], table.Options{}), "file.unreadable")
}

func FuzzOpen(f *testing.F) {
	f.Add("sku;nombre;price;tax\nA1;\"Arroz\n\";$ 1.250,50;19%\n\nB;b;(1e3);0,5")
	f.Add("\xff\xfes\x00k\x00u\x00")
	f.Add(`<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>name</t></is></c></row><row><c><v>1</v></c></row></sheetData></worksheet>`)
	book := workbook([]any{"sku", "name"})
	f.Add(book)
	f.Fuzz(func(t *testing.T, file string) {
		if strings.HasPrefix(file, "<") { // a mutated archive fails its checksum before any XML is read
			file = editSheet(book, func(string) string { return file })
		}
		for _, line := range describe(file, table.Options{}) {
			if strings.HasPrefix(line, "unexpected") || strings.ContainsRune(line, 0) || line != strings.ToValidUTF8(line, "") {
				t.Fatalf("%q", line)
			}
		}
	})
}
