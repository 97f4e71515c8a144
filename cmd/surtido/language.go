package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"surtido/store/model"
	"surtido/views/messages"
)

// withLocale gives refusals in Spanish to a terminal that is set to it, and in English to any other.
func withLocale(ctx context.Context) context.Context {
	if locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")); strings.HasPrefix(locale, "es") {
		return messages.WithLanguage(ctx, messages.Spanish)
	}
	return messages.WithLanguage(ctx, messages.English)
}

// describe words a refusal as the pages do. Other errors are shown whole: the reader is the operator.
func describe(ctx context.Context, err error) string {
	if refusal := model.AsError(err); refusal == nil || refusal.Kind == model.KindUnavailable {
		return err.Error()
	}
	return strings.Join(append([]string{messages.Error(ctx, err)}, messages.Details(ctx, err)...), "\n  ")
}
