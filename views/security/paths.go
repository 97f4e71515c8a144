package security

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"surtido/views/ui"
)

// The console's lists.
const (
	AlertsPath   = "/security"
	SessionsPath = "/security/sessions"
	BlockedPath  = "/security/blocked"
	DevicesPath  = "/security/devices"
	SignInsPath  = "/security/sign-ins"
	JournalPath  = "/security/journal"
)

// LiveSuffix turns the path of a page into that of its socket.
const LiveSuffix = "/live"

func alertPath(id int64) string   { return AlertsPath + "/alerts/" + strconv.FormatInt(id, 10) }
func sessionPath(id int64) string { return SessionsPath + "/" + strconv.FormatInt(id, 10) }
func entryPath(id int64) string   { return JournalPath + "/" + strconv.FormatInt(id, 10) }

func ofUser(list, login string) string { return list + "?" + url.Values{"user": {login}}.Encode() }

// beside is a path under the current page's, with the same filters.
func beside(ctx context.Context, suffix string) string {
	address := *ui.URLOf(ctx)
	address.Path += suffix
	return address.RequestURI()
}

func livePath(ctx context.Context) string { return beside(ctx, LiveSuffix) }

func backPath(ctx context.Context, screen Screen) string {
	if ui.URLOf(ctx).Path == screen.Tab {
		return ""
	}
	return screen.Tab
}

// subjectPath is the page of what a write was about, or empty.
func subjectPath(subject string) string {
	switch kind, name, _ := strings.Cut(subject, ":"); kind {
	case "order":
		return "/orders/" + url.PathEscape(name)
	case "journal":
		return JournalPath + "/" + url.PathEscape(name)
	default:
		return ""
	}
}
