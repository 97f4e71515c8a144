package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/support"
	screen "surtido/views/support"
	"surtido/views/ui"
	"surtido/web"
)

func (s *screens) showItem(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	item, err := s.store.Support.Get(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	choices, err := s.store.Support.Choices(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Item(item, choices))
}

func (s *screens) followItem(r *http.Request) (web.Feed, error) {
	id, err := web.PathID(r, "order")
	return web.Feed{
		Topics: []string{model.TopicInbox, model.OrderTopic(id)}, Every: inboxRefresh,
		Render: func(ctx context.Context) (templ.Component, error) {
			item, err := s.store.Support.Get(ctx, model.ActorFrom(ctx), id)
			return screen.ItemState(item), err
		},
	}, err
}

func (s *screens) actOnItem(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	version, err := web.FormInt(r, "version")
	if err != nil {
		return err
	}
	command := inboxCommand(r)
	err = s.store.Support.Act(r.Context(), web.Actor(r), support.Target{OrderID: id, Version: version}, command)
	switch fresh, overtaken := support.FreshState(err); {
	case err == nil && web.IsFragment(r):
		return web.Render(w, r, screen.Acted(command.Action))
	case err == nil:
		return web.Redirect(w, r, screen.ItemPath(id))
	case overtaken && web.IsFragment(r):
		return web.RenderStatus(w, r, http.StatusConflict, screen.Overtaken(fresh, err))
	}
	return refuseInPlace(w, r, err)
}

func inboxCommand(r *http.Request) support.Command {
	return support.Command{
		Action: support.Action(r.PostFormValue("action")), Note: r.PostFormValue("note"), Assignee: r.PostFormValue("assignee"),
		Department: r.PostFormValue("department"), Reference: r.PostFormValue("reference"),
	}
}

// refuseInPlace shows a refusal inside its form, which keeps what was typed: a toast would be behind a dialog.
func refuseInPlace(w http.ResponseWriter, r *http.Request, err error) error {
	if !web.IsFragment(r) || model.AsError(err) == nil || model.IsKind(err, model.KindUnauthenticated) {
		return err
	}
	w.Header().Set("HX-Reswap", "innerHTML")
	return web.RenderStatus(w, r, web.Status(err), ui.Problem(err))
}
