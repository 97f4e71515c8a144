package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numberFormat is the little of a cell's format that changes what its number means.
type numberFormat struct {
	kind  cellKind
	width int // of a format such as 000000, which shows a code's leading zeros
}

// formatLiterals are the parts of a format that are shown as they are, and its colours, locales and conditions.
var formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)

func (b *workbook) readFormats(name string) error {
	if name == "" {
		return nil
	}
	var styles struct {
		Custom []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			ID int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	if err := b.decode(name, &styles); err != nil {
		return err
	}
	custom := map[int]numberFormat{}
	for _, format := range styles.Custom {
		custom[format.ID] = customFormat(format.Code)
	}
	for _, style := range styles.Cells {
		format, ok := custom[style.ID]
		if !ok {
			format = builtInFormat(style.ID)
		}
		b.formats = append(b.formats, format)
	}
	return nil
}

func builtInFormat(id int) numberFormat {
	switch {
	case id == 9, id == 10:
		return numberFormat{kind: percentCell}
	case 14 <= id && id <= 22, 45 <= id && id <= 47:
		return numberFormat{kind: dateCell}
	default:
		return numberFormat{}
	}
}

func customFormat(code string) numberFormat {
	switch bare := formatLiterals.ReplaceAllString(code, ""); {
	case strings.ContainsAny(bare, "dmyhsDMYHS"):
		return numberFormat{kind: dateCell}
	case strings.Contains(bare, "%"):
		return numberFormat{kind: percentCell}
	case strings.Trim(code, "0") == "" && len(code) <= 32:
		return numberFormat{width: len(code)}
	default:
		return numberFormat{}
	}
}

// cell gives a stored number with the 15 digits that a spreadsheet keeps: 2.5499999999999998 was typed as 2.55.
func (f numberFormat) cell(stored string) cell {
	number, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return cell{text: stored, kind: brokenCell}
	}
	if f.kind == percentCell {
		number *= 100
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64) // it reads its own output
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if len(text) < f.width && allDigits(text) {
		text = strings.Repeat("0", f.width-len(text)) + text
	}
	return cell{text: text, kind: max(f.kind, numberCell)}
}
