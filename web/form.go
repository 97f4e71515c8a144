package web

import (
	"net/http"
	"strconv"
	"strings"

	"surtido/store/model"
)

// maxFormInt keeps what is typed far from overflowing. The store has the real limits.
const maxFormInt = 1_000_000_000

// PathID reads an id from the path. Something that can't be one is simply not found.
func PathID(r *http.Request, name string) (int64, error) { return ParseID(r.PathValue(name)) }

// ParseID reads an id that a user sent. Something that can't be one is simply not found.
func ParseID(text string) (int64, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil || id == 0 {
		return 0, model.NotFound("error.not_found")
	}
	return int64(id), nil
}

// FormInt reads a whole number that isn't negative from the form or the query. An empty field is 0.
func FormInt(r *http.Request, name string) (int64, error) {
	text := FormText(r, name)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseUint(text, 10, 63)
	if err != nil || number > maxFormInt {
		return 0, model.Invalid("web.not_a_number", "Text", model.Clip(text, 30), "Max", maxFormInt)
	}
	return int64(number), nil
}

// FormText reads a field of the form or the query, without surrounding spaces.
func FormText(r *http.Request, name string) string { return strings.TrimSpace(r.FormValue(name)) }

// PageKey reads the id at which the previous page of a list ended. It is 0 on the first page.
func PageKey(r *http.Request, name string) (int64, error) { return ParsePageKey(r.FormValue(name)) }

// ParsePageKey is PageKey for a key that is already in hand.
func ParsePageKey(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	id, err := ParseID(text)
	if err != nil {
		return 0, model.Invalid("web.bad_page")
	}
	return id, nil
}

// FormatPageKey writes the id for ui.Pager. It is empty for 0, which means that no page follows.
func FormatPageKey(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}
