package table

import (
	"errors"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

const (
	textFormat  = 49 // "@", with which a spreadsheet leaves what is typed alone
	columnWidth = 20
)

// workbookWriter leaves a large sheet in a temporary file until Close. When a sheet is full it goes on in another.
type workbookWriter struct {
	out         io.Writer
	book        *excelize.File
	sheet       *excelize.StreamWriter
	header      []any
	textStyle   int
	numberStyle int
	rows        int
	rowsInSheet int
}

func newWorkbookWriter(out io.Writer, header []string, rowsInSheet int) (Writer, error) {
	w := &workbookWriter{out: out, book: excelize.NewFile(), rowsInSheet: rowsInSheet}
	bold, boldErr := w.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	var textErr, numberErr error
	w.textStyle, textErr = w.book.NewStyle(&excelize.Style{NumFmt: textFormat})
	// A cell with no style of its own would take the column's.
	w.numberStyle, numberErr = w.book.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{Horizontal: "right"}})
	for _, name := range header {
		w.header = append(w.header, excelize.Cell{StyleID: bold, Value: name})
	}
	if err := errors.Join(boldErr, textErr, numberErr, w.beginSheet(w.book.GetSheetName(0))); err != nil {
		return nil, errors.Join(err, w.book.Close())
	}
	return w, nil
}

func (w *workbookWriter) beginSheet(name string) error {
	sheet, err := w.book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	w.sheet, w.rows = sheet, 0
	columns := max(len(w.header), 1)
	return errors.Join(
		// Rows that a person adds are text too, so a barcode typed there keeps its digits.
		w.sheet.SetColStyle(1, columns, w.textStyle),
		w.sheet.SetColWidth(1, columns, columnWidth),
		w.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		w.add(w.header),
	)
}

func (w *workbookWriter) nextSheet() error {
	if err := w.sheet.Flush(); err != nil {
		return err
	}
	name := "Sheet" + strconv.Itoa(w.book.SheetCount+1)
	if _, err := w.book.NewSheet(name); err != nil {
		return err
	}
	return w.beginSheet(name)
}

func (w *workbookWriter) Write(values ...any) error {
	if w.rows == w.rowsInSheet {
		if err := w.nextSheet(); err != nil {
			return err
		}
	}
	cells := make([]any, len(values))
	for i, value := range values {
		text, isNumber := plain(value)
		switch {
		case isNumber:
			number, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return err
			}
			cells[i] = excelize.Cell{StyleID: w.numberStyle, Value: number}
		case text != "":
			cells[i] = excelize.Cell{StyleID: w.textStyle, Value: text}
		}
	}
	return w.add(cells)
}

func (w *workbookWriter) add(cells []any) error {
	w.rows++
	return w.sheet.SetRow("A"+strconv.Itoa(w.rows), cells)
}

func (w *workbookWriter) Close() error {
	err := w.sheet.Flush()
	if err == nil {
		err = w.book.Write(w.out)
	}
	return errors.Join(err, w.book.Close())
}
