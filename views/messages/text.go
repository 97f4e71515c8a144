package messages

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"surtido/store/model"
)

//go:embed *.toml
var catalogues embed.FS

// The catalogues are part of the binary, so one that doesn't parse is a programming error.
var localizers = sync.OnceValue(func() map[Language]*i18n.Localizer {
	bundle := i18n.NewBundle(language.Spanish)
	bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	files, err := catalogues.ReadDir(".")
	if err != nil {
		panic(err)
	}
	for _, file := range files {
		if _, err := bundle.LoadMessageFileFS(catalogues, file.Name()); err != nil {
			panic(fmt.Errorf("%s: %w", file.Name(), err))
		}
	}
	byLanguage := map[Language]*i18n.Localizer{}
	for _, lang := range Languages {
		byLanguage[lang] = i18n.NewLocalizer(bundle, string(lang))
	}
	return byLanguage
})

// T returns the text for key in the context's language. args are pairs of a placeholder's name and
// its value. The one named Count also picks the plural form. Money, large numbers, durations and
// errors are written for the reader.
func T(ctx context.Context, key string, args ...any) string {
	values := make(map[string]any, len(args)/2)
	for i := 0; i+1 < len(args); i += 2 {
		values[fmt.Sprint(args[i])] = args[i+1]
	}
	return Text(ctx, key, values)
}

// Text is T for arguments that are already in a map, such as stored ones.
// An unknown key is logged and returned as it is.
func Text(ctx context.Context, key string, args map[string]any) string {
	text, ok := lookUp(ctx, key, args)
	if !ok {
		return key
	}
	return text
}

type textKey struct {
	language Language
	key      string
}

// plainTexts keeps the texts that have no arguments, which a long list repeats on every row.
var plainTexts sync.Map

func lookUp(ctx context.Context, key string, args map[string]any) (string, bool) {
	if len(args) > 0 {
		return localize(ctx, key, args)
	}
	which := textKey{LanguageOf(ctx), key}
	if text, known := plainTexts.Load(which); known {
		return text.(string), true
	}
	text, found := localize(ctx, key, nil)
	if found {
		plainTexts.Store(which, text)
	}
	return text, found
}

func localize(ctx context.Context, key string, args map[string]any) (string, bool) {
	data := make(map[string]any, len(args))
	for name, value := range args {
		data[name] = readable(ctx, value)
	}
	config := &i18n.LocalizeConfig{MessageID: key, TemplateData: data}
	if count, ok := args["Count"]; ok {
		config.PluralCount = fmt.Sprint(count)
	}
	// A text without plural forms comes back with an error when Count is 1, and is still right.
	text, err := localizers()[LanguageOf(ctx)].Localize(config)
	if text == "" {
		slog.ErrorContext(ctx, "message has no text", "key", key, "error", err)
	}
	return text, text != ""
}

// Four digits are easy to read in a sentence, and may be a year.
const smallestGrouped = 10_000

func readable(ctx context.Context, value any) any {
	switch value := value.(type) {
	case model.Money:
		return MoneyFor(ctx, value)
	case map[string]any: // Money that was stored as JSON.
		minor, _ := value["minor"].(float64)
		currency, _ := value["currency"].(string)
		return MoneyFor(ctx, model.Money{Minor: int64(minor), Currency: currency})
	case int:
		return readable(ctx, int64(value))
	case int64:
		if value < smallestGrouped {
			return value
		}
		return Number(value, model.ActorFrom(ctx).Country)
	case float64: // A number that was stored as JSON.
		if value == math.Trunc(value) {
			return readable(ctx, int64(value))
		}
		return value
	case time.Duration:
		return Duration(value)
	case error:
		return Error(ctx, value)
	default:
		return value
	}
}
