package drill

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/common/expfmt"
	prommodel "github.com/prometheus/common/model"
)

// gauge is something that must not grow. It is flat if it ends within a tenth, plus its slack, of where it began.
type gauge struct {
	what  string
	slack float64
	// One of these says how to read it: a metric of each process, a query, or a line of Redis's INFO.
	metric, query, info string
}

const mebibyte = 1 << 20

var gauges = []gauge{
	{what: "live heap, MiB", slack: 1, metric: "go_gc_heap_live_bytes"},
	{what: "resident memory, MiB", slack: 8, metric: "process_resident_memory_bytes"},
	{what: "goroutines", slack: 10, metric: "go_goroutines"},
	{what: "open files and sockets", slack: 10, metric: "process_open_fds"},
	{what: "PostgreSQL connections", slack: 5, query: `SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'surtido-%'`},
	{what: "outbox rows", slack: 10, query: `SELECT count(*) FROM outbox`},
	{what: "outbox on disk, MiB", slack: 1, query: `SELECT pg_total_relation_size('outbox')`},
	{what: "Redis keys", slack: 10, info: "db0:keys="},
	{what: "Redis memory, MiB", slack: 0.25, info: "used_memory:"},
	{what: "Redis connections", slack: 5, info: "connected_clients:"},
}

// samples holds, for each gauge and each role or server, the values in the order they were taken.
type samples map[gauge]map[string][]float64

func (s samples) add(g gauge, of string, value float64) {
	if s[g] == nil {
		s[g] = map[string][]float64{}
	}
	if strings.HasSuffix(g.what, "MiB") {
		value /= mebibyte
	}
	s[g][of] = append(s[g][of], value)
}

func (r *rig) sample(ctx context.Context, into samples) error {
	for _, role := range roles {
		if err := scrape(ctx, r.processes[role].metrics, role, into); err != nil {
			return fmt.Errorf("the %s role's metrics: %w", role, err)
		}
	}
	info, err := r.redis.Info(ctx).Result()
	for _, g := range gauges {
		var value int64
		var failure error
		switch {
		case g.query != "":
			value, failure = r.number(ctx, g.query)
			into.add(g, "PostgreSQL", float64(value))
		case g.info != "":
			_, rest, _ := strings.Cut(info, "\n"+g.info)
			value, failure = strconv.ParseInt(rest[:max(0, strings.IndexAny(rest, ",\r"))], 10, 64)
			into.add(g, "Redis", float64(value))
		}
		err = errors.Join(err, failure)
	}
	return err
}

var scraper = &http.Client{Transport: &http.Transport{}, Timeout: patience}

func scrape(ctx context.Context, url, role string, into samples) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := scraper.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(prommodel.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	for _, g := range gauges {
		for _, metric := range families[g.metric].GetMetric() {
			into.add(g, role, metric.GetGauge().GetValue())
		}
	}
	return err
}

// judge holds each role by itself to each gauge, and notes their sum.
func (s samples) judge(t *trial) {
	for _, g := range gauges {
		if s[g] == nil {
			t.note("%s: this system doesn't report it", g.what)
			continue
		}
		grew := t.count("growth in "+g.what, 0)
		var firsts, lasts float64
		for _, of := range slices.Sorted(maps.Keys(s[g])) {
			values := s[g][of]
			third := (len(values) + 2) / 3
			first, last := median(values[:third]), median(values[len(values)-third:])
			grew.check(fmt.Sprintf("%s (%.4g to %.4g)", of, first, last), last <= first*1.1+g.slack)
			firsts, lasts = firsts+first, lasts+last
		}
		t.note("%s: %.4g, then %.4g", g.what, firsts, lasts)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
