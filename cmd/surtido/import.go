package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"surtido/store"
	"surtido/store/imports"
	"surtido/store/model"
)

type importCommand struct {
	Kind   string `arg:"" enum:"${kinds}" help:"One of: ${enum}."`
	File   string `arg:"" help:"A CSV or XLSX file."`
	DryRun bool   `help:"Say what would happen, and change nothing."`
	JSON   bool   `help:"Print the result as JSON."`
}

// importReport is the result as --json prints it.
type importReport struct {
	Job            *string             `json:"job"` // null in a dry run
	Applied        int                 `json:"applied"`
	AlreadyApplied int                 `json:"already_applied"`
	Rejected       int                 `json:"rejected"`
	Rejections     []imports.Explained `json:"rejections"`
}

func (c *importCommand) Run(ctx context.Context, s *settings) error {
	result, err := c.apply(ctx, s)
	if len(result.Ignored) > 0 {
		slog.Warn("some columns were not understood, and were ignored", "columns", result.Ignored)
	}
	if err != nil {
		if result.Applied > 0 && !c.DryRun {
			slog.Warn("the import stopped partway; it is safe to run it again", "applied", result.Applied)
		}
		return exitError{err, exitNothingDone}
	}
	if err := c.print(newImportReport(result)); err != nil {
		return err
	}
	if result.Rejected > 0 {
		return fmt.Errorf("not every row was imported: %d rejected", result.Rejected)
	}
	return nil
}

func (c *importCommand) apply(ctx context.Context, s *settings) (result imports.Result, err error) {
	file, err := os.Open(c.File)
	if err != nil {
		return result, err
	}
	defer file.Close()
	err = s.withInstallation(ctx, needs{purpose: store.ForEither, bus: true, watched: true}, func(i installation) (err error) {
		result, err = i.store.Imports.Run(ctx, model.System, imports.Request{
			Kind: c.Kind, Name: filepath.Base(c.File), File: file, DryRun: c.DryRun,
			Explain: func(reason *model.Error) string { return strings.Join(explain(ctx, reason), " ") },
		})
		return err
	})
	return result, err
}

func newImportReport(result imports.Result) importReport {
	report := importReport{
		Applied: result.Applied, AlreadyApplied: result.AlreadyApplied, Rejected: result.Rejected,
		Rejections: result.Rejections,
	}
	if result.Job != 0 {
		report.Job = new(strconv.FormatInt(result.Job, 10))
	}
	return report
}

func (c *importCommand) print(report importReport) error {
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	for _, rejection := range report.Rejections {
		fmt.Printf("Row %d: %s\n", rejection.Row, printable(rejection.Reason))
	}
	if c.DryRun {
		fmt.Print("Dry run; nothing was changed. ")
	}
	_, err := fmt.Printf("%d applied, %d already applied, %d rejected.\n", report.Applied, report.AlreadyApplied, report.Rejected)
	return err
}
