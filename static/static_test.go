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

func TestAModuleNamesItsImportsByTheirFingerprints(t *testing.T) {
	t.Parallel()
	if body := get(t, URL("device.js"), "").Body.String(); !strings.Contains(body, `from "`+URL("device_key.js")+`"`) {
		t.Errorf("device.js begins %.300s", body)
	}
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, Prefix+"device_key.js?v=older", nil)
	request.Header.Set("Sec-Fetch-Dest", "serviceworker")
	answer := httptest.NewRecorder()
	if Handler().ServeHTTP(answer, request); answer.Code != http.StatusNotFound {
		t.Errorf("a service worker that imports another version's module got %d", answer.Code)
	}
}
