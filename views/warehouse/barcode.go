package warehouse

import (
	"fmt"
	"image/color"
	"regexp"
	"strings"

	"github.com/boombuler/barcode/code128"

	"surtido/store/model"
)

// quietZone is the margin, in modules, that a scanner needs on each side.
const quietZone = 10

// Code 128 has no accents, and a long one outgrows the sheet.
var fitsBarcode = regexp.MustCompile(`^[ -~]{1,24}$`)

// scannable is the waybill or, if its warehouse's code doesn't fit a barcode, the order's number. Searches take either.
func scannable(order *model.Order) string {
	if fitsBarcode.MatchString(order.Waybill()) {
		return order.Waybill()
	}
	return order.Number()
}

// bars draws scannable text in Code 128, as an SVG path one unit high and so many modules wide.
func bars(text string) (path string, modules int64) {
	code, err := code128.Encode(text)
	if err != nil {
		return "", 0
	}
	var drawn strings.Builder
	width := code.Bounds().Dx()
	for x := 0; x < width; x++ {
		start := x
		for x < width && code.At(x, 0) == color.Black {
			x++
		}
		if x > start {
			fmt.Fprintf(&drawn, "M%d 0h%dv1h-%[2]dz", start+quietZone, x-start)
		}
	}
	return drawn.String(), int64(width + 2*quietZone)
}
