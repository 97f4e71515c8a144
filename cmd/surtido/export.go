package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"surtido/internal/table"
	"surtido/store"
	"surtido/store/model"
)

type exportCommand struct {
	Kind string `arg:"" help:"Any kind that import takes."`
	File string `arg:"" optional:"" help:"A workbook if it ends in .xlsx, and otherwise CSV. Without it, CSV on standard output."`
}

func (c *exportCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		export := func(out io.Writer, format table.Format) error {
			return opened.Imports.Export(ctx, model.System, c.Kind, func(header []string) (table.Writer, error) {
				return table.NewWriter(out, format, header...)
			})
		}
		if c.File == "" || c.File == "-" {
			return export(os.Stdout, table.CSV)
		}
		format := table.ExcelCSV
		if strings.EqualFold(filepath.Ext(c.File), table.XLSX.Extension) {
			format = table.XLSX
		}
		return replaceFile(c.File, func(out io.Writer) error { return export(out, format) })
	})
}

// replaceFile leaves the old file, or none, unless the new one was written whole.
func replaceFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() { // A pipe, a device or a link must stay what it is.
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".surtido-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
