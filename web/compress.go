package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"sync"

	"surtido/static"
)

// Anything smaller fits one packet as it is.
const smallestCompressed = 1200

var compressors = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return writer
}}

// worthCompressing refuses a page that another site opened: it could guess at a secret there from the answer's size.
func worthCompressing(r *http.Request, size int) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return size >= smallestCompressed && static.AcceptsGzip(r) && site != "cross-site" && site != "same-site"
}

// Writing to memory can't fail.
func compress(into, from *bytes.Buffer) {
	writer := compressors.Get().(*gzip.Writer)
	defer compressors.Put(writer)
	writer.Reset(into)
	_, _ = from.WriteTo(writer)
	_ = writer.Close()
}
