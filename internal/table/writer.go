package table

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Format is a way to save a table.
type Format struct {
	Extension   string
	ContentType string

	separator rune // zero: a workbook
	marked    bool
}

// The formats.
var (
	CSV = Format{Extension: ".csv", ContentType: "text/csv; charset=utf-8", separator: ','}
	// ExcelCSV begins with a byte-order mark, without which Excel garbles accents.
	ExcelCSV = Format{Extension: ".csv", ContentType: CSV.ContentType, separator: ',', marked: true}
	XLSX     = Format{Extension: ".xlsx", ContentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}
)

// Format is the format that the file came in, so that part of it can be given back and read the same.
func (t *Table) Format() Format {
	if t.grid.separator == 0 {
		return XLSX
	}
	format := ExcelCSV
	format.separator = t.grid.separator
	return format
}

// Number is a decimal number, with a dot: "12.50".
type Number string

// Writer writes a table row by row, in bounded memory.
type Writer interface {
	// Write takes nil for an empty cell and a Number, an integer or a float for a number. Anything else is text,
	// which keeps its leading zeros and never becomes a formula.
	Write(values ...any) error
	// Close completes the file. It must be called, even after an error.
	Close() error
}

// NewWriter begins a table with its header.
func NewWriter(out io.Writer, format Format, header ...string) (Writer, error) {
	if format.separator == 0 {
		return newWorkbookWriter(out, header, excelize.TotalRows)
	}
	return newTextWriter(out, format, header)
}

// Values gives the row's cells for a Writer. What a spreadsheet destroyed stays unreadable until someone mends it.
func (r *Row) Values() []any {
	values := make([]any, len(r.cells))
	for i, c := range r.cells {
		switch {
		case c.kind == numberCell && (!allDigits(c.text) || !strings.HasPrefix(c.text, "0")):
			values[i] = Number(c.text)
		case c.kind == percentCell:
			values[i] = c.text + "%"
		case c.kind == dateCell, c.kind == brokenCell:
			values[i] = "#N/A"
		default:
			values[i] = c.text
		}
	}
	return values
}

// plain gives a value as it is written, and whether it is a number.
func plain(value any) (text string, isNumber bool) {
	switch value := value.(type) {
	case nil:
		return "", false
	case Number:
		return string(value), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case int, int32, int64:
		return fmt.Sprint(value), true
	default:
		return fmt.Sprint(value), false
	}
}

func texts(header []string) []any {
	values := make([]any, len(header))
	for i, name := range header {
		values[i] = name
	}
	return values
}
