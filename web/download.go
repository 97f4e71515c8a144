package web

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"time"

	"surtido/internal/table"
)

// FileTimeout is for the routes that take or give a whole file.
const FileTimeout = 10 * time.Minute

// Download streams a list as a file, in the format that the query asks for. name has no extension.
func Download(w http.ResponseWriter, r *http.Request, name string, header []string, fill func(table.Writer) error) error {
	writer, err := Attach(w, name, AskedFormat(r), header)
	if err != nil {
		return err
	}
	return errors.Join(fill(writer), writer.Close())
}

// AskedFormat is a workbook unless the query says format=csv.
func AskedFormat(r *http.Request) table.Format {
	if r.FormValue("format") == "csv" {
		return table.ExcelCSV
	}
	return table.XLSX
}

// Attach begins an answer that the browser saves. After an error, the connection is cut, so that half a file
// doesn't pass for a whole one.
func Attach(w http.ResponseWriter, name string, format table.Format, header []string) (table.Writer, error) {
	w.Header().Set("Content-Type", format.ContentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + format.Extension}))
	w.WriteHeader(http.StatusOK)
	return table.NewWriter(w, format, header...)
}

// Upload gives the first file of a multipart form as it arrives, and its name.
func Upload(r *http.Request) (file io.Reader, name string, err error) {
	parts, err := r.MultipartReader()
	for err == nil {
		part, next := parts.NextPart()
		if err = next; err == nil && part.FileName() != "" {
			return upload{part}, part.FileName(), nil
		}
	}
	return nil, "", Unreadable(err)
}

// upload blames the client for a body that can't be read.
type upload struct{ io.Reader }

func (u upload) Read(into []byte) (int, error) {
	n, err := u.Reader.Read(into)
	if !errors.Is(err, io.EOF) {
		err = Unreadable(err)
	}
	return n, err
}
