// Package ui is the kit that every screen is built from: the shells around a page, and its forms,
// tables, badges and notices. Its styles are in static/src; buttons are daisyUI's btn classes.
package ui

import (
	"context"
	"net/url"
	"strings"

	"surtido/store/model"
	"surtido/views/messages"
)

type urlKey struct{}

// WithURL tells views the address that they answer. The viewer comes from model.WithActor.
func WithURL(ctx context.Context, address *url.URL) context.Context {
	return context.WithValue(ctx, urlKey{}, address)
}

// URLOf returns the address being answered, or "/".
func URLOf(ctx context.Context) *url.URL {
	if address, ok := ctx.Value(urlKey{}).(*url.URL); ok {
		return address
	}
	return &url.URL{Path: "/"}
}

// Can tells whether to offer a control that needs permission. The store still decides.
func Can(ctx context.Context, permission model.Permission) bool {
	return model.ActorFrom(ctx).Can(permission)
}

// OnPhone tells whether the viewer orders in the field, and so gets the phone's shell and plain words.
func OnPhone(ctx context.Context) bool {
	return !model.ActorFrom(ctx).Role.IsStaff()
}

// WithQuery returns the current address with the given pairs of name and value in its query.
// An empty value removes its name.
func WithQuery(ctx context.Context, pairs ...string) string {
	address := *URLOf(ctx)
	query := address.Query()
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	address.RawQuery = query.Encode()
	return address.RequestURI()
}

// SocketLanguage is the parameter in which a page tells its socket its language.
const SocketLanguage = "lang"

// Socket is the address of a page's socket. Not every browser sends Accept-Language with the handshake.
func Socket(ctx context.Context, address string) string {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + SocketLanguage + "=" + string(messages.LanguageOf(ctx))
}
