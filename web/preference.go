package web

import "net/http"

const preferencePrefix = "surtido_"

// Remember keeps a choice that a page should open with next time in this browser.
func Remember(w http.ResponseWriter, r *http.Request, name, value string) {
	setLastingCookie(w, r, preferencePrefix+name, value)
}

// Remembered is what Remember kept, or empty. The user can change it, so it grants nothing.
func Remembered(r *http.Request, name string) string { return readCookie(r, preferencePrefix+name) }
