package table

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// written is a number taken apart, before it is known which of its marks is the decimal one.
type written struct {
	negative bool
	digits   string // with their dots, commas and spaces
	exponent int
	unit     string // the currency or percent sign beside it, in upper case
}

const units = `(?:[A-Z]{3} ?\$?|[A-Z]{0,2}\$|S/\.?|€|%)`

var (
	writtenNumber = regexp.MustCompile(`^([-+]?) ?(` + units + `?) ?(-?)([.,]?\d(?:[\d.,' ]*\d)?)(?:E([-+]?\d{1,2}))? ?(` + units + `?)(-?)$`)
	lookalikes    = strings.NewReplacer("−", "-", "–", "-", "’", "'", "´", "'")
)

func takeApart(text string) (written, bool) {
	if allDigits(text) {
		return written{digits: text}, true
	}
	if len(text) > 64 {
		return written{}, false
	}
	text = strings.ToUpper(norm.NFKC.String(lookalikes.Replace(text)))
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text = "-" + text[1:len(text)-1]
	}
	parts := writtenNumber.FindStringSubmatch(text)
	if parts == nil {
		return written{}, false
	}
	signs := parts[1] + parts[3] + parts[7]
	exponent, _ := strconv.Atoi(parts[5]) // none is 0
	number := written{negative: signs == "-", digits: parts[4], exponent: exponent, unit: parts[2] + parts[6]}
	return number, len(signs) <= 1
}

// split gives the digits on each side of the decimal mark, if the other marks make proper groups of thousands.
func (w written) split(decimal byte) (whole, fraction string, ok bool) {
	whole, fraction, found := strings.Cut(w.digits, string(decimal))
	if found && !allDigits(fraction) {
		return "", "", false
	}
	if whole == "" || allDigits(whole) {
		return whole, fraction, true
	}
	groups := strings.Split(groupMarks.Replace(whole), " ")
	for i, group := range groups {
		if len(group) != 3 && (i > 0 || group == "" || len(group) > 3) {
			return "", "", false
		}
	}
	return strings.Join(groups, ""), fraction, whole[0] != '0' && w.exponent == 0
}

// In Mexico and Colombia an apostrophe marks the millions: 1'250.000.
var groupMarks = strings.NewReplacer(".", " ", ",", " ", "'", " ")

// decimalMark says which mark the number itself shows to be the decimal one: 0 if it has none, or either could be.
func (w written) decimalMark() byte {
	_, _, dot := w.split('.')
	_, _, comma := w.split(',')
	switch {
	case dot && !comma:
		return '.'
	case comma && !dot:
		return ','
	default:
		return 0
	}
}

// markEvidence is what a column's unmistakable numbers say about its doubtful ones.
type markEvidence struct{ dot, comma bool }

func (e *markEvidence) note(text string) {
	if !strings.ContainsAny(text, ".,") {
		return
	}
	if number, ok := takeApart(text); ok {
		mark := number.decimalMark()
		e.dot, e.comma = e.dot || mark == '.', e.comma || mark == ','
	}
}

func (e *markEvidence) decimalMark() byte {
	switch {
	case e.dot == e.comma:
		return 0
	case e.dot:
		return '.'
	default:
		return ','
	}
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
