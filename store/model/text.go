package model

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on what people type, in characters.
const (
	MaxCodeLength = 64
	MaxNameLength = 200
	MaxNoteLength = 1000
)

// CodeKey is the form in which codes and logins are compared: case and surrounding spaces don't count.
// Bytes that PostgreSQL can't hold become U+FFFD, so that a look-up finds nothing instead of failing.
func CodeKey(code string) string {
	return strings.ToUpper(norm.NFC.String(strings.TrimSpace(Storable(code))))
}

// Storable replaces the bytes that PostgreSQL can't hold in text.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Clip shortens text from outside, such as a partner's reason, so that it can be stored and shown.
func Clip(text string, length int) string {
	text = Storable(text)
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return string([]rune(text)[:length-1]) + "…"
}

// CheckText refuses text that is too long or can't be stored.
func CheckText(text string, length int) error {
	if utf8.RuneCountInString(text) > length {
		return Invalid("error.text_too_long", "Text", Clip(text, 30), "Max", length)
	}
	if text != Storable(text) {
		return Invalid("error.text_unreadable", "Text", Clip(text, 30))
	}
	return nil
}
