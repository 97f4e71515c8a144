package handlers_test

import (
	"testing"

	"surtido/web"
)

func TestTheTourStopsAtEveryPage(t *testing.T) {
	t.Parallel()
	wantRoutesListed(t, "../e2e/tour.txt", `(?m)^\w+ (/[^?\s]*)\S*$`, "[no stop]", func(kind web.Kind) bool { return kind == web.KindPage })
}
