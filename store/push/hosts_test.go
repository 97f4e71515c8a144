package push_test

import (
	"strings"
	"testing"

	"surtido/store/push"
)

// Validation alone: nothing here is called.
func TestOnlyPushServicesAreAllowed(t *testing.T) {
	t.Parallel()
	hosts := push.Hosts{"", " Push.Example:8443"}
	for endpoint, want := range map[string]bool{
		"https://fcm.googleapis.com/fcm/send/a:b":              true,
		"https://updates.push.services.mozilla.com/wpush/v2/a": true,
		"https://web.push.apple.com/a":                         true,
		"https://wns2-par02p.notify.windows.com/w/?token=a%2b": true,
		"https://push.example:8443/a":                          true,

		"https://push.example/a":                                  false,
		"http://fcm.googleapis.com/a":                             false,
		"https://fcm.googleapis.com:8443/a":                       false,
		"https://fcm.googleapis.com.example/a":                    false,
		"https://fcm.googleapis.com@elsewhere.example/a":          false,
		"https://user@fcm.googleapis.com/a":                       false,
		"https://elsewhere.example/.push.apple.com":               false,
		"https://webpush.apple.com/a":                             false,
		"https://127.0.0.1/a":                                     false,
		"https:///a":                                              false,
		"https://fcm.googleapis.com/\xff":                         false,
		"https://fcm.googleapis.com/" + strings.Repeat("a", 3000): false,
		"": false,
	} {
		if hosts.Allow(endpoint) != want {
			t.Errorf("%.60q: allowed: %t", endpoint, !want)
		}
	}
}
