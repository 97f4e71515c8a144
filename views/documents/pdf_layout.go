package documents

import (
	"bytes"
	"strings"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

// Lengths are in millimetres, and sizes of type in points.
const (
	margin     = 15.0
	footRoom   = 7.0 // for the page's number
	gutter     = 4.5
	leading    = 0.47 // a line's height for each point of its size
	fontFamily = "go"
)

type style struct {
	size   float64
	weight string
	grey   int
}

var (
	plain    = style{size: 9}
	strong   = style{size: 9, weight: "B"}
	quiet    = style{size: 9, grey: 80}
	small    = style{size: 8, grey: 80}
	caption  = style{size: 8, weight: "B", grey: 60}
	emphatic = style{size: 12, weight: "B"}
)

type line struct {
	text string
	style
}

// cell is lines that begin at x, or end there if they are figures.
type cell struct {
	x     float64
	right bool
	lines []line
}

// band is cells side by side, with room above and below them.
type band struct {
	cells   []cell
	padding float64
	rule    float64 // the thickness of a line under it
	from    float64 // where that line begins
}

// heights gives the height of each of the band's lines, which its cells share.
func (b band) heights() (heights []float64) {
	for _, c := range b.cells {
		for i, l := range c.lines {
			if i == len(heights) {
				heights = append(heights, 0)
			}
			heights[i] = max(heights[i], l.size*leading)
		}
	}
	return heights
}

func height(bands ...band) (total float64) {
	for _, b := range bands {
		total += 2 * b.padding
		for _, h := range b.heights() {
			total += h
		}
	}
	return total
}

// layout fills pages with bands, from the top down.
type layout struct {
	pdf              *fpdf.Fpdf
	right, bottom, y float64
	repeated         []band // at the top of each new page
	font             style
}

func newLayout(paper string) *layout {
	pdf := fpdf.New("P", "mm", paper, "")
	// fpdf writes into the bytes of a font as it takes a subset of it.
	pdf.AddUTF8FontFromBytes(fontFamily, "", bytes.Clone(goregular.TTF))
	pdf.AddUTF8FontFromBytes(fontFamily, "B", bytes.Clone(gobold.TTF))
	pdf.SetAutoPageBreak(false, 0)
	pdf.SetCellMargin(0)
	pdf.AddPage()
	width, length := pdf.GetPageSize()
	return &layout{pdf: pdf, right: width - margin, bottom: length - margin - footRoom, y: margin}
}

// use spares the page a command for each word that is measured.
func (l *layout) use(s style) {
	if s != l.font {
		l.font = s
		l.pdf.SetFont(fontFamily, s.weight, s.size)
		l.pdf.SetTextColor(s.grey, s.grey, s.grey)
	}
}

func (l *layout) width(s style, text string) float64 {
	l.use(s)
	return l.pdf.GetStringWidth(printable(text))
}

// wrap breaks each text into lines, inside a word if it must.
func (l *layout) wrap(s style, width float64, texts ...string) (lines []line) {
	l.use(s)
	for _, text := range texts {
		for _, part := range l.pdf.SplitText(strings.TrimSpace(printable(text)), width) {
			lines = append(lines, line{part, s})
		}
	}
	return lines
}

// whole is a text on one line.
func whole(s style, text string) []line { return []line{{printable(text), s}} }

// keep turns the page if bands would be split on this one, and not on the next.
func (l *layout) keep(bands ...band) {
	if needed := height(bands...); needed <= l.bottom-margin-height(l.repeated...) {
		l.reserve(needed)
	}
}

func (l *layout) put(bands ...band) {
	l.keep(bands...)
	for _, b := range bands {
		l.draw(b)
	}
}

func (l *layout) reserve(needed float64) {
	if l.y+needed <= l.bottom {
		return
	}
	l.pdf.AddPage()
	l.y = margin
	for _, b := range l.repeated {
		l.draw(b)
	}
}

func (l *layout) draw(b band) {
	l.y += b.padding
	for i, h := range b.heights() {
		l.reserve(h)
		for _, c := range b.cells {
			if i < len(c.lines) {
				l.write(c, c.lines[i], l.y+0.76*h)
			}
		}
		l.y += h
	}
	l.y += b.padding
	if b.rule > 0 {
		grey := 0
		if b.rule < boldRule {
			grey = 190
		}
		l.pdf.SetDrawColor(grey, grey, grey)
		l.pdf.SetLineWidth(b.rule)
		l.pdf.Line(max(b.from, margin), l.y, l.right, l.y)
	}
}

func (l *layout) write(c cell, text line, baseline float64) {
	if text.text == "" {
		return
	}
	l.use(text.style)
	if c.right {
		c.x -= l.pdf.GetStringWidth(text.text)
	}
	l.pdf.Text(c.x, baseline, text.text)
}

// number goes back to each page, now that their count is known.
func (l *layout) number(foot func(page, pages int) []cell) {
	pages := l.pdf.PageCount()
	for page := 1; page <= pages; page++ {
		l.pdf.SetPage(page)
		l.font = style{} // Each page ended in a font of its own.
		for _, c := range foot(page, pages) {
			l.write(c, c.lines[0], l.bottom+footRoom)
		}
	}
}
