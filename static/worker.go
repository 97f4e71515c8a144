package static

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
)

const workerName = "service_worker.js"

var address = regexp.MustCompile(Prefix + `([\w./-]+)\?v=\w+`)

// AddressesIn lists every asset that a page names, with the modules that its scripts need.
func AddressesIn(page []byte) []string {
	var all []string
	for _, found := range address.FindAllSubmatch(page, -1) {
		if !bytes.HasSuffix(found[1], []byte(".webmanifest")) && !bytes.HasSuffix(found[1], []byte(".png")) {
			all = append(append(all, string(found[0])), Imports(string(found[1]))...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Worker makes the service worker that keeps these addresses. Each must change with its content,
// so that browsers find a new worker whenever one does.
func Worker(keeps []string) *Content {
	list, _ := json.Marshal(keeps) // Strings always can be.
	source := assets()[workerName]
	return NewContent(source.mediaType, bytes.Replace(source.plain, []byte("[/* release */]"), list, 1))
}
