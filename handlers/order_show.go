package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) showOrder(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	order, err := s.store.Orders.Get(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.Order(order))
}

func (s *screens) followOrder(r *http.Request) (web.Feed, error) {
	id, err := web.PathID(r, "order")
	return web.Feed{
		Topics: []string{model.OrderTopic(id)},
		Render: func(ctx context.Context) (templ.Component, error) {
			order, err := s.store.Orders.Get(ctx, model.ActorFrom(ctx), id)
			return selling.OrderState(order), err
		},
	}, err
}
