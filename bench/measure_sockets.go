package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"
)

// One socket in forty is on a console, which is a board for each warehouse. The others are vendors', each on an order of its own.
const consoleShare = 40

// mostShipped keeps each warehouse's within a page of its board.
const mostShipped = 20 * warehouses

// viewer is an open socket. updates holds when the first one not yet awaited came.
type viewer struct{ updates chan time.Time }

func (b *browser) watch(ctx context.Context, path string, fail func(error)) (viewer, error) {
	socket, response, err := (&websocket.Dialer{Jar: b.client.Jar}).DialContext(ctx, "ws://"+b.address+path, nil)
	if err != nil {
		return viewer{}, fmt.Errorf("%s: %w", path, err)
	}
	defer response.Body.Close()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	if _, _, err := socket.NextReader(); err != nil {
		return viewer{}, fmt.Errorf("%s: %w", path, err)
	}
	v := viewer{make(chan time.Time, 1)}
	go func() {
		for {
			if _, _, err := socket.ReadMessage(); err != nil {
				if ctx.Err() == nil {
					fail(fmt.Errorf("%s: %w", path, err))
				}
				return
			}
			select {
			case v.updates <- time.Now():
			default:
			}
		}
	}()
	return v, nil
}

// audience is who sees an order ship: its vendor, and the dispatch boards of its warehouse.
type audience struct {
	id        string
	warehouse int
	vendor    viewer
}

// sockets ships orders one at a time. The clock starts before the request, so it includes the commit.
func sockets(ctx context.Context, t *trial) ([]figure, error) {
	s := t.surtido()
	logins := []string{"warehouse", "support", "security"}
	for vendor := range warehouses {
		logins = append(logins, fmt.Sprint("vendor", vendor))
	}
	browsers, err := s.signIn(ctx, logins...)
	if err != nil {
		return nil, err
	}
	// A board shows one page, so each is turned to where the orders of this run will appear.
	var newest int64
	if err := s.queryRow(ctx, `SELECT max(id) FROM orders`, &newest); err != nil {
		return nil, err
	}
	ctx, closeAll := context.WithCancel(ctx)
	defer closeAll()
	orders := make([]audience, t.sockets-t.sockets/consoleShare)
	var group errgroup.Group
	group.SetLimit(32)
	for i := range orders {
		group.Go(func() (err error) {
			o := newOrder(t.drawn.Add(1))
			if orders[i].id, err = s.api.place(ctx, o); err == nil {
				orders[i].warehouse = o.Warehouse
				orders[i].vendor, err = browsers[fmt.Sprint("vendor", o.Warehouse-1)].watch(ctx, "/orders/"+orders[i].id+"/live", s.fail)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	boards := map[int][]viewer{}
	for i := range t.sockets / consoleShare {
		warehouse := i/4%warehouses + 1
		console := [][2]string{
			{"warehouse", fmt.Sprintf("/dispatch/live?warehouse=W%d&view=shipped&after=%d", warehouse, newest)},
			{"support", "/inbox/live"}, {"support", "/chain/live"}, {"security", "/security/live"},
		}[i%4]
		v, err := browsers[console[0]].watch(ctx, console[1], s.fail)
		if err != nil {
			return nil, err
		}
		if i%4 == 0 {
			boards[warehouse] = append(boards[warehouse], v)
		}
	}
	if err := sleep(ctx, t.warmup); err != nil {
		return nil, err
	}
	var toVendors, toBoards []time.Duration
	until := time.Now().Add(t.duration)
	for i := 0; i < min(len(orders), mostShipped) && time.Now().Before(until); i++ {
		o := orders[i]
		delays, err := ship(ctx, browsers["warehouse"], o.id, append([]viewer{o.vendor}, boards[o.warehouse]...))
		if err != nil {
			return nil, err
		}
		toVendors, toBoards = append(toVendors, delays[0]), append(toBoards, delays[1:]...)
		if err := sleep(ctx, rand.N(100*time.Millisecond)); err != nil {
			return nil, err
		}
	}
	used, err := usageOf(s.pid)
	figures := []figure{
		{fmt.Sprintf("MB with %d sockets", t.sockets), used.megabytes},
		{"Median ms to an order's viewer", milliseconds(toVendors, 0.5)}, {"p99 ms to an order's viewer", milliseconds(toVendors, 0.99)},
	}
	if len(toBoards) > 0 {
		figures = append(figures, figure{"Median ms to a dispatch board", milliseconds(toBoards, 0.5)}, figure{"p99 ms to a dispatch board", milliseconds(toBoards, 0.99)})
	}
	return figures, err
}

// ship gives how long each viewer took to hear of it.
func ship(ctx context.Context, storekeeper *browser, id string, viewers []viewer) (delays []time.Duration, _ error) {
	for _, v := range viewers {
		select {
		case <-v.updates:
		default:
		}
	}
	began := time.Now()
	if _, err := storekeeper.postJSON(ctx, "/api/v1/orders/"+id+"/ship", "{}"); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, v := range viewers {
		select {
		case at := <-v.updates:
			delays = append(delays, at.Sub(began))
		case <-ctx.Done():
			return nil, fmt.Errorf("a viewer of order %s heard nothing: %w", id, ctx.Err())
		}
	}
	return delays, nil
}
