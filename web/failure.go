package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"surtido/store/model"
	"surtido/views/ui"
)

var statusByKind = map[model.ErrorKind]int{
	model.KindInvalid:         http.StatusUnprocessableEntity,
	model.KindNotFound:        http.StatusNotFound,
	model.KindConflict:        http.StatusConflict,
	model.KindForbidden:       http.StatusForbidden,
	model.KindUnauthenticated: http.StatusUnauthorized,
	model.KindThrottled:       http.StatusTooManyRequests,
	model.KindTooLarge:        http.StatusRequestEntityTooLarge,
	model.KindUnavailable:     http.StatusServiceUnavailable,
}

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus is for the refusals of HTTP itself, which have no model.ErrorKind.
func WithStatus(status int, err error) error { return statusError{err, status} }

// Status is the HTTP status for an error, or for nil.
func Status(err error) int {
	if err == nil {
		return http.StatusOK
	}
	if own, ok := errors.AsType[statusError](err); ok {
		return own.status
	}
	if refusal := model.AsError(err); refusal != nil && statusByKind[refusal.Kind] != 0 {
		return statusByKind[refusal.Kind]
	}
	return http.StatusInternalServerError
}

// TooLarge refuses a body of more than limit bytes.
func TooLarge(limit int64) error { return model.TooLarge("web.too_large", "KiB", limit>>10) }

// Unreadable turns an error from reading a request into a refusal. It leaves nil as it is.
func Unreadable(err error) error {
	if err == nil {
		return nil
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return TooLarge(tooLarge.Limit)
	}
	return model.Invalid("web.unreadable")
}

type loggerKey struct{}

// report logs what isn't the user's doing, and returns the error to show them.
func report(ctx context.Context, err error) error {
	logger, ok := ctx.Value(loggerKey{}).(*slog.Logger)
	if !ok {
		logger = slog.Default()
	}
	log := func(level slog.Level) {
		logger.Log(ctx, level, "request failed", "path", ui.URLOf(ctx).Path, "user", model.ActorFrom(ctx).Login, "error", err)
	}
	switch refusal := model.AsError(err); {
	case errors.Is(ctx.Err(), context.Canceled) && refusal == nil: // The client has gone.
		return model.Unavailable("error.unavailable")
	case refusal == nil && errors.Is(err, context.DeadlineExceeded):
		log(slog.LevelWarn)
		return model.Unavailable("error.unavailable")
	case refusal == nil:
		log(slog.LevelError)
	case refusal.Kind == model.KindUnavailable && err.Error() != refusal.Error(): // Plain overload would flood the log.
		log(slog.LevelWarn)
	}
	return err
}

// RetryAfter tells the client when to try again, if the error is one that waiting mends.
func RetryAfter(header http.Header, err error) {
	switch {
	case model.IsKind(err, model.KindUnavailable):
		header.Set("Retry-After", "1")
	case model.IsKind(err, model.KindThrottled) && model.AsError(err).Args["Seconds"] != nil:
		header.Set("Retry-After", fmt.Sprint(model.AsError(err).Args["Seconds"]))
	}
}

// fail answers an error in the way that the client can take it.
func fail(w *answerWriter, r *http.Request, kind Kind, err error) {
	if kind == KindAPI && !w.begun {
		NewProblem(r.Context(), err).write(w)
		return
	}
	err = report(r.Context(), err)
	if w.begun {
		// Half an answer must not look like a whole one.
		panic(http.ErrAbortHandler)
	}
	RetryAfter(w.Header(), err)
	status := Status(err)
	switch {
	case kind == KindSocket:
		refuseSocket(w, r, err)
	case status == http.StatusUnauthorized:
		sendToSignIn(w, r)
	case isHTMX(r):
		renderFailure(w, r, status, ui.ErrorToast(err))
	default:
		renderFailure(w, r, status, ui.ErrorPage(status, err))
	}
}
