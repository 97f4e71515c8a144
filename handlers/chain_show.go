package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/orders"
	screen "surtido/views/support"
	"surtido/web"
)

// The console reads on a timer, not for each order, so a flood of orders costs it no more than a trickle.
const consoleRefresh = time.Second

func (s *screens) showChain(w http.ResponseWriter, r *http.Request) error {
	chain, err := s.readChain(r.Context(), web.FormText(r, "order"))
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Console(chain))
}

func (s *screens) followChain(r *http.Request) (web.Feed, error) {
	number := web.FormText(r, "order")
	return web.Feed{
		Topics: []string{model.TopicChain}, Every: consoleRefresh,
		Render: func(ctx context.Context) (templ.Component, error) {
			chain, err := s.readChain(ctx, number)
			return screen.ConsoleState(chain), err
		},
	}, nil
}

func (s *screens) readChain(ctx context.Context, number string) (chain screen.Chain, err error) {
	actor := model.ActorFrom(ctx)
	if chain.Stages, err = s.store.Monitor.Health(ctx, actor); err != nil {
		return chain, err
	}
	if chain.Warnings, err = s.store.Monitor.Warnings(ctx, actor); err != nil {
		return chain, err
	}
	if chain.InFlight, err = s.store.Monitor.InFlight(ctx, actor); err != nil || number == "" {
		return chain, err
	}
	found, err := s.store.Orders.List(ctx, actor, orders.Query{Number: number, Limit: 1, Whole: true})
	if len(found.Orders) > 0 {
		chain.Sought = found.Orders[0]
	}
	return chain, err
}
