package handlers

import (
	"context"
	"net/http"

	"surtido/store/model"
	"surtido/store/security"
	console "surtido/views/security"
	"surtido/web"
)

// consoleList makes the screen of a list from its search and its view.
func consoleList[T any](
	search func(context.Context, model.Actor, security.Filter) (security.Page[T], error),
	view func(context.Context, security.Page[T]) console.Screen,
) consoleScreen {
	return func(ctx context.Context, r *http.Request) (console.Screen, error) {
		filter, err := consoleFilter(r)
		if err != nil {
			return console.Screen{}, err
		}
		page, err := search(ctx, model.ActorFrom(ctx), filter)
		return view(ctx, page), err
	}
}

func consoleFilter(r *http.Request) (security.Filter, error) {
	before, err := web.PageKey(r, "before")
	return security.Filter{
		Login: web.FormText(r, "user"), Before: before, Past: r.FormValue("show") == "all", Kind: model.AlertKind(r.FormValue("kind")),
	}, err
}

func (s *screens) readCase(ctx context.Context, r *http.Request) (console.Screen, error) {
	target, err := consoleTarget(r)
	if err != nil {
		return console.Screen{}, err
	}
	before, err := web.PageKey(r, "before")
	if err != nil {
		return console.Screen{}, err
	}
	c, err := s.store.Security.Case(ctx, model.ActorFrom(ctx), target, before)
	if err != nil {
		return console.Screen{}, err
	}
	return console.Case(ctx, c, model.Storable(r.PostFormValue("note"))), nil
}

func (s *screens) readEntry(ctx context.Context, r *http.Request) (console.Screen, error) {
	id, err := web.PathID(r, "entry")
	if err != nil {
		return console.Screen{}, err
	}
	entry, err := s.store.Security.Entry(ctx, model.ActorFrom(ctx), id)
	return console.Entry(ctx, entry, model.Storable(r.PostFormValue("note"))), err
}
