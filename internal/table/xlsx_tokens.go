package table

import (
	"encoding/xml"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// maxCellBytes is well above the 32,767 characters that a spreadsheet's cell holds.
const maxCellBytes = 256 << 10

// tokens walks a part's XML in bounded memory: encoding/xml would hold a token of any size.
type tokens struct {
	decoder *xml.Decoder
	budget  *io.LimitedReader
}

func newTokens(content io.Reader) *tokens {
	budget := &io.LimitedReader{R: content}
	return &tokens{decoder: xml.NewDecoder(budget), budget: budget}
}

func (t *tokens) next() (xml.Token, error) {
	t.budget.N = maxCellBytes
	token, err := t.decoder.RawToken()
	if t.budget.N <= 0 {
		return nil, errUnpacksTooLarge
	}
	return token, err
}

// content reads up to the end of a cell or a shared text. pending means a formula that was saved with no result.
func (t *tokens) content(element string) (text string, pending bool, err error) {
	var value strings.Builder
	var inValue, inPhonetic, hasFormula, hasValue bool
	for value.Len() <= maxCellBytes {
		token, err := t.next()
		if err != nil {
			return "", false, io.ErrUnexpectedEOF
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			inValue = name == "v" || name == "t"
			inPhonetic = inPhonetic || name == "rPh"
			hasFormula = hasFormula || name == "f"
			hasValue = hasValue || inValue
		case xml.CharData:
			if inValue && !inPhonetic {
				value.Write(token)
			}
		case xml.EndElement:
			if token.Name.Local == element {
				return unescape(value.String()), hasFormula && !hasValue, nil
			}
			inValue = false
			inPhonetic = inPhonetic && token.Name.Local != "rPh"
		}
	}
	return "", false, errUnpacksTooLarge
}

// escaped is how a workbook writes a character that XML can't hold.
var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(match string) string {
		code, _ := strconv.ParseInt(match[2:6], 16, 32) // the pattern admits only four hex digits
		return string(rune(code))
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
