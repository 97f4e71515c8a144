package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// Content is an answer that many may ask for. It is compressed once, and not sent to whoever has it.
type Content struct {
	Fingerprint string

	mediaType string
	plain     []byte
	gzipped   func() []byte
}

// NewContent keeps the bytes, which must not change afterwards.
func NewContent(mediaType string, plain []byte) *Content {
	sum := sha256.Sum256(plain)
	return &Content{hex.EncodeToString(sum[:5]), mediaType, plain, sync.OnceValue(func() []byte { return compress(plain) })}
}

// Neither a valid level nor writing to memory can fail.
func compress(content []byte) []byte {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return buffer.Bytes()
}

// AcceptsGzip reports whether the answer to a request may be compressed.
func AcceptsGzip(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
}

func (c *Content) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, tag := w.Header(), `W/"`+c.Fingerprint+`"`
	header.Set("ETag", tag)
	if r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	body := c.plain
	if AcceptsGzip(r) {
		body = c.gzipped()
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", c.mediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // A client that has gone needs no answer.
}
