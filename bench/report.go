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

// figure is one number of one verified run.
type figure struct {
	title string
	value float64
}

func (f figure) String() string { return fmt.Sprintf("%s: %.1f;", f.title, f.value) }

func milliseconds(times []time.Duration, q float64) float64 {
	return quantile(times, q).Seconds() * 1000
}

// quantile interpolates, so the median of an even number of runs favours neither middle one.
func quantile[T time.Duration | float64](values []T, q float64) T {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + T(float64(high-low)*(at-math.Floor(at)))
}

type series struct{ title, engine string }

type results struct {
	order  []series
	values map[series][]float64
}

func (r *results) add(engine string, figures []figure) {
	for _, f := range figures {
		key := series{f.title, engine}
		if r.values[key] == nil {
			r.order = append(r.order, key)
		}
		r.values[key] = append(r.values[key], f.value)
	}
}

// print writes a Markdown table: each figure's median over the runs, their range, and Surtido's ratio to each peer.
func (r *results) print(runs int) {
	fmt.Printf("\n| Figure | Engine | Median | Range of %d runs | Surtido ÷ this |\n|---|---|---|---|---|\n", runs)
	for _, key := range r.order {
		values, ratio := r.values[key], ""
		median := quantile(values, 0.5)
		if ours := r.values[series{key.title, surtido}]; key.engine != surtido && ours != nil {
			ratio = fmt.Sprintf("%.2f", quantile(ours, 0.5)/median)
		}
		fmt.Printf("| %s | %s | %.1f | %.1f to %.1f | %s |\n", key.title, key.engine, median, slices.Min(values), slices.Max(values), ratio)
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
