package web

import (
	"net/http"
	"net/url"
	"strings"
)

// SignInPath is where a browser without a session is sent. Its query's "next" says where it was.
const SignInPath = "/login"

// EnrolPath is where a one-time code is used.
const EnrolPath = "/enrol"

const maxLocalPath = 2000

// Redirect sends the whole page to a path of this site, also from a fragment.
func Redirect(w http.ResponseWriter, r *http.Request, path string) error {
	redirect(w, r, path, http.StatusOK)
	return nil
}

// redirect doesn't give htmx a 3xx, which would be followed and land inside the fragment.
func redirect(w http.ResponseWriter, r *http.Request, path string, htmxStatus int) {
	if isHTMX(r) {
		w.Header().Set("HX-Redirect", LocalPath(path, "/"))
		w.WriteHeader(htmxStatus)
		return
	}
	w.Header().Set("Location", LocalPath(path, "/"))
	w.WriteHeader(http.StatusSeeOther)
}

// LocalPath returns an escaped path from a user if no browser can read it as another site, or else the fallback.
// Browsers take a backslash for a slash, and skip tabs and line ends.
func LocalPath(path, fallback string) string {
	unsafe := func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || len(path) > maxLocalPath || strings.ContainsFunc(path, unsafe) {
		return fallback
	}
	return path
}

// EnrolURL is the address to put in a one-time code's QR. Browsers don't send a fragment, so the code stays out of logs.
func EnrolURL(r *http.Request, code string) string {
	address := url.URL{Scheme: "https", Host: r.Host, Path: EnrolPath, Fragment: code}
	if isPlainLoopback(r) {
		address.Scheme = "http"
	}
	return address.String()
}

func sendToSignIn(w http.ResponseWriter, r *http.Request) {
	path := SignInPath
	if next := LocalPath(pageOf(r), "/"); next != "/" {
		path += "?" + url.Values{"next": {next}}.Encode()
	}
	// htmx swaps a 401's body in, even an empty one, before the browser has left the page.
	w.Header().Set("HX-Reswap", "none")
	redirect(w, r, path, http.StatusUnauthorized)
}

// pageOf is the page that the user was looking at or asking for. A fragment or a form's target is no place to return to.
func pageOf(r *http.Request) string {
	if !isHTMX(r) && r.Method == http.MethodGet {
		return r.URL.RequestURI()
	}
	for _, address := range []string{r.Header.Get("HX-Current-URL"), r.Referer()} {
		if page, err := url.Parse(address); err == nil && page.Host == r.Host {
			return page.RequestURI()
		}
	}
	return ""
}
