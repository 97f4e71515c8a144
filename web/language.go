package web

import (
	"net/http"

	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

const maxAcceptLanguage = 200

// takeLanguage finds the request's language. A socket speaks its page's, which is taken out of its address so that no link repeats it.
func takeLanguage(r *http.Request, kind Kind) messages.Language {
	var ofPage string
	if kind == KindSocket {
		query := r.URL.Query()
		ofPage = model.Clip(query.Get(ui.SocketLanguage), maxAcceptLanguage)
		query.Del(ui.SocketLanguage)
		r.URL.RawQuery = query.Encode()
	}
	return messages.Match(ofPage, readCookie(r, languageCookie), model.Clip(r.Header.Get("Accept-Language"), maxAcceptLanguage))
}

// ChooseLanguage makes this browser's pages speak a language, whatever it asks for from now on.
func ChooseLanguage(w http.ResponseWriter, r *http.Request, lang messages.Language) {
	setLastingCookie(w, r, languageCookie, string(lang))
}
