package messages

import (
	"context"

	"surtido/store/model"
)

// Error says what went wrong, in the context's language. Only a *model.Error is meant for people:
// any other error becomes a generic text, because it may hold internals.
func Error(ctx context.Context, err error) string {
	if known := model.AsError(err); known != nil {
		if text, ok := lookUp(ctx, known.Key, known.Args); ok {
			return text
		}
	}
	return T(ctx, "ui.error.unexpected")
}

// Details returns the text of each part of an error, such as each short line of an order.
func Details(ctx context.Context, err error) []string {
	known := model.AsError(err)
	if known == nil {
		return nil
	}
	texts := make([]string, len(known.Details))
	for i, detail := range known.Details {
		texts[i] = Error(ctx, detail)
	}
	return texts
}
