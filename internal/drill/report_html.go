package drill

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"time"
)

//go:embed report.html
var reportPage string

// The plots' axis runs from 0.1 ms to 100 s, between these x.
const (
	plotLeft, plotRight       = 24.0, 736.0
	plotShortest, plotDecades = 100 * time.Microsecond, 6
)

// WriteHTML writes one page that needs no other file: every case is a dot against its requirement.
func (r *Report) WriteHTML(out io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{"x": plotX, "y": plotY, "ticks": plotTicks}).Parse(reportPage)
	if err != nil {
		return err
	}
	return page.Execute(out, r)
}

// plotX puts what is off the scale at its end.
func plotX(took Millis) float64 {
	decades := math.Log10(max(1, float64(took)/float64(plotShortest)))
	return math.Round(10*(plotLeft+(plotRight-plotLeft)*min(1, decades/plotDecades))) / 10
}

// plotY scatters the dots, so that equal times don't hide each other.
func plotY(i int) int { return 24 + i*7%19 }

func plotTicks() (ticks []Millis) {
	for tick := Millis(plotShortest); len(ticks) <= plotDecades; tick *= 10 {
		ticks = append(ticks, tick)
	}
	return ticks
}
