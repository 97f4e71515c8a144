package table_test

import (
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"surtido/internal/table"
)

func readDates(t *testing.T, data []byte) string {
	t.Helper()
	file, err := table.Open(data, table.Options{Columns: []table.Column{{Name: "due", Required: true, Date: true}}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for row, err := range file.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		if date := row.Date("due"); row.Err() != nil {
			got = append(got, row.Err().Key)
		} else {
			got = append(got, date.Format(time.DateOnly))
		}
	}
	return strings.Join(got, " ")
}

func TestDatesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	const march2, bad = "2027-03-02", "cell.not_a_date"
	for cells, want := range map[string]string{
		"2027-03-02": march2, "2027/3/2": march2, "20270302": march2, "2027-03-02T23:30:00-05:00": march2, "02/03/2027 0:00": march2,
		"2/3/27": march2, "02.03.2027": march2, "2-mar-27": march2, "2 de marzo de 2027": march2, "March 2, 2027": march2,
		"martes, 2 de marzo de 2027": march2, "Tue, Mar 2nd 2027": march2,
		"03/02/2027|03/25/2027":            march2 + " 2027-03-25",
		"03/02/2027|03/25/2027|25/03/2027": "cell.ambiguous_date 2027-03-25 2027-03-25",
		"30/02/2027":                       bad, "2027-13-01": bad, "0001-01-01": bad, "pronto": bad, "46448": bad, "2 foo 2027": bad,
	} {
		if got := readDates(t, []byte("due;other\n"+strings.ReplaceAll(cells, "|", ";\n")+";\n")); got != want {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

func TestAWorkbooksDatesWhateverDayItCountsFrom(t *testing.T) {
	t.Parallel()
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		if err := book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}); err != nil {
			t.Fatal(err)
		}
		if err := book.SetSheetCol("Sheet1", "A1", &[]any{"due", time.Date(2027, 3, 2, 18, 0, 0, 0, time.UTC)}); err != nil {
			t.Fatal(err)
		}
		data, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		if got := readDates(t, data.Bytes()); got != "2027-03-02" {
			t.Errorf("from 1904 %t: got %s", from1904, got)
		}
	}
}
