package documents

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// The bold face has the same characters.
var regularFace = sync.OnceValue(func() *sfnt.Font {
	face, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		panic(err)
	}
	return face
})

// printable marks each character that the font lacks, so that none vanishes unnoticed.
func printable(text string) string {
	var buffer sfnt.Buffer
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) && r != '\u00a0' {
			return ' '
		}
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) { // They have no shape of their own.
			return -1
		}
		if glyph, _ := regularFace().GlyphIndex(&buffer, r); glyph == 0 {
			return unicode.ReplacementChar
		}
		return r
	}, norm.NFC.String(text))
}
