// Command bench takes the same orders through Surtido, River and DBOS, in turn on the same
// servers, and compares their throughput and latency. `make bench` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

type options struct {
	surtido               string
	databaseURL, redisURL string
	engines, measures     []string
	runs                  int
	warmup, duration      time.Duration
	rate                  float64
	placers, window       int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	options, err := parseOptions()
	if err == nil {
		err = compare(ctx, options)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions() (options, error) {
	o := options{databaseURL: os.Getenv("SCRATCH_DATABASE_URL"), redisURL: os.Getenv("SCRATCH_REDIS_URL")}
	flag.StringVar(&o.surtido, "surtido", "bin/surtido", "the binary to measure")
	engineList := flag.String("engines", "surtido,river,dbos", "engines to run")
	measureList := flag.String("measures", throughput+","+latency, "what to measure")
	flag.IntVar(&o.runs, "runs", 3, "runs of each engine and measure")
	seconds := flag.Float64("seconds", 15, "measured seconds in each run")
	flag.DurationVar(&o.warmup, "warmup", 2*time.Second, "load before the measured seconds")
	flag.Float64Var(&o.rate, "rate", 10, "latency: orders a second, arriving at random")
	flag.IntVar(&o.placers, "placers", 0, "throughput: orders being placed at once; 0 is each engine's best")
	flag.IntVar(&o.window, "window", 0, "throughput: most orders placed but not ready; 0 is each engine's best")
	flag.Parse()
	o.duration = time.Duration(*seconds * float64(time.Second))
	o.engines, o.measures = strings.Split(*engineList, ","), strings.Split(*measureList, ",")

	for _, name := range o.engines {
		if _, known := engines[name]; !known {
			return o, fmt.Errorf("unknown engine %q", name)
		}
	}
	for _, name := range o.measures {
		if name != throughput && name != latency {
			return o, fmt.Errorf("unknown measure %q", name)
		}
	}
	if o.runs < 1 || o.duration <= 0 || o.rate <= 0 || o.warmup < 0 || o.placers < 0 || o.window < 0 {
		return o, errors.New("runs, seconds and rate must be positive, and no number may be negative")
	}
	if o.databaseURL == "" || o.redisURL == "" {
		return o, errors.New("no servers were named: run `make bench`")
	}
	return o, nil
}

// compare alternates the engines, so that a machine that slows down does so for all of them.
func compare(ctx context.Context, o options) error {
	heading, err := describeServers(ctx, o)
	if err != nil {
		return err
	}
	results := results{}
	for run := 1; run <= o.runs; run++ {
		for _, measure := range o.measures {
			for _, name := range o.engines {
				result, err := runOnce(ctx, o, engines[name], measure)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", name, measure, err)
				}
				fmt.Fprintf(os.Stderr, "run %d of %d  %-10s  %-7s  %s\n", run, o.runs, measure, name, result)
				results.add(name, measure, result)
			}
		}
	}
	fmt.Printf("\n%s\n", heading)
	results.print(o)
	return nil
}
