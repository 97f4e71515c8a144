package table

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestAFullSheetGoesOnInAnother(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for rows, want := range map[int]string{2: "[[[n] [1] [2]]]", 5: "[[[n] [1] [2]] [[n] [3] [4]] [[n] [5]]]"} {
		var file bytes.Buffer
		writer, err := newWorkbookWriter(&file, []string{"n"}, 3)
		check(err)
		for n := range rows {
			check(writer.Write(n + 1))
		}
		check(writer.Close())

		book, err := excelize.OpenReader(&file)
		check(err)
		var sheets [][][]string
		for _, name := range book.GetSheetList() {
			sheet, err := book.GetRows(name)
			check(err)
			sheets = append(sheets, sheet)
		}
		check(book.Close())
		if got := fmt.Sprint(sheets); got != want {
			t.Errorf("%d rows gave %s, want %s", rows, got, want)
		}
	}
}
