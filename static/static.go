// Package static holds the styles, scripts and images that pages load. `npm run assets` makes
// app.css, icons.svg and lib/ from src/ and the npm packages.
package static

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Prefix is the path under which Handler expects to be mounted.
const Prefix = "/static/"

// KeptForEver is the Cache-Control of an address that names its content.
const KeptForEver = "public, max-age=31536000, immutable"

//go:embed *.css *.js *.svg *.png *.webmanifest lib
var files embed.FS

var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".webmanifest": "application/manifest+json",
}

// reference finds the assets that a module imports, or that the manifest names.
var reference = regexp.MustCompile(`(from|"src":) "\./([\w.-]+)"`)

type asset struct {
	*Content
	url   string
	needs []string // the addresses that it refers to, however indirectly
}

var assets = sync.OnceValue(func() map[string]asset {
	byName := map[string]asset{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			load(byName, name)
		}
		return err
	})
	if err != nil {
		panic(err)
	}
	return byName
})

// load gives an asset's references their fingerprints, so that its own changes with theirs.
func load(byName map[string]asset, name string) asset {
	if loaded, ok := byName[name]; ok {
		return loaded
	}
	source, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	var needs []string
	content := NewContent(contentTypes[path.Ext(name)], reference.ReplaceAllFunc(source, func(found []byte) []byte {
		parts := reference.FindSubmatch(found)
		needed := load(byName, string(parts[2]))
		needs = append(append(needs, needed.url), needed.needs...)
		return []byte(string(parts[1]) + " " + strconv.Quote(needed.url))
	}))
	slices.Sort(needs)
	byName[name] = asset{content, Prefix + name + "?v=" + content.Fingerprint, slices.Compact(needs)}
	return byName[name]
}

// URL returns the address of the named asset, which changes whenever its content does.
func URL(name string) string { return assets()[name].url }

// Imports returns the address of every module that the named one needs.
func Imports(name string) []string { return assets()[name].needs }

// Handler serves the assets under Prefix.
func Handler() http.Handler {
	return http.HandlerFunc(serve)
}

func serve(w http.ResponseWriter, r *http.Request) {
	found, ok := assets()[strings.TrimPrefix(r.URL.Path, Prefix)]
	// During a deployment a page may ask this process for another version's asset. It gets the nearest
	// thing, which must not be kept under that address. A service worker would keep it regardless.
	exact := ok && r.URL.Query().Get("v") == found.Fingerprint
	if !ok || !exact && r.Header.Get("Sec-Fetch-Dest") == "serviceworker" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Vary", "Accept-Encoding")
	w.Header().Set("Cache-Control", "no-store")
	if exact {
		w.Header().Set("Cache-Control", KeptForEver)
	}
	found.ServeHTTP(w, r)
}
