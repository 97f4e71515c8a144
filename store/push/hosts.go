package push

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxEndpointLength = 2048

// The push services of Chrome and its relatives, Firefox, Safari and Edge.
var browserHosts = regexp.MustCompile(`^(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com|[a-z0-9-]+\.(push\.apple\.com|notify\.windows\.com))$`)

var printable = regexp.MustCompile(`^[!-~]+$`)

// Hosts names push services besides the browsers' own, each as it appears in a URL: with its port, if it has one.
type Hosts []string

// Allow reports whether the server may call an endpoint. A user supplies it, so it could name anything.
func (h Hosts) Allow(endpoint string) bool {
	if len(endpoint) > maxEndpointLength || !printable.MatchString(endpoint) {
		return false
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Scheme != "https" || address.User != nil || address.Host == "" {
		return false
	}
	return browserHosts.MatchString(address.Host) ||
		slices.ContainsFunc(h, func(host string) bool { return strings.EqualFold(strings.TrimSpace(host), address.Host) })
}
