package files_test

import (
	"strings"
	"testing"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/views/files"
	"surtido/views/messages"
)

func TestImportUnderstandsEveryTemplate(t *testing.T) {
	t.Parallel()
	for _, language := range messages.Languages {
		ctx := messages.WithLanguage(t.Context(), language)
		for _, kind := range imports.Describe() {
			opened, err := table.Open([]byte(strings.Join(files.Headers(ctx, kind), ",")), table.Options{Columns: kind.Columns})
			if err != nil {
				t.Fatal(err)
			}
			keys := []string{"files.kind." + kind.Name, "files.about." + kind.Name}
			for i, column := range kind.Columns {
				if keys = append(keys, "files.holds."+column.Name); opened.Mapping[column.Name] != i+1 {
					t.Errorf("%s, %s: %q isn't read as %s", language, kind.Name, opened.Header[i], column.Name)
				}
			}
			for _, key := range keys {
				if messages.Text(ctx, key, nil) == key {
					t.Errorf("%s has no text", key)
				}
			}
		}
	}
}
