package web

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
)

// Render answers with components, one after another: a page, or a fragment and its partials.
func Render(w http.ResponseWriter, r *http.Request, components ...templ.Component) error {
	return RenderStatus(w, r, http.StatusOK, components...)
}

// RenderStatus is Render with another status, such as Status(err) for a form that shows err.
// Nothing is sent unless everything rendered.
func RenderStatus(w http.ResponseWriter, r *http.Request, status int, components ...templ.Component) error {
	return render(r.Context(), w, r, status, templ.Join(components...))
}

// RenderForm answers with a form that shows a refusal, or nil, and has that refusal's status.
// A failure of Surtido's own is returned instead.
func RenderForm(w http.ResponseWriter, r *http.Request, refusal error, components ...templ.Component) error {
	if Status(refusal) >= http.StatusInternalServerError {
		return refusal
	}
	RetryAfter(w.Header(), refusal)
	return RenderStatus(w, r, Status(refusal), components...)
}

func render(ctx context.Context, w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	return withHTML(ctx, component, func(html *bytes.Buffer) {
		if worthCompressing(r, html.Len()) {
			packed := templ.GetBuffer()
			defer templ.ReleaseBuffer(packed)
			compress(packed, html)
			html = packed
			w.Header().Set("Content-Encoding", "gzip")
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(html.Len()))
		w.WriteHeader(status)
		_, _ = html.WriteTo(w) // A client that has gone needs no answer.
	})
}

// withHTML lends use the rendered component.
func withHTML(ctx context.Context, component templ.Component, use func(*bytes.Buffer)) error {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := component.Render(ctx, buffer); err != nil {
		return err
	}
	use(buffer)
	return nil
}

// renderFailure works after the request's time is up, which may be the very failure.
func renderFailure(w http.ResponseWriter, r *http.Request, status int, component templ.Component) {
	if err := render(context.WithoutCancel(r.Context()), w, r, status, component); err != nil {
		http.Error(w, http.StatusText(status), Status(report(r.Context(), err)))
	}
}

// RenderJSON answers a page's own script.
func RenderJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}

// IsFragment reports whether htmx asks for part of a page.
func IsFragment(r *http.Request) bool { return isHTMX(r) && r.Header.Get("HX-Request-Type") != "full" }

func isHTMX(r *http.Request) bool { return r.Header.Get("HX-Request") == "true" }
