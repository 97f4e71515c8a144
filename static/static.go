// Package static holds the styles, scripts and images that pages load. `npm run assets` makes
// app.css, icons.svg and lib/ from src/ and the npm packages.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// Prefix is the path under which Handler expects to be mounted.
const Prefix = "/static/"

//go:embed *.css *.js *.svg lib
var files embed.FS

var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

type asset struct {
	plain       []byte
	gzipped     func() []byte
	fingerprint string
}

var assets = sync.OnceValue(func() map[string]asset {
	byName := map[string]asset{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		sum := sha256.Sum256(content)
		byName[name] = asset{
			plain:       content,
			gzipped:     sync.OnceValue(func() []byte { return compress(content) }),
			fingerprint: hex.EncodeToString(sum[:5]),
		}
		return err
	})
	if err != nil {
		panic(err)
	}
	return byName
})

// Neither a valid level nor writing to memory can fail.
func compress(content []byte) []byte {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return buffer.Bytes()
}

// URL returns the address of the named asset, which changes whenever its content does.
func URL(name string) string {
	return Prefix + name + "?v=" + assets()[name].fingerprint
}

// Handler serves the assets under Prefix.
func Handler() http.Handler {
	return http.HandlerFunc(serve)
}

func serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	found, ok := assets()[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Vary", "Accept-Encoding")
	// During a deployment a page may ask this process for another version's asset. It gets
	// the nearest thing, which must not be kept under that address.
	header.Set("Cache-Control", "no-store")
	if r.URL.Query().Get("v") == found.fingerprint {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	body := found.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		body = found.gzipped()
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // A client that has gone needs no answer.
}
