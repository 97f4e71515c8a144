package table

import (
	"maps"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"surtido/store/model"
)

// Row is one row of data. Its readers give the zero value for an absent column, an empty cell or a fault, and the row
// keeps its first fault: read every value, then ask Err.
type Row struct {
	Number int // as a spreadsheet shows it

	table *Table
	cells []cell
	err   *model.Error
}

var (
	spreadsheetError = regexp.MustCompile(`^#(#{2,}|N/[AD]|[¡¿]?[A-ZÁÉÍÓÚ/0]{3,}[!?])$`)
	scientificCode   = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	decimalCode      = regexp.MustCompile(`^[1-9]\d{3,}[.,]0$`)
	dateCode         = regexp.MustCompile(`^(?i)\d{1,2}-(ene|jan|feb|mar|abr|apr|may|jun|jul|ago|aug|sept?|oct|nov|dic|dec)\.?(-\d\d)?$`)
)

func (t *Table) newRow(r record) *Row {
	t.showDates(r.cells)
	row := &Row{Number: r.number, table: t, cells: r.cells}
	if t.grid.separator == 0 || len(r.cells) <= len(t.Header) {
		return row
	}
	// An unquoted separator, as in 12,50, pushes every later value into the wrong column.
	named := len(t.Header)
	for t.Header[named-1] == "" {
		named--
	}
	if filled(r.cells[named:]) > 0 {
		row.err = fault("cell.extra", args{"Separator": string(t.grid.separator)})
	}
	return row
}

// Err is the first fault met in the row, or nil.
func (r *Row) Err() *model.Error { return r.err }

// Has reports whether the file has a column.
func (r *Row) Has(column string) bool { return r.table.Has(column) }

// Empty reports whether the row has nothing in a column.
func (r *Row) Empty(column string) bool { return r.raw(column).text == "" }

// Excerpt gives the start of each of the row's first cells, in the file's order and fit to be stored and shown.
func (r *Row) Excerpt(cells int) []string {
	shown := make([]string, cells)
	for i, c := range r.cells[:min(cells, len(r.cells))] {
		if shown[i] = excerpt(c.text, 60); c.kind == percentCell {
			shown[i] += "%"
		}
	}
	return shown
}

// Fail records a fault in a column. The message gets the column's header as Column and the cell as Value.
func (r *Row) Fail(column, key string, with map[string]any) {
	if r.err != nil {
		return
	}
	all := args{"Column": column, "Value": excerpt(r.raw(column).text, 60)}
	if position := r.table.Mapping[column]; position > 0 && r.table.Header[position-1] != "" {
		all["Column"] = excerpt(r.table.Header[position-1], 60)
	}
	maps.Copy(all, with)
	r.err = fault(key, all)
}

func (r *Row) raw(column string) cell {
	if position := r.table.Mapping[column]; position > 0 && position <= len(r.cells) {
		return r.cells[position-1]
	}
	return cell{}
}

// cell gives a cell that is fit to be read, or an empty one.
func (r *Row) cell(column string) cell {
	c := r.raw(column)
	switch {
	case c.text == "":
		for _, wanted := range r.table.columns {
			if wanted.Required && wanted.Name == column {
				r.Fail(column, "cell.empty", nil)
			}
		}
	case c.kind == brokenCell, c.text[0] == '#' && spreadsheetError.MatchString(c.text):
		r.Fail(column, "cell.error", nil)
	case c.kind == dateCell:
		r.Fail(column, "cell.became_date", nil)
	case strings.ContainsFunc(c.text, unreadable):
		r.Fail(column, "cell.unreadable", nil)
	default:
		return c
	}
	return cell{}
}

// Text reads free text.
func (r *Row) Text(column string) string {
	c := r.cell(column)
	if c.kind == percentCell {
		return c.text + "%"
	}
	return c.text
}

// Code reads an identifier, such as a barcode or a phone number, and refuses one that a spreadsheet has rewritten.
func (r *Row) Code(column string) string {
	text := r.Text(column)
	switch {
	case r.raw(column).kind == numberCell && len(strings.TrimLeft(text, "0")) > 15,
		strings.Contains(text, "+") && scientificCode.MatchString(text):
		r.Fail(column, "cell.lost_digits", nil)
	case strings.HasSuffix(text, "0") && decimalCode.MatchString(text):
		r.Fail(column, "cell.became_number", nil)
	case strings.Contains(text, "-") && dateCode.MatchString(text):
		r.Fail(column, "cell.became_date", nil)
	default:
		return text
	}
	return ""
}

// Choice reads one of a few words, in any case and with or without accents. An empty cell gives the zero value.
func Choice[T any](r *Row, column string, words Words[T]) T {
	text := r.Text(column)
	value, ok := words.LookUp(text)
	if !ok && text != "" {
		r.Fail(column, "cell.not_a_choice", args{"Choices": words.shown})
	}
	return value
}

// Words are the spellings that Choice accepts.
type Words[T any] struct {
	shown  string
	values map[string]T
}

// NewWords takes each spelling's value, and the list that a person who wrote something else is shown.
func NewWords[T any](shown string, spellings map[string]T) Words[T] {
	words := Words[T]{shown: shown, values: map[string]T{}}
	for spelling, value := range spellings {
		words.values[fold(spelling)] = value
	}
	return words
}

// LookUp finds the value of a word.
func (w Words[T]) LookUp(word string) (T, bool) {
	value, ok := w.values[fold(word)]
	return value, ok
}

var yesOrNo = NewWords("yes, sí, no", map[string]bool{
	"yes": true, "y": true, "sí": true, "s": true, "true": true, "verdadero": true, "1": true, "x": true,
	"no": false, "n": false, "false": false, "falso": false, "0": false,
})

// Bool reads yes or no, in either language. An empty cell is no.
func (r *Row) Bool(column string) bool { return Choice(r, column, yesOrNo) }

// unreadable is a control character, or the mark left by a character that an earlier conversion lost.
func unreadable(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }

// excerpt makes a cell fit to be quoted in a message.
func excerpt(text string, limit int) string {
	var quoted []rune
	for _, r := range text {
		if len(quoted) == limit {
			return string(quoted) + "…"
		}
		if unreadable(r) {
			r = utf8.RuneError
		}
		quoted = append(quoted, r)
	}
	return string(quoted)
}
