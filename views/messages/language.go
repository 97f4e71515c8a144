// Package messages holds every text that a person reads, in Spanish and English, and writes money,
// numbers and dates as each country does. Pages, commands and the API all use it.
//
// Texts live in <area>.es.toml and <area>.en.toml beside this file, as go-i18n templates:
//
//	"cart.empty" = "The cart is empty"
//	"cart.lines" = { one = "{{.Count}} product", other = "{{.Count}} products" }
package messages

import (
	"context"

	"golang.org/x/text/language"
)

// Language is the ISO 639-1 code of a language that has catalogues.
type Language string

// The languages that Surtido speaks.
const (
	Spanish Language = "es"
	English Language = "en"
)

// Languages lists every language, the default first.
var Languages = []Language{Spanish, English}

var matcher = language.NewMatcher([]language.Tag{language.Spanish, language.English})

// Match returns the language that the first usable preference asks for, or Spanish.
// A preference is a code such as "en" or a whole Accept-Language header.
func Match(preferences ...string) Language {
	for _, preference := range preferences {
		tags, _, err := language.ParseAcceptLanguage(preference)
		if err != nil {
			continue
		}
		if _, index, confidence := matcher.Match(tags...); confidence >= language.High {
			return Languages[index]
		}
	}
	return Spanish
}

type languageKey struct{}

// WithLanguage returns a context whose texts are in lang.
func WithLanguage(ctx context.Context, lang Language) context.Context {
	return context.WithValue(ctx, languageKey{}, lang)
}

// LanguageOf returns the context's language, or Spanish if it has none.
func LanguageOf(ctx context.Context) Language {
	if lang, _ := ctx.Value(languageKey{}).(Language); lang == English {
		return English
	}
	return Spanish
}
