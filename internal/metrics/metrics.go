// Package metrics serves a process's measurements, and its installation's, to Prometheus.
package metrics

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"surtido/store"
	"surtido/store/model"
)

// Unlike the heap in use, the live heap doesn't rise and fall with each collection.
var liveHeap = collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)}

// Metrics is the http.Handler of /metrics. Every label's values are named in the code, so their number is bounded.
type Metrics struct {
	http.Handler
	registry         *prometheus.Registry
	requests, events *prometheus.CounterVec
	durations        *prometheus.HistogramVec
}

// New makes a process's Metrics.
func New() *Metrics {
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "surtido_http_requests_total", Help: "Requests that this process answered.",
		}, []string{"route", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "surtido_http_request_seconds", Help: "How long they took, without live pages' sockets.",
			Buckets: []float64{.002, .005, .01, .025, .05, .1, .25, 1, 5},
		}, []string{"route"}),
		events: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "surtido_order_events_total", Help: "Events of orders that this process committed.",
		}, []string{"kind"}),
	}
	// A counter that first appears at 1 shows no increase.
	for _, kind := range []model.EventKind{model.EventPlaced, model.EventReady, model.EventCancelled, model.EventStalled, model.EventEscalated} {
		m.events.WithLabelValues(string(kind))
	}
	m.registry.MustRegister(m.requests, m.durations, m.events,
		collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(liveHeap)),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	m.Handler = promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{CoalesceGather: true})
	return m
}

// CountRequest notes an answer, under its route's pattern.
func (m *Metrics) CountRequest(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	if status != http.StatusSwitchingProtocols {
		m.durations.WithLabelValues(route).Observe(took.Seconds())
	}
}

// Bus is the process's link to Redis.
type Bus interface {
	store.Bus
	Healthy() bool
}

// Watch adds the installation's measurements until stop is called, and has the store's commits counted on their way to the bus.
func (m *Metrics) Watch(s *store.Store, bus Bus) (stop func()) {
	s.SetBus(countingBus{bus, m.events})
	collector := installation{s.Monitor, bus}
	m.registry.MustRegister(collector)
	return func() { m.registry.Unregister(collector) }
}

type countingBus struct {
	store.Bus
	events *prometheus.CounterVec
}

func (b countingBus) Stream(events ...model.Event) {
	b.Bus.Stream(events...)
	logged := slog.Default().Enabled(context.Background(), slog.LevelDebug)
	for _, event := range events {
		if b.events.WithLabelValues(string(event.Kind)).Inc(); logged {
			slog.Debug("order event", "order", event.OrderID, "kind", event.Kind, "stage", event.Stage)
		}
	}
}

// Serve answers GET /metrics on a listener of its own, until stop is called.
func (m *Metrics) Serve(addr string) (stop func(), err error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", m)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	slog.Info("serving metrics", "metrics", "http://"+listener.Addr().String()+"/metrics")
	return func() { _ = server.Close() }, nil
}
