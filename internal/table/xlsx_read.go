package table

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
)

// maxSheetRows is the height of a spreadsheet.
const maxSheetRows = 1 << 20

var errBadCell = errors.New("a cell or row is out of place")

func (b *workbook) records(part string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		wanted := true
		err := b.read(part, maxUnpacked, func(t *tokens) error {
			return b.readSheet(t, func(r record) bool {
				wanted = yield(r, nil)
				return wanted
			})
		})
		if err != nil && wanted {
			yield(record{}, workbookFault(err))
		}
	}
}

// readSheet reads to the end of the part, where archive/zip compares the checksum.
func (b *workbook) readSheet(t *tokens, yield func(record) bool) error {
	var row record
	var inData bool
	var rowStart int64
	for {
		token, err := t.next()
		if errors.Is(err, io.EOF) && !inData {
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; {
			case name == "sheetData":
				inData = true
			case name == "row" && inData:
				rowStart = t.decoder.InputOffset()
				row, err = nextRecord(row, attribute(token, "r"))
			case name == "c" && inData:
				row.cells, err = b.appendCell(row.cells, t, token)
			}
		case xml.EndElement:
			if token.Name.Local == "row" && inData && !yield(row) {
				return nil
			}
			inData = inData && token.Name.Local != "sheetData"
		}
		if err != nil {
			return err
		}
		if inData && t.decoder.InputOffset()-rowStart > maxSmallPart {
			return errUnpacksTooLarge
		}
	}
}

func nextRecord(previous record, stated string) (record, error) {
	number := previous.number + 1
	if stated != "" {
		number, _ = strconv.Atoi(stated) // what isn't a number fails the check below
	}
	if number <= previous.number || number > maxSheetRows {
		return record{}, errBadCell
	}
	return record{number: number, cells: make([]cell, 0, min(len(previous.cells), 32))}, nil
}

func (b *workbook) appendCell(cells []cell, t *tokens, start xml.StartElement) ([]cell, error) {
	position := len(cells) + 1
	if reference := attribute(start, "r"); reference != "" {
		position = columnPosition(reference)
	}
	if position <= len(cells) || position > maxColumns {
		return nil, errBadCell
	}
	value, pending, err := t.content("c")
	if err != nil {
		return nil, err
	}
	c := cell{text: "=", kind: brokenCell}
	if !pending {
		if c, err = b.newCell(value, attribute(start, "t"), attribute(start, "s")); err != nil {
			return nil, err
		}
	}
	return append(append(cells, make([]cell, position-1-len(cells))...), c), nil
}

func (b *workbook) newCell(value, kind, style string) (cell, error) {
	if value == "" {
		return cell{}, nil
	}
	switch kind {
	case "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(b.texts) {
			return cell{}, errBadCell
		}
		return cell{text: b.texts[index]}, nil
	case "b":
		return cell{text: strconv.FormatBool(value == "1" || value == "true")}, nil
	case "e":
		return cell{text: value, kind: brokenCell}, nil
	case "d":
		return cell{text: value, kind: dateCell}, nil
	case "", "n":
		var format numberFormat
		if index, err := strconv.Atoi(style); err == nil && index >= 0 && index < len(b.formats) {
			format = b.formats[index]
		}
		if serial, err := strconv.ParseFloat(value, 64); b.from1904 && format.kind == dateCell && err == nil {
			value = strconv.FormatFloat(serial+daysTo1904, 'f', -1, 64)
		}
		return format.cell(value), nil
	default:
		return newTextCell(value), nil
	}
}

// columnPosition reads the letters of a reference such as AB12.
func columnPosition(reference string) int {
	position := 0
	for _, letter := range reference {
		if letter < 'A' || letter > 'Z' || position > maxColumns {
			break
		}
		position = position*26 + int(letter-'A') + 1
	}
	return position
}
