package handlers

import (
	"bytes"
	"context"
	"net/http"
	"sync"

	"surtido/static"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/selling"
	"surtido/views/ui"
	"surtido/web"
)

func (s *screens) offlineRoutes() []web.Route {
	prices := newPriceParts()
	return []web.Route{
		web.PublicPlain("GET /service-worker.js", http.HandlerFunc(serveWorker)),
		web.PublicPlain("GET "+ui.OfflinePath, http.HandlerFunc(serveOfflineScreen)),
		web.Handle("POST /login/inherited", web.Public, s.dropInheritedCookie),
		web.Script("GET /offline/standing", web.Public, s.showStanding),
		web.Script("GET /offline/shops", model.WriteOrders, s.showTerritory(prices)),
		web.Script("GET /offline/prices/{country}/{part}", model.WriteOrders, s.showPricePart(prices)),
		web.Script("POST /offline/drafts/order", model.WriteOrders, takeDraft(s.placeDraft)),
	}
}

// offlineApp is what a phone keeps of this release. It holds no one's data.
type offlineApp struct {
	screens map[messages.Language]*static.Content
	worker  *static.Content
}

// The screen is made of nothing but the binary, so one that doesn't render is a programming error.
var thisRelease = sync.OnceValue(func() offlineApp {
	app := offlineApp{screens: map[messages.Language]*static.Content{}}
	var keeps []string
	var page *bytes.Buffer
	for _, lang := range messages.Languages {
		page = &bytes.Buffer{}
		if err := selling.Offline().Render(messages.WithLanguage(context.Background(), lang), page); err != nil {
			panic(err)
		}
		app.screens[lang] = static.NewContent("text/html; charset=utf-8", page.Bytes())
		keeps = append(keeps, ui.OfflinePath+"?lang="+string(lang)+"&v="+app.screens[lang].Fingerprint)
	}
	app.worker = static.Worker(append(keeps, static.AddressesIn(page.Bytes())...))
	return app
})

func serveWorker(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	thisRelease().worker.ServeHTTP(w, r)
}

func serveOfflineScreen(w http.ResponseWriter, r *http.Request) {
	screen, named := thisRelease().screens[messages.Language(r.URL.Query().Get("lang"))]
	if !named {
		screen = thisRelease().screens[messages.LanguageOf(r.Context())]
	} else if r.URL.Query().Get("v") == screen.Fingerprint {
		w.Header().Set("Cache-Control", static.KeptForEver)
	}
	screen.ServeHTTP(w, r)
}

// dropInheritedCookie is for an installed app that was given the tab's cookie without its key.
func (s *screens) dropInheritedCookie(w http.ResponseWriter, r *http.Request) error {
	s.gateway.DropCookie(w, r)
	w.WriteHeader(http.StatusNoContent)
	return nil
}
