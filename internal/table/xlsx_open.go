package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"surtido/store/model"
)

// Limits on what a workbook unpacks to. archive/zip fails a part that is longer than it declares.
const (
	maxUnpacked    = 500 << 20
	maxSharedTexts = 100 << 20
	maxSmallPart   = 10 << 20
	maxSheets      = 256
)

// workbook is read here and not with excelize, whose streaming reader hides a cell's type (the number 1.255 or the
// text "1.255", a code or a date) and takes a damaged sheet for a short one.
type workbook struct {
	parts    map[string]*zip.File
	texts    []string
	formats  []numberFormat // by style
	from1904 bool
}

type relationships struct {
	List []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

var errUnpacksTooLarge = errors.New("the workbook unpacks to too much")

func workbookGrids(data []byte) ([]grid, error) {
	grids, err := openWorkbook(data)
	if err != nil {
		return nil, workbookFault(err)
	}
	return grids, nil
}

func workbookFault(err error) error {
	if errors.Is(err, errUnpacksTooLarge) {
		return model.TooLarge("file.unpacks_too_large")
	}
	return fault("file.unreadable", nil)
}

func openWorkbook(data []byte) ([]grid, error) {
	book, err := unzip(data)
	if err != nil {
		return nil, err
	}
	var index struct {
		Options struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links relationships
	if err := errors.Join(book.decode("xl/workbook.xml", &index), book.decode("xl/_rels/workbook.xml.rels", &links)); err != nil {
		return nil, err
	}
	if book.from1904 = index.Options.From1904; len(index.Sheets) > maxSheets {
		return nil, errUnpacksTooLarge
	}
	targets := map[string]string{} // by id for sheets, by type for the rest
	for _, link := range links.List {
		target := path.Join("xl", link.Target)
		if path.IsAbs(link.Target) {
			target = link.Target[1:]
		}
		targets[link.ID], targets[path.Base(link.Type)] = target, target
	}
	if err := errors.Join(book.readTexts(targets["sharedStrings"]), book.readFormats(targets["styles"])); err != nil {
		return nil, err
	}
	var grids []grid
	for _, sheet := range index.Sheets {
		if !strings.Contains(strings.ToLower(sheet.State), "hidden") {
			grids = append(grids, grid{sheet: sheet.Name, records: book.records(targets[sheet.ID])})
		}
	}
	return grids, nil
}

func unzip(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	book := &workbook{parts: map[string]*zip.File{}}
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
			return nil, errUnpacksTooLarge
		}
		book.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return book, nil
}

// read gives use a part's XML, unless the part is larger than limit.
func (b *workbook) read(name string, limit uint64, use func(*tokens) error) error {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return fs.ErrNotExist
	}
	if part.UncompressedSize64 > limit {
		return errUnpacksTooLarge
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	return errors.Join(use(newTokens(content)), content.Close())
}

func (b *workbook) decode(name string, into any) error {
	return b.read(name, maxSmallPart, func(t *tokens) error {
		t.budget.N = maxSmallPart
		return t.decoder.Decode(into)
	})
}

func (b *workbook) readTexts(name string) error {
	if name == "" {
		return nil
	}
	return b.read(name, maxSharedTexts, func(t *tokens) error {
		for {
			token, err := t.next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
				text, _, err := t.content("si")
				if err != nil {
					return err
				}
				b.texts = append(b.texts, newTextCell(text).text)
			}
		}
	})
}
