package ui

import (
	"context"
	"time"

	"surtido/views/messages"
)

// Sheet is a list as a file.
type Sheet[T any] struct {
	Name    string   // the file's, without an extension
	Columns []string // each has a message, export.<column>
	Row     func(context.Context, T) []any
}

// Header names the columns in the viewer's language.
func (s Sheet[T]) Header(ctx context.Context) (header []string) {
	for _, column := range s.Columns {
		header = append(header, messages.T(ctx, "export."+column))
	}
	return header
}

// TimeCell writes an instant for a file, with its zone's offset.
func TimeCell(t time.Time, zone string) string { return messages.In(t, zone).Format(time.RFC3339) }

// ExportPath is where the list at path is exported, with the current filters.
func ExportPath(ctx context.Context, path string) string {
	address := *URLOf(ctx)
	address.Path, address.RawPath = path+"/export", ""
	return address.RequestURI()
}
