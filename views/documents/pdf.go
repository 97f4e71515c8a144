package documents

import (
	"bytes"
	"context"
	"mime"
	"slices"

	"surtido/store/documents"
	"surtido/views/messages"
)

const (
	thinRule  = 0.1
	boldRule  = 0.4
	sideWidth = 72.0 // of the title and the facts
	codeWidth = 30.0 // at most
	nameWidth = 40.0 // at least
)

// File is a PDF, with the values of the headers that have a browser save it.
type File struct {
	ContentType, Disposition string
	Bytes                    []byte
}

// PDF prints a document. In one language, its bytes are the same every time.
func PDF(ctx context.Context, issued *documents.Issued) (File, error) {
	s := newSheet(ctx, issued)
	l := newLayout(customs[issued.Order.Country].paper)
	l.pdf.SetTitle(printable(s.heading()), true)
	l.pdf.SetLang(string(messages.LanguageOf(ctx)))
	l.pdf.SetCreationDate(issued.IssuedAt.UTC())
	l.pdf.SetModificationDate(issued.IssuedAt.UTC())
	l.pdf.SetCatalogSort(true)

	running := l.sides(l.wrap(strong, l.mainWidth(), s.Company.Name), l.wrap(strong, sideWidth, s.heading()))
	l.repeated = []band{running, {padding: 2}}
	l.putHeading(s)
	l.putBody(s)

	mark := ""
	if issued.Reference == "" {
		mark = s.Validity
	}
	l.number(func(page, pages int) []cell {
		return []cell{
			{x: margin, lines: whole(small, mark)},
			{x: l.right, right: true, lines: whole(small, messages.T(ctx, "document.page", "Page", page, "Pages", pages))},
		}
	})
	var file bytes.Buffer
	err := l.pdf.Output(&file)
	return File{"application/pdf", mime.FormatMediaType("attachment", map[string]string{"filename": s.Number + ".pdf"}), file.Bytes()}, err
}

func (l *layout) mainWidth() float64 { return l.right - margin - sideWidth - 2*gutter }

func (l *layout) sides(left, right []line) band {
	return band{cells: []cell{{x: margin, lines: left}, {x: l.right, right: true, lines: right}}}
}

func (l *layout) party(p party, name style) []line {
	return append(l.wrap(name, l.mainWidth(), p.Name), l.wrap(plain, l.mainWidth(), p.Details...)...)
}

func (l *layout) putHeading(s sheet) {
	l.draw(l.sides(l.party(s.Company, emphatic), slices.Concat(
		l.wrap(style{size: 16, weight: "B"}, sideWidth, s.Title), l.wrap(style{size: 11, weight: "B"}, sideWidth, s.Number),
		l.wrap(quiet, sideWidth, s.Validity))))
	l.draw(band{padding: 2, rule: boldRule})

	labels, values := cell{x: l.right - sideWidth}, cell{x: l.right, right: true}
	for _, fact := range s.Facts {
		value := l.wrap(plain, sideWidth-l.width(quiet, fact.Label)-gutter, fact.Value)
		labels.lines = slices.Concat(labels.lines, whole(quiet, fact.Label), make([]line, max(len(value)-1, 0)))
		values.lines = append(values.lines, value...)
	}
	shop := cell{x: margin, lines: append(whole(caption, s.ShopHeading), l.party(s.Shop, strong)...)}
	l.draw(band{cells: []cell{shop, labels, values}, padding: 4})
}

// putBody keeps the sums and the footer on one page with the last two lines, so that they never stand alone.
func (l *layout) putBody(s sheet) {
	head, rows := l.table(s)
	footer := band{cells: []cell{{x: margin, lines: l.wrap(small, l.right-margin, s.Footer...)}}, padding: 3}
	last := max(len(rows)-2, 0)
	ending, running := slices.Concat(rows[last:], l.sums(s)), l.repeated

	l.keep(head, rows[0])
	l.draw(head)
	l.repeated = append(slices.Clone(running), head)
	for _, r := range rows[:last] {
		l.put(r)
	}
	l.keep(append(ending, footer)...)
	l.put(ending...)
	l.repeated = running
	l.put(footer)
}

func (l *layout) table(s sheet) (head band, rows []band) {
	body, widths := plain, l.columnWidths(s, plain)
	// Figures are never broken, so huge ones take smaller type.
	for widths[1] < nameWidth {
		body.size -= 0.5
		widths = l.columnWidths(s, body)
	}
	across := func(st style, texts []string) band {
		b, x := band{padding: 0.8, rule: thinRule}, margin
		for i, text := range texts {
			if s.Columns[i].role.numeric() {
				b.cells = append(b.cells, cell{x: x + widths[i], right: true, lines: whole(st, text)})
			} else {
				b.cells = append(b.cells, cell{x: x, lines: l.wrap(st, widths[i]+0.1, text)}) // The widest code must not wrap by rounding.
			}
			x += widths[i] + gutter
		}
		return b
	}
	var labels []string
	for _, c := range s.Columns {
		labels = append(labels, c.Label)
	}
	head = across(headOf(body), labels)
	head.rule = boldRule
	for _, r := range s.Rows {
		rows = append(rows, across(body, r.Cells))
	}
	return head, rows
}

func headOf(body style) style { return style{body.size - 1, caption.weight, caption.grey} }

// columnWidths gives each column what its texts need, and the rest to the second, which is the product's name.
func (l *layout) columnWidths(s sheet, body style) []float64 {
	widths := make([]float64, len(s.Columns))
	rest := l.right - margin
	for i, c := range s.Columns {
		if c.role == nameRole {
			continue
		}
		widths[i] = l.width(headOf(body), c.Label)
		for _, r := range s.Rows {
			widths[i] = max(widths[i], l.width(body, r.Cells[i]))
		}
		if c.role == codeRole {
			widths[i] = min(widths[i], codeWidth)
		}
		rest -= widths[i] + gutter
	}
	widths[1] = rest
	return widths
}

func (l *layout) sums(s sheet) []band {
	width := max(sideWidth, l.width(emphatic, s.Total.Label+s.Total.Value)+2*gutter)
	for _, sum := range s.Sums {
		width = max(width, l.width(plain, sum.Label+sum.Value)+2*gutter)
	}
	from := l.right - width
	pair := func(e entry, label, value style, padding float64) band {
		return band{padding: padding, cells: []cell{{x: from, lines: whole(label, e.Label)}, {x: l.right, right: true, lines: whole(value, e.Value)}}}
	}
	bands := []band{{padding: 1.5}}
	for _, sum := range s.Sums {
		bands = append(bands, pair(sum, quiet, plain, 0.4))
	}
	return append(bands, band{padding: 0.6, rule: boldRule, from: from}, pair(s.Total, emphatic, emphatic, 1.2))
}
