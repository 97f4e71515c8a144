package table_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"surtido/internal/table"
)

func write(format table.Format, header []string, rows ...[]any) string {
	var file bytes.Buffer
	writer := must(table.NewWriter(&file, format, header...))
	for _, row := range rows {
		must(0, writer.Write(row...))
	}
	must(0, writer.Close())
	return file.String()
}

func TestWhatIsWrittenReadsTheSame(t *testing.T) {
	t.Parallel()
	var rows [][]any
	var want []string
	for i, name := range []string{"=1+1", "'=1+1", "''@a", "'tis", "+57 310", "-", `="007"`, "a;b,\"c\"", "Ñandú", "_x0041_", "<b>&amp;"} {
		rows, want = append(rows, []any{"007", name, table.Number("-12.50"), nil}), append(want, fmt.Sprintf("%d 007|%s|-1250|0", i+2, name))
	}
	for _, format := range []table.Format{table.CSV, table.ExcelCSV, table.XLSX} {
		expect(t, describe(write(format, []string{"sku", "name", "price", "tax"}, rows...), table.Options{}), want...)
	}
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	t.Parallel()
	row := []any{"=1+1", " @a", "-b", -5, 0.00001, nil}
	expect(t, strings.Split(write(table.CSV, []string{"=h"}, row), "\n"), "'=h", "'=1+1,' @a,'-b,-5,0.00001,", "")

	book := must(excelize.OpenReader(strings.NewReader(write(table.XLSX, []string{"a", "b", "c", "d"}, row))))
	defer book.Close()
	numberFormat := func(cell string) string {
		return fmt.Sprint(must(book.GetStyle(must(book.GetCellStyle("Sheet1", cell)))).NumFmt)
	}
	expect(t, []string{must(book.GetCellFormula("Sheet1", "A2")), must(book.GetCellValue("Sheet1", "A2")), numberFormat("A2"), numberFormat("D2")},
		"", "=1+1", "49", "0")
}

func TestRowsGivenBackKeepTheirFaults(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"sku;name;price\nA;a;12;50\nB;b;1,250\n",
		workbook([]any{"sku", "name", "price", "tax"}, []any{formatted{7, "000"}, "a", 3, formatted{0.005, "0.0%"}},
			[]any{"B", "b", 1.255}, []any{1.2345678901234567e17, "c"}),
	} {
		opened := must(table.Open([]byte(file), table.Options{Columns: columns}))
		var rows [][]any
		for row, err := range opened.Rows() {
			rows = append(rows, must(row, err).Values())
		}
		expect(t, describe(write(opened.Format(), opened.Header, rows...), table.Options{}), describe(file, table.Options{})...)
	}
}
