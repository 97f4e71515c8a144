// Package packaging holds the files for installing Surtido.
package packaging

import _ "embed"

// Nginx is the example of a proxy, which the drills run.
//
//go:embed nginx.conf
var Nginx string
