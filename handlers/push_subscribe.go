package handlers

import (
	"net/http"

	"surtido/store/model"
	"surtido/store/push"
	"surtido/views/messages"
	"surtido/web"
)

func (s *screens) pushRoutes(hosts push.Hosts) []web.Route {
	return []web.Route{
		web.Script("POST /push/key", model.GetNotices, s.givePushKey),
		web.Script("POST /push/subscribe", model.GetNotices, s.subscribe(hosts)),
		web.Script("POST /push/unsubscribe", model.GetNotices, s.unsubscribe),
	}
}

func (s *screens) givePushKey(w http.ResponseWriter, r *http.Request) error {
	key, err := s.store.Push.PublicKey(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.RenderJSON(w, key)
}

func (s *screens) subscribe(hosts push.Hosts) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := s.store.Push.Subscribe(r.Context(), web.Actor(r), hosts, push.Subscription{
			Endpoint: r.PostFormValue("endpoint"), P256dh: r.PostFormValue("p256dh"), Auth: r.PostFormValue("auth"),
			Language: string(messages.LanguageOf(r.Context())), Site: "https://" + r.Host,
		})
		if err == nil {
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	}
}

func (s *screens) unsubscribe(w http.ResponseWriter, r *http.Request) error {
	err := s.store.Push.Unsubscribe(r.Context(), web.Actor(r))
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
