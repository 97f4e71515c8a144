package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// usage is what a process has used so far, and what it holds in memory.
type usage struct {
	parent    int
	cpu       time.Duration
	megabytes float64
}

// usageOf reads /proc, so it needs Linux. The time includes that of children that have ended.
func usageOf(pid int) (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return usage{}, err
	}
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	field := func(number int) int { // as proc(5) numbers them
		value, _ := strconv.Atoi(fields[number-3])
		return value
	}
	const tick = 10 * time.Millisecond
	return usage{
		parent: field(4), cpu: time.Duration(field(14)+field(15)+field(16)+field(17)) * tick, megabytes: float64(field(24)*os.Getpagesize()) / 1e6,
	}, nil
}

// idle leaves `serve` alone, with every role on. The servers must be on this machine.
func idle(ctx context.Context, t *trial) ([]figure, error) {
	s := t.surtido()
	if err := sleep(ctx, t.warmup); err != nil {
		return nil, err
	}
	before, err := s.usages(ctx)
	if err != nil {
		return nil, err
	}
	if err := sleep(ctx, t.duration); err != nil {
		return nil, err
	}
	after, err := s.usages(ctx)
	figures := []figure{{"Idle: MB of serve", after["serve"].megabytes}}
	for _, name := range []string{"serve", "PostgreSQL", "Redis"} {
		figures = append(figures, figure{"Idle: % of a core for " + name, 100 * float64(after[name].cpu-before[name].cpu) / float64(t.duration)})
	}
	return figures, err
}

func (c *surtidoChain) usages(ctx context.Context) (map[string]usage, error) {
	var backends []int
	if err := c.queryRow(ctx, `SELECT array_agg(pid) FROM pg_stat_activity WHERE backend_type <> 'autovacuum worker' AND pid <> pg_backend_pid()`, &backends); err != nil {
		return nil, err
	}
	info, err := c.events.redis.InfoMap(ctx, "server").Result()
	if err != nil {
		return nil, err
	}
	redis, err := strconv.Atoi(info["Server"]["process_id"])
	if err != nil {
		return nil, err
	}
	backend, err := usageOf(backends[0])
	if err != nil {
		return nil, err
	}
	all := map[string]usage{}
	for name, pids := range map[string][]int{"serve": {c.pid}, "Redis": {redis}, "PostgreSQL": append(backends, backend.parent)} {
		for _, pid := range pids {
			one, err := usageOf(pid)
			if err != nil {
				return nil, err
			}
			all[name] = usage{cpu: all[name].cpu + one.cpu, megabytes: one.megabytes}
		}
	}
	return all, nil
}
