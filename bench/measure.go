package main

import (
	"cmp"
	"context"
	"slices"
)

// measure is one thing to find out about an engine that has just started on a new database.
type measure struct {
	name string
	// peers says that the other engines can be measured in the same way.
	peers bool
	// large says that it needs the company with a year of history, and not a new one.
	large bool
	// once says that only the last run makes it, since it is slow or repeats by itself.
	once bool
	run  func(context.Context, *trial) ([]figure, error)
}

var measures = []measure{
	{name: "throughput", peers: true, run: throughput},
	{name: "latency", peers: true, run: latency},
	{name: "hot", run: hotProduct},
	{name: "alerts", run: alertsUnderLoad},
	{name: "overload", run: overload},
	{name: "idle", large: true, once: true, run: idle},
	{name: "pages", large: true, once: true, run: pages},
	{name: "sockets", large: true, once: true, run: sockets},
	{name: "stored", large: true, run: throughputStored},
	{name: "commands", large: true, once: true, run: commands},
}

func findMeasure(name string) (measure, bool) {
	if i := slices.IndexFunc(measures, func(m measure) bool { return m.name == name }); i >= 0 {
		return measures[i], true
	}
	return measure{}, false
}

// trial is one run of one measure on one engine.
type trial struct {
	*load
	engine engine
	chain  chain
}

// surtido is for the measures that have no peers.
func (t *trial) surtido() *surtidoChain { return t.chain.(*surtidoChain) }

// saturate places orders as fast as the engine finishes them, and returns how many a second that is.
func (t *trial) saturate(ctx context.Context) (float64, error) {
	err := t.run(ctx, t.chain, t.saturating(cmp.Or(t.placers, t.engine.placers), cmp.Or(t.window, t.engine.window)))
	return t.perSecond(), err
}

func throughput(ctx context.Context, t *trial) ([]figure, error) {
	perSecond, err := t.saturate(ctx)
	return []figure{{"Orders/s", perSecond}}, err
}

func hotProduct(ctx context.Context, t *trial) ([]figure, error) {
	t.order = hotOrder
	perSecond, err := t.saturate(ctx)
	return []figure{{"Orders/s, all for one product in one warehouse", perSecond}}, err
}

func latency(ctx context.Context, t *trial) ([]figure, error) {
	if err := t.run(ctx, t.chain, t.atRandom); err != nil {
		return nil, err
	}
	return []figure{
		{"Median ms to ready at light load", milliseconds(t.latencies, 0.5)},
		{"p99 ms to ready at light load", milliseconds(t.latencies, 0.99)},
	}, nil
}
