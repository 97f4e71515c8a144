package model

import (
	"math"
	"slices"
	"time"
)

// The bounds of a learned deadline, and how many of a stage's latest runs it is learned from.
const (
	MinDeadline    = 2 * time.Second
	MaxDeadline    = 25 * time.Second
	DeadlineWindow = 1000

	fewestRuns = 30
	// Runs that have all been late for this long are the stage's new pace, not an outage.
	newPaceAfter = 10 * time.Minute
)

// Run is one finished run of a stage.
type Run struct {
	At   time.Time
	Took time.Duration
}

// LearnDeadline gives a stage's deadline from its latest runs that met the deadline of their time,
// and those that have missed it since the last of them, oldest first. Stalls teach it nothing.
//
// Durations are taken as lognormal, and the deadline is set where about one run in 100,000 would pass it.
// The fit uses quantiles, which a few odd runs can't move, and leaves more room the fewer runs it has.
func LearnDeadline(healthy, lateSince []Run) time.Duration {
	if n := len(lateSince); n >= fewestRuns && lateSince[n-1].At.Sub(lateSince[0].At) >= newPaceAfter {
		healthy = lateSince
	}
	if len(healthy) < fewestRuns {
		return MaxDeadline
	}
	seconds := make([]float64, len(healthy))
	for i, run := range healthy {
		seconds[i] = max(run.Took.Seconds(), 1e-6)
	}
	slices.Sort(seconds)
	quantile := func(q float64) float64 { return seconds[int(math.Ceil(q*float64(len(seconds))))-1] }

	const z90, zDeadline = 1.2816, 4.2
	sigma := math.Log(quantile(0.9)/quantile(0.5)) / z90
	fitted := quantile(0.5) * math.Exp(sigma*zDeadline*(1+3/math.Sqrt(float64(len(seconds)))))
	// A stage with a second, slower kind of run has a tail that the fit doesn't see.
	observed := 1.5 * quantile(0.995)
	bounded := min(max(fitted, observed, MinDeadline.Seconds()), MaxDeadline.Seconds())
	return time.Duration(bounded * float64(time.Second)).Round(time.Millisecond)
}
