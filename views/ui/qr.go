package ui

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/boombuler/barcode/qr"
)

// quietZone is the margin, in modules, that a reader needs around a QR code.
const quietZone = 4

// QR draws text as a QR code that fills its parent's width. It is black on white in either theme.
func QR(text, label string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		code, err := qr.Encode(text, qr.M, qr.Auto)
		if err != nil {
			return fmt.Errorf("drawing a QR code: %w", err)
		}
		size := code.Bounds().Dx()
		// One stroke for each run of dark modules keeps a sheet of thousands small.
		var path strings.Builder
		for y := range size {
			fmt.Fprintf(&path, "M%d %d.5", quietZone, y+quietZone)
			for x, pen := 0, 0; x < size; x++ {
				start := x
				for x < size && code.At(x, y) == color.Black {
					x++
				}
				if x > start {
					fmt.Fprintf(&path, "m%d 0h%d", start-pen, x-start)
					pen = x
				}
			}
		}
		_, err = fmt.Fprintf(w, `<svg role="img" aria-label="%s" viewBox="0 0 %[2]d %[2]d" shape-rendering="crispEdges">`+
			`<rect width="100%%" height="100%%" fill="#fff"/><path stroke="#000" d="%[3]s"/></svg>`,
			templ.EscapeString(label), size+2*quietZone, path.String())
		return err
	})
}
