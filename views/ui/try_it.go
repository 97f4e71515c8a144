package ui

import (
	"context"
	"slices"
)

// TryItPath is the demo's page of experiments.
const TryItPath = "/try"

type tryItKey struct{}

// WithTryIt tells views that the page exists, so that they link to it.
func WithTryIt(ctx context.Context) context.Context { return context.WithValue(ctx, tryItKey{}, true) }

// HasTryIt tells whether to link to it.
func HasTryIt(ctx context.Context) bool { return ctx.Value(tryItKey{}) != nil }

func withoutAbsent(ctx context.Context, all []destination) []destination {
	return slices.DeleteFunc(slices.Clone(all), func(d destination) bool { return d.TryIt && !HasTryIt(ctx) })
}
