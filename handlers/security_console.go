package handlers

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/security"
	console "surtido/views/security"
	"surtido/views/ui"
	"surtido/web"
)

// consoleScreen reads what a request asks to see. A socket calls it again and again, each time with a new context.
type consoleScreen func(context.Context, *http.Request) (console.Screen, error)

func (s *screens) showConsole(read consoleScreen) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error { return s.renderConsole(w, r, read, nil) }
}

func (s *screens) renderConsole(w http.ResponseWriter, r *http.Request, read consoleScreen, problem error) error {
	screen, err := read(r.Context(), r)
	if err != nil {
		return err
	}
	overview, err := s.store.Security.Overview(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.RenderStatus(w, r, web.Status(problem), console.Page(screen, overview, problem))
}

// followConsole always follows the alerts, since every page counts them.
func (s *screens) followConsole(read consoleScreen, topics ...string) web.FeedFunc {
	topics = append([]string{model.TopicAlerts}, topics...)
	return func(r *http.Request) (web.Feed, error) {
		page := *r.URL
		page.Path, page.RawPath = strings.TrimSuffix(page.Path, console.LiveSuffix), ""
		return web.Feed{Topics: topics, Render: func(ctx context.Context) (templ.Component, error) {
			screen, err := read(ctx, r)
			if err != nil {
				return nil, err
			}
			overview, err := s.store.Security.Overview(ctx, model.ActorFrom(ctx))
			return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
				return console.Update(screen, overview).Render(ui.WithURL(ctx, &page), w)
			}), err
		}}, nil
	}
}

// actInConsole answers a refused action with the page as it now stands, and the reason.
func (s *screens) actInConsole(read consoleScreen) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := s.doConsoleAction(r)
		if model.IsKind(err, model.KindConflict) || model.IsKind(err, model.KindInvalid) {
			return s.renderConsole(w, r, read, err)
		}
		if err != nil {
			return err
		}
		return web.Redirect(w, r, r.URL.RequestURI())
	}
}

func consoleExport[T any](search func(context.Context, model.Actor, security.Filter) (security.Page[T], error), sheet ui.Sheet[T]) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		filter, err := consoleFilter(r)
		if err != nil {
			return err
		}
		return exportPages(w, r, sheet, func(key int64) ([]T, int64, error) {
			filter.Before = key
			page, err := search(r.Context(), web.Actor(r), filter)
			return page.Items, page.Next, err
		})
	}
}
