package metrics

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"surtido/store/model"
	"surtido/store/monitor"
)

// Well within Prometheus's 10 s, so that a hung database is reported as such.
const vitalsTimeout = 3 * time.Second

var promised = map[string]time.Duration{
	"intruder_alert": 2 * time.Second, "write_reversal": 5 * time.Second, "stall_signal": 30 * time.Second, "stall_escalation": 5 * time.Second,
}

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("surtido_"+name, help, labels, nil)
}

var (
	redisUp       = gauge("redis_up", "Whether this process reaches Redis.")
	databaseUp    = gauge("database_up", "Whether this process could read the installation's measurements from PostgreSQL.")
	recentCases   = gauge("recent_cases", "Cases in the last five minutes, among the latest thousand.", "measure")
	recentMedian  = gauge("recent_median_seconds", "Their median.", "measure")
	recentWorst   = gauge("recent_worst_seconds", "The slowest of them.", "measure")
	promise       = gauge("promised_seconds", "What is promised.", "measure")
	workers       = gauge("workers", "Live processes that do a kind of work.", "work")
	outboxPending = gauge("outbox_pending", "Work that is not done yet.", "work")
	outboxFailing = gauge("outbox_failing", "Pending work whose last attempt failed.", "work")
	outboxOldest  = gauge("outbox_oldest_seconds", "The age of the oldest pending work.", "work")
	inboxOpen     = gauge("inbox_open", "Orders that are with a person.")
	inboxOldest   = gauge("inbox_oldest_seconds", "The age of the oldest open item.")
	alerts        = gauge("security_alerts_unacknowledged", "Open security alerts that nobody has taken.")
	reversals     = gauge("reversals_pending", "Writes that could not be undone yet.")
)

// installation collects what is read at each scrape.
type installation struct {
	monitor *monitor.Monitor
	bus     Bus
}

func (installation) Describe(into chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		redisUp, databaseUp, recentCases, recentMedian, recentWorst, promise, workers,
		outboxPending, outboxFailing, outboxOldest, inboxOpen, inboxOldest, alerts, reversals,
	} {
		into <- desc
	}
}

func (i installation) Collect(into chan<- prometheus.Metric) {
	set := func(desc *prometheus.Desc, value float64, labels ...string) {
		into <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), vitalsTimeout)
	defer cancel()
	v, err := i.monitor.Vitals(ctx)
	set(redisUp, oneIf(i.bus.Healthy()))
	if set(databaseUp, oneIf(err == nil)); err != nil {
		slog.Warn("the metrics lack the installation's measurements", "error", err)
		return
	}
	for measure, limit := range promised {
		set(promise, limit.Seconds(), measure)
	}
	for _, t := range v.Timings {
		set(recentCases, float64(t.Cases), t.Name)
		set(recentMedian, t.Median.Seconds(), t.Name)
		set(recentWorst, t.Worst.Seconds(), t.Name)
	}
	backlogs := map[model.Work]monitor.Backlog{}
	for work, live := range v.Workers {
		set(workers, float64(live), string(work))
		backlogs[work] = monitor.Backlog{}
	}
	for _, backlog := range v.Outbox {
		backlogs[backlog.Work] = backlog
	}
	for work, backlog := range backlogs {
		set(outboxPending, float64(backlog.Pending), string(work))
		set(outboxFailing, float64(backlog.Failing), string(work))
		set(outboxOldest, backlog.Oldest.Seconds(), string(work))
	}
	set(inboxOpen, float64(v.InboxItems))
	set(inboxOldest, v.OldestInboxItem.Seconds())
	set(alerts, float64(v.Alerts))
	set(reversals, float64(v.PendingReversals))
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
