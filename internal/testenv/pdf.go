package testenv

import (
	"bytes"
	"compress/zlib"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// PDFText is a piece of text on a page. It begins at X and Y, in points from the bottom left corner.
type PDFText struct {
	X, Y float64
	Text string
}

// PDFPage is the texts of a page, in the order they were drawn.
type PDFPage []PDFText

// String joins the texts with a bar, and makes every space a plain one.
func (p PDFPage) String() string {
	texts := make([]string, len(p))
	for i, piece := range p {
		texts[i] = strings.ReplaceAll(piece.Text, "\u00a0", " ")
	}
	return "|" + strings.Join(texts, "|") + "|"
}

var (
	pageStream = regexp.MustCompile(`(?s)/Type /Page\n.*?stream\n(.*?)\nendstream`)
	shownText  = regexp.MustCompile(`(?s)BT (\S+) (\S+) Td \(((?:[^\\)]|\\.)*)\) Tj`)
	pdfEscapes = strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`, `\r`, "\r")
)

// ReadPDF gives the pages of a PDF that fpdf wrote with a Unicode font.
func ReadPDF(t testing.TB, file []byte) (pages []PDFPage) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, stream := range pageStream.FindAllSubmatch(file, -1) {
		reader, err := zlib.NewReader(bytes.NewReader(stream[1]))
		must(err)
		content, err := io.ReadAll(reader)
		must(err)
		var page PDFPage
		for _, shown := range shownText.FindAllStringSubmatch(string(content), -1) {
			var piece PDFText
			piece.X, err = strconv.ParseFloat(shown[1], 64)
			must(err)
			piece.Y, err = strconv.ParseFloat(shown[2], 64)
			must(err)
			piece.Text, err = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().String(pdfEscapes.Replace(shown[3]))
			must(err)
			page = append(page, piece)
		}
		pages = append(pages, page)
	}
	if len(pages) == 0 {
		t.Fatalf("no page in %.200q", file)
	}
	return pages
}
