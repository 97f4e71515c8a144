// Package table reads CSV and XLSX files as people save them.
//
// Open checks the whole file before it gives out a row, so a damaged or oversized file is refused before anything
// is written. Only the file's bytes (and a workbook's shared texts) stay in memory: rows are parsed again on each
// pass. A value that can't be read with certainty is an error that names its column and cause, never a guess.
package table

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"

	"surtido/store/model"
)

// The stated limits of a file.
const (
	MaxBytes = 50 << 20
	MaxRows  = 500_000
)

// Column is something that a caller wants from the file.
type Column struct {
	Name     string
	Aliases  []string // other headers that mean it, the most telling first
	Required bool
	Date     bool // it is read with Row.Date
}

// Options say what to look for.
type Options struct {
	Columns []Column
	// Mapping overrides what the headers suggest: a column's name to its position, from 1, or to 0 to leave it out.
	Mapping map[string]int
	// Sheet chooses a workbook's sheet. Without it, the one that has the columns is read.
	Sheet string
	// MaxRows lowers the limit on rows.
	MaxRows int
}

// Table is an open file. It is safe for concurrent use.
type Table struct {
	Header  []string       // as the file spells it
	Mapping map[string]int // a column's name to its position in Header, from 1
	Len     int            // rows that hold data

	columns   []Column
	grid      grid
	headerRow int
	marks     []markEvidence // by position in Header
	dates     []dateEvidence // likewise
}

// grid is one way to see the file as cells: a workbook's sheet, or a text split at one separator.
type grid struct {
	sheet     string
	separator rune
	records   iter.Seq2[record, error]
}

type record struct {
	number int // as a spreadsheet shows it
	cells  []cell
}

// Read takes in a file, unless it is past the limit.
func Read(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, model.TooLarge("file.too_large", "Megabytes", MaxBytes>>20)
	}
	return data, nil
}

// Open checks a file and finds its header. It succeeds with columns missing, so that a person can map them: call
// Complete before trusting the rows. Faults of the file are *model.Error.
func Open(data []byte, options Options) (*Table, error) {
	grids, err := gridsOf(data)
	if err != nil {
		return nil, err
	}
	t, err := findHeader(grids, options)
	if err != nil {
		return nil, err
	}
	limit := MaxRows
	if options.MaxRows > 0 {
		limit = min(limit, options.MaxRows)
	}
	if err := t.survey(limit); err != nil {
		return nil, err
	}
	return t, nil
}

func gridsOf(data []byte) ([]grid, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return workbookGrids(data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, fault("file.old_or_protected", nil)
	default:
		return textGrids(data)
	}
}

// survey counts the rows and notes how each column writes its numbers and dates.
func (t *Table) survey(limit int) error {
	t.marks, t.dates = make([]markEvidence, len(t.Header)), make([]dateEvidence, len(t.Header))
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		if t.Len++; t.Len > limit {
			return model.TooLarge("file.too_many_rows", "Max", limit)
		}
		for _, column := range t.columns {
			if column.Date && t.Has(column.Name) {
				t.dates[t.Mapping[column.Name]-1].note(row.raw(column.Name).text)
			}
		}
		for _, position := range t.Mapping {
			if position <= len(row.cells) && row.cells[position-1].kind == textCell {
				t.marks[position-1].note(row.cells[position-1].text)
			}
		}
	}
	return nil
}

// Rows yields the rows that hold data, from the first, each time it is ranged over.
func (t *Table) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		for r, err := range t.grid.records {
			if err != nil {
				yield(nil, err)
				return
			}
			if r.number <= t.headerRow || filled(r.cells) == 0 || t.repeatsHeader(r.cells) {
				continue
			}
			if !yield(t.newRow(r), nil) {
				return
			}
		}
	}
}

// repeatsHeader spots the header of a second page, or of a second file pasted below the first.
func (t *Table) repeatsHeader(cells []cell) bool {
	return slices.EqualFunc(cells, t.Header, func(c cell, header string) bool { return c.text == header })
}

// Has reports whether the file has a column.
func (t *Table) Has(column string) bool { return t.Mapping[column] > 0 }

type args = map[string]any

func fault(key string, with args) *model.Error {
	return &model.Error{Kind: model.KindInvalid, Key: key, Args: with}
}
