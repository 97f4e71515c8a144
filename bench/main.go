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
	"regexp"
	"strings"
	"syscall"
	"time"
)

type options struct {
	surtido               string
	databaseURL, redisURL string
	engines               []string
	measures              []measure
	runs                  int
	warmup, duration      time.Duration
	rate                  float64
	placers, window       int
	stored, sockets       int
	only                  *regexp.Regexp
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
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	measureList := flag.String("measures", strings.Join(names, ","), "what to measure")
	flag.IntVar(&o.runs, "runs", 3, "runs of each engine and measure")
	seconds := flag.Float64("seconds", 15, "measured seconds in each run")
	flag.DurationVar(&o.warmup, "warmup", 2*time.Second, "load before the measured seconds")
	flag.Float64Var(&o.rate, "rate", 10, "latency: orders a second, arriving at random")
	flag.IntVar(&o.placers, "placers", 0, "throughput: orders being placed at once; 0 is each engine's best")
	flag.IntVar(&o.window, "window", 0, "throughput: most orders placed but not ready; 0 is each engine's best")
	flag.IntVar(&o.stored, "stored", 1_000_000, "orders in the large company's history")
	flag.IntVar(&o.sockets, "sockets", 5000, "sockets: how many are open")
	o.only = regexp.MustCompile("")
	flag.TextVar(o.only, "only", o.only, "pages and commands: time only those that match this regular expression")
	flag.Parse()
	o.duration = time.Duration(*seconds * float64(time.Second))
	o.engines = strings.Split(*engineList, ",")

	for _, name := range o.engines {
		if _, known := engines[name]; !known {
			return o, fmt.Errorf("unknown engine %q", name)
		}
	}
	for name := range strings.SplitSeq(*measureList, ",") {
		m, known := findMeasure(name)
		if !known {
			return o, fmt.Errorf("unknown measure %q", name)
		}
		o.measures = append(o.measures, m)
	}
	if o.runs < 1 || o.duration <= 0 || o.rate <= 0 || o.warmup < 0 || o.placers < 0 || o.window < 0 {
		return o, errors.New("runs, seconds and rate must be positive, and no number may be negative")
	}
	if o.stored < leastStored || o.sockets < 1 {
		return o, fmt.Errorf("stored must be at least %d, and sockets at least 1", leastStored)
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
	results := results{values: map[series][]float64{}}
	for run := 1; run <= o.runs; run++ {
		for _, m := range o.measures {
			for _, name := range o.engines {
				if name != surtido && !m.peers || m.once && run < o.runs {
					continue
				}
				figures, err := runOnce(ctx, o, engines[name], m)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", name, m.name, err)
				}
				fmt.Fprintf(os.Stderr, "run %d of %d  %-10s  %-7s  %v\n", run, o.runs, m.name, name, figures)
				results.add(name, figures)
			}
		}
	}
	fmt.Printf("\n%s\n", heading)
	results.print(o.runs)
	return nil
}
