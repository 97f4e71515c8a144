package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// result is one verified run.
type result struct {
	orders    int64
	perSecond float64
	latencies []time.Duration
}

func (r result) String() string {
	return fmt.Sprintf("%7.1f orders/s  median %6.1f ms  p99 %6.1f ms  %d orders verified",
		r.perSecond, r.milliseconds(0.5), r.milliseconds(0.99), r.orders)
}

func (r result) milliseconds(q float64) float64 { return quantile(r.latencies, q).Seconds() * 1000 }

// quantile interpolates, so the median of an even number of runs favours neither middle one.
func quantile[T time.Duration | float64](values []T, q float64) T {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + T(float64(high-low)*(at-math.Floor(at)))
}

type series struct{ engine, measure string }

type results map[series][]result

func (r results) add(engine, measure string, run result) {
	key := series{engine, measure}
	r[key] = append(r[key], run)
}

// print writes a Markdown table for each figure: the median of the runs, their range, and the first engine's ratio to the others.
func (r results) print(o options) {
	atRate := fmt.Sprintf(" ms to ready at %g orders/s", o.rate)
	for _, figure := range []struct {
		measure, title string
		of             func(result) float64
	}{
		{throughput, "Orders/s", func(r result) float64 { return r.perSecond }},
		{latency, "Median" + atRate, func(r result) float64 { return r.milliseconds(0.5) }},
		{latency, "p99" + atRate, func(r result) float64 { return r.milliseconds(0.99) }},
	} {
		if !slices.Contains(o.measures, figure.measure) {
			continue
		}
		fmt.Printf("\n| Engine | %s | Range of %d runs | %s ÷ this |\n|---|---|---|---|\n", figure.title, o.runs, o.engines[0])
		var first float64
		for i, engine := range o.engines {
			var values []float64
			for _, run := range r[series{engine, figure.measure}] {
				values = append(values, figure.of(run))
			}
			median := quantile(values, 0.5)
			if i == 0 {
				first = median
			}
			fmt.Printf("| %s | %.1f | %.1f to %.1f | %.2f |\n", engine, median, slices.Min(values), slices.Max(values), first/median)
		}
	}
}

// describeServers reads what the figures depend on from the server itself.
func describeServers(ctx context.Context, o options) (string, error) {
	conn, err := pgx.Connect(ctx, o.databaseURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	var server string
	err = conn.QueryRow(ctx, `SELECT format('PostgreSQL %s, fsync %s, synchronous_commit %s',
		current_setting('server_version'), current_setting('fsync'), current_setting('synchronous_commit'))`).Scan(&server)
	return fmt.Sprintf("%d cores (%s/%s), shared with the load. %s. Runs of %s after %s of warm-up.",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, server, o.duration, o.warmup), err
}
