package ui

import (
	"image/color"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/boombuler/barcode/qr"
)

func TestQRDrawsExactlyTheDarkModules(t *testing.T) {
	t.Parallel()
	const text = "https://surtido.example/enrol#ABCD-EFGH-JKMN"
	var svg strings.Builder
	if err := QR(text, "code").Render(t.Context(), &svg); err != nil {
		t.Fatal(err)
	}
	drawn := map[[2]int]bool{}
	for y, row := range strings.Split(svg.String(), "M4 ")[1:] {
		x := 0
		for _, run := range regexp.MustCompile(`m(\d+) 0h(\d+)`).FindAllStringSubmatch(row, -1) {
			gap, _ := strconv.Atoi(run[1])
			length, _ := strconv.Atoi(run[2])
			for x += gap; length > 0; x, length = x+1, length-1 {
				drawn[[2]int{x, y}] = true
			}
		}
	}
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		t.Fatal(err)
	}
	size := code.Bounds().Dx()
	for i := range size * size {
		x, y := i%size, i/size
		if dark := color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}); dark != drawn[[2]int{x, y}] {
			t.Fatalf("the module at %d,%d is wrong", x, y)
		}
	}
}
