package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxColumns is the width of a spreadsheet.
const maxColumns = 16_384

// separatorLine tells Excel the separator. Excel doesn't show it, so it has no row number.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;\t|])"?\r?\n`)

func textGrids(data []byte) ([]grid, error) {
	text, err := decode(data)
	if err != nil {
		return nil, fault("file.unreadable", nil)
	}
	// With a line end after it, a quote left open on the last line is noticed like any other.
	text = append(text, '\n')
	for i, b := range text {
		if b == '\r' && text[i+1] != '\n' { // the line ends of an old Mac
			text[i] = '\n'
		}
	}

	separators := ",;\t|"
	if line := separatorLine.FindSubmatch(text); line != nil {
		separators, text = string(line[1]), text[len(line[0]):]
	}
	// The CSV reader holds a whole record, at many times its size in the file.
	for line := range bytes.Lines(text) {
		if len(line) > 64*maxColumns {
			return nil, fault("file.unreadable", nil)
		}
	}
	var grids []grid
	for _, separator := range separators {
		grids = append(grids, grid{separator: separator, records: textRecords(text, separator)})
	}
	return grids, nil
}

// decode gives UTF-8. Excel writes either a byte-order mark or Windows-1252, and its first accent may come on the
// last row, so the whole file is judged.
func decode(data []byte) ([]byte, error) {
	unmarked := charmap.Windows1252.NewDecoder()
	if utf8.Valid(data) {
		unmarked = unicode.UTF8.NewDecoder()
	}
	text, _, err := transform.Append(unicode.BOMOverride(unmarked), make([]byte, 0, len(data)+len(data)/8+1), data)
	return text, err
}

func textRecords(text []byte, separator rune) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		reader := newCSVReader(text, separator)
		reader.LazyQuotes = true // an inch mark, as in: Plato 9" hondo
		innerLines := 0          // line breaks inside cells, which begin no row
		for {
			start := reader.InputOffset()
			fields, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil || len(fields) > maxColumns {
				yield(record{}, fault("file.unreadable", nil))
				return
			}
			line, _ := reader.FieldPos(0)
			r := record{number: line - innerLines, cells: make([]cell, len(fields))}
			if swallowsCells(fields, text[start:reader.InputOffset()], separator) {
				yield(record{}, fault("file.open_quote", args{"Row": r.number}))
				return
			}
			for i, field := range fields {
				innerLines += strings.Count(field, "\n")
				r.cells[i] = newTextCell(unguard(field))
			}
			if !yield(r, nil) {
				return
			}
		}
	}
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // a tab counts as space, and empty cells would vanish
	return reader
}

// swallowsCells reports whether a stray quote has run several cells or rows into one, which lazy quotes allow.
func swallowsCells(fields []string, source []byte, separator rune) bool {
	suspect := slices.ContainsFunc(fields, func(field string) bool {
		return strings.Contains(field, "\n") || strings.Contains(field, `"`) && strings.ContainsRune(field, separator)
	})
	if !suspect {
		return false
	}
	_, err := newCSVReader(source, separator).Read()
	return err != nil
}

// unguard removes what exports add to keep a spreadsheet from interpreting a text: '=1+1 and ="007".
func unguard(field string) string {
	if rest, ok := strings.CutPrefix(field, "'"); ok && isFormula(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(field, `="`); ok && rest != "" && strings.Index(rest, `"`) == len(rest)-1 {
		return rest[:len(rest)-1]
	}
	return field
}
