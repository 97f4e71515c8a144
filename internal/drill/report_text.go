package drill

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

func (m Millis) String() string {
	switch d := time.Duration(m); {
	case d < 100*ms:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", d.Seconds()*1000), ".0") + " ms"
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	default:
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
}

func (f Figure) String() string {
	var parts []string
	if f.Median != 0 {
		parts = append(parts, "median "+f.Median.String())
	}
	if f.Worst != 0 {
		parts = append(parts, "worst "+f.Worst.String())
	}
	return strings.Join(parts, ", ")
}

// Row is a count or a timing as the tables show it.
type Row struct {
	What, Measured, Required, Target string
	// Broken is set if the requirement wasn't met, and Missed if only the target wasn't.
	Broken, Missed bool
}

// Rows lists the result's timings and then its counts.
func (r *Result) Rows() (rows []Row) {
	for _, t := range r.Timings {
		row := Row{What: t.What, Measured: "no case", Target: t.Target.String(), Broken: !t.Holds(), Missed: !t.MeetsTarget()}
		if len(t.Cases) > 0 {
			row.Measured = fmt.Sprintf("median %s, worst %s of %d", t.Measured.Median, t.Measured.Worst, len(t.Cases))
		}
		if len(t.Cases) >= 1000 { // With fewer, it is the worst.
			row.Measured += ", p99.9 " + t.P999.String()
		}
		if t.Required != 0 {
			row.Required = t.Required.String()
		}
		rows = append(rows, row)
	}
	for _, c := range r.Counts {
		rows = append(rows, Row{What: c.What, Measured: fmt.Sprintf("%d of %d", c.Wrong, c.Of), Required: fmt.Sprint(c.Allowed), Broken: !c.Holds()})
	}
	return rows
}

// Remarks are the notes, the cases that went wrong, and the problem.
func (r *Result) Remarks() []string {
	remarks := append([]string{}, r.Notes...)
	for _, c := range r.Counts {
		if len(c.IDs) > 0 {
			remarks = append(remarks, fmt.Sprintf("Among the %s: %s", c.What, strings.Join(c.IDs, ", ")))
		}
	}
	if r.Problem != "" {
		remarks = append(remarks, "Problem: "+r.Problem)
	}
	return remarks
}

// Summary says how the run went and what it ran on.
func (r *Report) Summary() string {
	passed := 0
	for _, result := range r.Results {
		if result.Verdict == Passed {
			passed++
		}
	}
	form := "short form"
	if r.Full {
		form = "full form"
	}
	if r.CountsOnly {
		form += ", with no time limit judged"
	}
	return fmt.Sprintf("%d of %d drills passed (%s) in %s. Seed %d; %s.",
		passed, len(r.Results), form, time.Duration(r.Seconds)*time.Second, r.Seed, r.Machine)
}

// WriteTable writes the report for a terminal.
func (r *Report) WriteTable(out io.Writer) error {
	var text strings.Builder
	for _, result := range r.Results {
		fmt.Fprintf(&text, "%s  %s: %s\n", result.Name, result.Title, strings.ToUpper(string(result.Verdict)))
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range result.Rows() {
			mark, limits := "", ""
			if row.Broken {
				mark = "!!"
			}
			if row.Required != "" {
				limits = "at most " + row.Required + "  "
			}
			switch {
			case row.Missed:
				limits += "(target missed: " + row.Target + ")"
			case row.Target != "":
				limits += "(target met: " + row.Target + ")"
			}
			_, _ = fmt.Fprintf(table, "%-3s %s\t%s\t%s\n", mark, row.What, row.Measured, strings.TrimSpace(limits))
		}
		_ = table.Flush() // A strings.Builder never fails.
		for _, remark := range result.Remarks() {
			fmt.Fprintf(&text, "    %s\n", remark)
		}
		text.WriteString("\n")
	}
	_, err := fmt.Fprintln(out, text.String()+r.Summary())
	return err
}
