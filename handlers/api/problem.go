package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"surtido/store/model"
	"surtido/web"
)

// A body can hold a hundred thousand faults. The first few are enough to mend it.
const maxFaults = 20

// useProblems makes huma's own refusals like every other. Its only hooks for that are these variables.
var useProblems = sync.OnceFunc(func() {
	huma.NewError = func(status int, _ string, faults ...error) huma.StatusError {
		return web.NewProblem(context.Background(), refusal(status, faults))
	}
	huma.NewErrorWithContext = func(ctx huma.Context, status int, _ string, faults ...error) huma.StatusError {
		return web.NewProblem(ctx.Context(), refusal(status, faults))
	}
})

// refusal says why huma couldn't take a request. Errors of the calls themselves never come this way.
func refusal(status int, faults []error) error {
	switch status {
	case http.StatusBadRequest:
		return model.Invalid("api.malformed")
	case http.StatusRequestEntityTooLarge:
		return web.TooLarge(web.DefaultMaxBody)
	case http.StatusUnsupportedMediaType:
		return web.WithStatus(status, model.Invalid("api.not_json"))
	case http.StatusUnprocessableEntity:
		invalid := model.Invalid("api.invalid")
		for _, fault := range faults[:min(len(faults), maxFaults)] {
			if detail, ok := errors.AsType[*huma.ErrorDetail](fault); ok {
				invalid = invalid.With(translate(detail))
			}
		}
		return invalid
	default: // The body was cut short, or came too slowly.
		return model.Invalid("web.unreadable")
	}
}

// faultKeys pairs huma's English messages with ours. What a message has in place of its % verb becomes Value.
var faultKeys = []struct{ format, Key string }{
	{format: validation.MsgUnexpectedProperty, Key: "api.field_unknown"},
	{format: validation.MsgExpectedRequiredProperty, Key: "api.field_missing"},
	{format: "required %s parameter is missing", Key: "api.parameter_missing"},
	{format: validation.MsgExpectedInteger, Key: "api.not_integer"},
	{format: validation.MsgExpectedNumber, Key: "api.not_integer"},
	{format: "invalid integer", Key: "api.not_integer"},
	{format: validation.MsgExpectedString, Key: "api.not_string"},
	{format: validation.MsgExpectedArray, Key: "api.not_array"},
	{format: validation.MsgExpectedObject, Key: "api.not_object"},
	{format: validation.MsgExpectedOneOf, Key: "api.not_one_of"},
	{format: validation.MsgExpectedMinimumNumber, Key: "api.below_minimum"},
	{format: validation.MsgExpectedMaximumNumber, Key: "api.above_maximum"},
	{format: validation.MsgExpectedMinLength, Key: "api.empty"},
	{format: validation.MsgExpectedMaxLength, Key: "api.too_long"},
	{format: validation.MsgExpectedMinItems, Key: "api.empty"},
	{format: validation.MsgExpectedMaxItems, Key: "api.too_many"},
	// A number such as 1e3 or 2.0 passes as an integer, and then can't be decoded as one.
	{format: "json: cannot unmarshal number %s", Key: "api.number_notation"},
}

func translate(fault *huma.ErrorDetail) *model.Error {
	location := model.Clip(fault.Location, model.MaxNameLength)
	for _, known := range faultKeys {
		if value, ok := match(fault.Message, known.format); ok {
			return model.Invalid(known.Key, "Location", location, "Value", value)
		}
	}
	return model.Invalid("api.field_invalid", "Location", location)
}

// match reads a message back by the format that made it, which has at most one verb.
func match(message, format string) (value any, ok bool) {
	before, after, hasVerb := strings.Cut(format, "%")
	if !hasVerb {
		return nil, message == format
	}
	text, begins := strings.CutPrefix(message, before)
	text, ends := strings.CutSuffix(text, after[1:])
	var number float64 // huma writes a million as 1e+06.
	if json.Unmarshal([]byte(text), &number) == nil {
		return number, begins && ends
	}
	return text, begins && ends
}
