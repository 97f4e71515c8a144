package ui

import (
	"slices"
	"strings"
)

// Dotted joins the parts that aren't empty.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
