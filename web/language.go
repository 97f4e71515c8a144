package web

import (
	"net/http"

	"surtido/store/model"
	"surtido/views/messages"
)

const maxAcceptLanguage = 200

func languageOf(r *http.Request) messages.Language {
	return messages.Match(readCookie(r, languageCookie), model.Clip(r.Header.Get("Accept-Language"), maxAcceptLanguage))
}

// ChooseLanguage makes this browser's pages speak a language, whatever it asks for from now on.
func ChooseLanguage(w http.ResponseWriter, r *http.Request, lang messages.Language) {
	setLastingCookie(w, r, languageCookie, string(lang))
}
