package static

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(t *testing.T, url, encoding string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Header.Set("Accept-Encoding", encoding)
	answer := httptest.NewRecorder()
	Handler().ServeHTTP(answer, request)
	return answer
}

func TestEveryAssetIsTypedCompressedAndKeptForEver(t *testing.T) {
	t.Parallel()
	for name := range assets() {
		answer := get(t, URL(name), "gzip, br")
		if answer.Header().Get("Content-Type") == "" || !strings.Contains(answer.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s: headers %v", name, answer.Header())
		}
		reader, err := gzip.NewReader(answer.Body)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		unpacked, err := io.ReadAll(reader)
		if err != nil || !bytes.Equal(unpacked, get(t, URL(name), "").Body.Bytes()) {
			t.Errorf("%s differs when compressed (%v)", name, err)
		}
	}
}

func TestAnotherVersionsAddressIsServedButNotKept(t *testing.T) {
	t.Parallel()
	answer := get(t, Prefix+"app.css?v=older", "")
	if answer.Code != http.StatusOK || answer.Header().Get("Cache-Control") != "no-store" {
		t.Errorf("got %d %v", answer.Code, answer.Header())
	}
	if code := get(t, Prefix+"static.go", "").Code; code != http.StatusNotFound {
		t.Errorf("a source file gave %d", code)
	}
}

// The first load must stay under 100 kB. No page loads every asset; the rest is left for its HTML.
func TestAssetsFitTheFirstLoad(t *testing.T) {
	t.Parallel()
	total := 0
	for _, each := range assets() {
		total += len(each.gzipped())
	}
	if total > 80_000 {
		t.Errorf("assets weigh %d bytes compressed", total)
	}
}
