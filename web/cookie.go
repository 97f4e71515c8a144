package web

import (
	"net/http"
	"time"
)

// The cookies, by their names over plain HTTP.
const (
	sessionCookie  = "surtido_session"
	markCookie     = "surtido_browser"
	languageCookie = "surtido_language"
)

// Browsers keep a cookie with this prefix only from HTTPS and from this very host.
const securePrefix = "__Host-"

// No browser keeps a cookie longer.
const longestCookieLife = 400 * 24 * time.Hour

func cookieName(r *http.Request, name string) string {
	if isPlainLoopback(r) {
		return name
	}
	return securePrefix + name
}

func readCookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(cookieName(r, name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func setLastingCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r, name), Value: value, Path: "/", MaxAge: int(longestCookieLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: !isPlainLoopback(r),
	})
}
