package catalog

import (
	"strings"
	"unicode"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	defaultPageSize = 30
	maxPageSize     = 200
	maxSearchWords  = 12
)

// Page is part of a list. Next is the After of the page that follows, and empty on the last one.
type Page[T any] struct {
	Items []T
	Next  string
}

func pageSize(asked int) int {
	if asked <= 0 {
		return defaultPageSize
	}
	return min(asked, maxPageSize)
}

// newPage takes one item more than the page holds, which tells that another follows.
func newPage[T any](items []T, size int, code func(T) string) Page[T] {
	if len(items) <= size {
		return Page[T]{Items: items}
	}
	return Page[T]{Items: items[:size], Next: code(items[size-1])}
}

// searchWords splits what a person typed. A hyphen parts words, so that coca-cola finds Coca Cola.
func searchWords(text string) []string {
	words := strings.FieldsFunc(model.Clip(text, model.MaxNameLength), func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	for i, word := range words {
		// Some scanners put a zero before a 12-digit barcode.
		if len(word) == 13 && strings.Trim(word, "0123456789") == "" {
			words[i] = strings.TrimPrefix(word, "0")
		}
	}
	return words[:min(len(words), maxSearchWords)]
}

// containsAll keeps the rows whose search column holds every word.
func containsAll(where *db.Where, column string, words []string) {
	for _, word := range words {
		// As a subquery, the word is folded once and not for each row.
		where.And("strpos("+column+", (SELECT search_form(?))) > 0", word)
	}
}
