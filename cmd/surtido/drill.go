package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"surtido/internal/drill"
)

type drillCommand struct {
	Names      []string `arg:"" optional:"" name:"name" help:"Run only these, of: ${drills}."`
	Full       bool     `help:"Run the full form, which takes about an hour and a half."`
	JSON       bool     `help:"Print the results, with every case, as JSON."`
	Report     string   `placeholder:"FILE" default:"drill-report.html" help:"Where to write the HTML report."`
	CountsOnly bool     `help:"Judge what was lost, duplicated or missed, and no time limit."`
	Seed       uint64   `default:"1" help:"Decides the load, the mix of writes and the order of faults."`
}

// Run takes none of the settings: a drill never touches the installation that they name.
func (c *drillCommand) Run(ctx context.Context) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	// Better now than after an hour.
	if folder, err := os.Stat(filepath.Dir(c.Report)); err != nil || !folder.IsDir() {
		return exitError{fmt.Errorf("there is no folder for the report %s", c.Report), exitNothingDone}
	}
	display := startProgressDisplay(os.Stderr)
	report, err := drill.Run(ctx, drill.Options{
		Binary: binary, Names: c.Names, Full: c.Full, CountsOnly: c.CountsOnly, Seed: c.Seed, Progress: display.update,
	})
	if display.stop(); report == nil {
		return exitError{err, exitNothingDone}
	}
	if err := errors.Join(err, c.print(report), c.save(report)); err != nil {
		return err
	}
	if !report.Passed {
		return errors.New("not every drill passed")
	}
	return nil
}

func (c *drillCommand) print(report *drill.Report) error {
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	return report.WriteTable(os.Stdout)
}

func (c *drillCommand) save(report *drill.Report) error {
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(c.Report, page.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "The report is in", c.Report)
	return nil
}
