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
	Merge      []string `placeholder:"FILE" help:"Run nothing: make one report from the --json output of earlier runs."`
}

// Run takes none of the settings: a drill never touches the installation that they name.
func (c *drillCommand) Run(ctx context.Context) error {
	// Better now than after an hour.
	if folder, err := os.Stat(filepath.Dir(c.Report)); err != nil || !folder.IsDir() {
		return exitError{fmt.Errorf("there is no folder for the report %s", c.Report), exitNothingDone}
	}
	makeReport := c.measure
	if len(c.Merge) > 0 {
		makeReport = c.merge
	}
	report, err := makeReport(ctx)
	if report == nil {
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

func (c *drillCommand) measure(ctx context.Context) (*drill.Report, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	display := startProgressDisplay(os.Stderr)
	defer display.stop()
	return drill.Run(ctx, drill.Options{
		Binary: binary, Names: c.Names, Full: c.Full, CountsOnly: c.CountsOnly, Seed: c.Seed, Progress: display.update,
	})
}

func (c *drillCommand) merge(context.Context) (*drill.Report, error) {
	if len(c.Names) > 0 {
		return nil, errors.New("--merge takes its files with commas between, and runs no drill")
	}
	reports := make([]*drill.Report, len(c.Merge))
	for i, path := range c.Merge {
		saved, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		reports[i] = &drill.Report{}
		if err := json.Unmarshal(saved, reports[i]); err != nil || len(reports[i].Results) == 0 {
			return nil, fmt.Errorf("%s is not the output of drill --json", path)
		}
	}
	return drill.Merge(reports...)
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
