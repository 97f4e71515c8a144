package table

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// cellKind is what a workbook says about a cell. In a CSV everything is text.
type cellKind uint8

const (
	textCell    cellKind = iota
	numberCell           // text holds plain digits, with a dot for the decimals
	percentCell          // a number shown as a percentage; text holds what is shown, without the sign
	dateCell             // a number shown as a date or a time
	brokenCell           // an error, or a formula that was never calculated
)

type cell struct {
	text string
	kind cellKind
}

// newTextCell drops what nobody can see, so that two texts that look the same are the same.
func newTextCell(text string) cell {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = norm.NFC.String(strings.Map(visible, strings.Trim(text, "\x00 ")))
	}
	return cell{text: strings.TrimSpace(text)}
}

func visible(r rune) rune {
	switch {
	case r == '\r', r == '\u00ad', r == '\u200b', r == '\u2060', r == '\ufeff', unicode.Is(unicode.Bidi_Control, r):
		return -1
	case unicode.IsSpace(r):
		return ' '
	default:
		return r
	}
}

func filled(cells []cell) int {
	n := 0
	for _, c := range cells {
		if c.text != "" {
			n++
		}
	}
	return n
}
