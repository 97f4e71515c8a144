package table

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// headerDepth is how many rows with text are searched for the header.
const headerDepth = 50

// candidate is a row that may be the header.
type candidate struct {
	grid    grid
	record  record
	matches map[string][]int // a column's name to the positions whose header means it best
	width   int
}

// beats prefers more known headers, and then more cells, so that a title loses to a header nobody knows.
func (c candidate) beats(other candidate) bool {
	if (c.width > 1) != (other.width > 1) {
		return c.width > 1
	}
	if len(c.matches) != len(other.matches) {
		return len(c.matches) > len(other.matches)
	}
	return c.width > other.width
}

func (c candidate) complete(columns []Column) bool {
	return !slices.ContainsFunc(columns, func(column Column) bool { return column.Required && c.matches[column.Name] == nil })
}

func findHeader(grids []grid, options Options) (*Table, error) {
	var best candidate
	var sheets []string
	var failure error
	for _, g := range grids {
		if options.Sheet != "" && g.sheet != "" && g.sheet != options.Sheet {
			continue
		}
		c, err := bestCandidate(g, options.Columns)
		if err != nil && g.sheet != "" {
			return nil, err
		}
		if err != nil {
			failure = err // perhaps only of the wrong separator; the right one's faults come up again in the survey
		}
		if g.sheet != "" && c.width > 0 && c.complete(options.Columns) {
			sheets = append(sheets, g.sheet)
		}
		if c.beats(best) {
			best = c
		}
	}
	switch {
	case len(sheets) > 1:
		return nil, fault("file.many_sheets", args{"Sheets": strings.Join(sheets, ", ")})
	case best.width == 0 && failure != nil:
		return nil, failure
	case best.width == 0:
		return nil, fault("file.empty", nil)
	}
	t := &Table{columns: options.Columns, grid: best.grid, headerRow: best.record.number}
	for _, c := range best.record.cells {
		t.Header = append(t.Header, c.text)
	}
	return t, t.mapColumns(best.matches, options.Mapping)
}

func bestCandidate(g grid, columns []Column) (candidate, error) {
	var best candidate
	seen := 0
	for r, err := range g.records {
		if err != nil {
			return best, err
		}
		width := filled(r.cells)
		if width == 0 {
			continue
		}
		if c := (candidate{grid: g, record: r, matches: match(r.cells, columns), width: width}); c.beats(best) {
			best = c
		}
		if seen++; seen == headerDepth {
			break
		}
	}
	return best, nil
}

// match gives each column the cells that hold its name or, failing that, its first alias that appears.
func match(cells []cell, columns []Column) map[string][]int {
	positions := map[string][]int{}
	for i, c := range cells {
		key := fold(c.text)
		positions[key] = append(positions[key], i+1)
	}
	matches := map[string][]int{}
	for _, column := range columns {
		for _, name := range append([]string{column.Name}, column.Aliases...) {
			if found := positions[fold(name)]; found != nil {
				matches[column.Name] = found
				break
			}
		}
	}
	return matches
}

// fold reduces a header or a keyword to its letters and digits: "Código de barras" and CODIGO_BARRAS are the same.
func fold(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKD.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	words = slices.DeleteFunc(words, func(word string) bool { return word == "de" || word == "del" || word == "of" })
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, strings.Join(words, ""))
}

func (t *Table) mapColumns(matches map[string][]int, chosen map[string]int) error {
	t.Mapping = map[string]int{}
	for name, position := range chosen {
		known := slices.ContainsFunc(t.columns, func(column Column) bool { return column.Name == name })
		if !known || position < 0 || position > len(t.Header) {
			return fault("file.bad_mapping", args{"Column": name})
		}
		if position > 0 {
			t.Mapping[name] = position
		}
	}
	taken := slices.Collect(maps.Values(t.Mapping))
	for _, column := range t.columns {
		if _, ok := chosen[column.Name]; ok {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(matches[column.Name]), func(p int) bool { return slices.Contains(taken, p) })
		if len(found) > 1 {
			return fault("file.repeated_column", args{"Column": t.Header[found[0]-1], "Row": t.headerRow})
		}
		if len(found) == 1 {
			t.Mapping[column.Name] = found[0]
		}
	}
	return nil
}

// Complete fails if a required column is missing.
func (t *Table) Complete() error {
	var missing []string
	for _, column := range t.columns {
		if column.Required && !t.Has(column.Name) {
			missing = append(missing, column.Name)
		}
	}
	if missing == nil {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(t.Header), func(header string) bool { return header == "" })
	return fault("file.missing_columns", args{"Columns": strings.Join(missing, ", "), "Found": excerpt(strings.Join(found, ", "), 200)})
}

// Ignored lists the headers that no column took, so that a misspelt one doesn't go unnoticed.
func (t *Table) Ignored() []string {
	taken := slices.Collect(maps.Values(t.Mapping))
	var ignored []string
	for i, header := range t.Header {
		if header != "" && !slices.Contains(taken, i+1) {
			ignored = append(ignored, excerpt(header, 60))
		}
	}
	return ignored
}
