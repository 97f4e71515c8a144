package main

import (
	"cmp"
	"context"
	"os"
	"strings"
	"unicode"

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
	lines := explain(ctx, err)
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n  ")
}

// explain returns a refusal's text, then that of each of its details.
func explain(ctx context.Context, refusal error) []string {
	return append([]string{messages.Error(ctx, refusal)}, messages.Details(ctx, refusal)...)
}

// printable keeps text quoted from a file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
