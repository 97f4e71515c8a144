package table

import (
	"encoding/csv"
	"io"
	"strings"
)

type textWriter struct {
	csv    *csv.Writer
	fields []string
}

func newTextWriter(out io.Writer, format Format, header []string) (Writer, error) {
	if format.marked {
		if _, err := io.WriteString(out, "\ufeff"); err != nil {
			return nil, err
		}
	}
	w := &textWriter{csv: csv.NewWriter(out)}
	w.csv.Comma = format.separator
	return w, w.Write(texts(header)...)
}

func (w *textWriter) Write(values ...any) error {
	w.fields = w.fields[:0]
	for _, value := range values {
		text, isNumber := plain(value)
		if !isNumber && isFormula(text) {
			text = "'" + text
		}
		w.fields = append(w.fields, text)
	}
	return w.csv.Write(w.fields)
}

func (w *textWriter) Close() error {
	w.csv.Flush()
	return w.csv.Error()
}

// isFormula looks past apostrophes, so that a text that begins with one is still itself once the guard is removed.
func isFormula(text string) bool {
	return strings.IndexAny(strings.TrimLeft(text, "' "), "=+-@\t\r") == 0
}
