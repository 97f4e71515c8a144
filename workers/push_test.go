package workers_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"surtido/store/model"
	"surtido/store/push"
	"surtido/store/shipping"
	"surtido/store/storetest"
	"surtido/workers"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decrypt reads a message of one record as a browser does: RFC 8291.
func decrypt(message []byte, own *ecdh.PrivateKey, auth []byte) string {
	salt, sender, sealed := message[:16], message[21:86], message[86:]
	secret := must(own.ECDH(must(ecdh.P256().NewPublicKey(sender))))
	material := must(hkdf.Key(sha256.New, secret, auth, "WebPush: info\x00"+string(own.PublicKey().Bytes())+string(sender), 32))
	key := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))
	nonce := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12))
	return string(bytes.TrimRight(must(must(cipher.NewGCM(must(aes.NewCipher(key)))).Open(nil, nonce, sealed, nil)), "\x00\x02"))
}

func TestPushNoticesReachOnlyLiveSubscriptions(t *testing.T) {
	t.Parallel()
	s, encode := newSite(t), base64.RawURLEncoding.EncodeToString
	own, auth := must(ecdh.P256().GenerateKey(rand.Reader)), []byte("sixteen bytes ok")
	publicKey := must(s.Push.PublicKey(t.Context(), s.As("shopkeeper")))

	var mu sync.Mutex
	got := map[string][]string{}
	service := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if !strings.HasSuffix(r.Header.Get("Authorization"), "k="+publicKey) {
			t.Errorf("not signed with the stored key: %s", r.Header.Get("Authorization"))
		}
		got[r.URL.Path] = append(got[r.URL.Path], decrypt(must(io.ReadAll(r.Body)), own, auth))
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		} else if r.URL.Path == "/es" && len(got["/es"]) == 1 {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}))
	t.Cleanup(service.Close)
	options := workers.Options{Roles: []string{"outbound", "relay"}, PushHosts: push.Hosts{service.Listener.Addr().String()}, PushRoots: x509.NewCertPool()}
	options.PushRoots.AddCert(service.Certificate())
	subscribe := func(path string, hosts push.Hosts) (model.Actor, error) {
		actor := s.As("shopkeeper")
		return actor, s.Push.Subscribe(t.Context(), actor, hosts, push.Subscription{
			Endpoint: service.URL + "/" + path, P256dh: encode(own.PublicKey().Bytes()), Auth: encode(auth), Language: path, Site: "https://surtido.example",
		})
	}
	if _, err := subscribe("unnamed", nil); !model.IsKind(err, model.KindInvalid) {
		t.Errorf("a service that no setting names: %v", err)
	}
	sessions := map[string]model.Actor{}
	for _, path := range []string{"en", "es", "gone", "signed-out", "expired"} {
		sessions[path] = must(subscribe(path, options.PushHosts))
	}

	s.Mark(s.Ready("T3", storetest.Units("A", 1)), shipping.Ship)
	must(s.Orders.Cancel(t.Context(), sessions["en"], s.place().ID, ""))
	if n := s.Number(`SELECT count(*) FROM push_notices`); n != 0 {
		t.Errorf("%d notices of another shop's order, or of the subscriber's own cancellation", n)
	}
	order := s.Mark(s.Ready("T1", storetest.Units("A", 1)), shipping.Ship)
	s.Must(s.Accounts.SignOut(t.Context(), sessions["signed-out"]))
	s.Exec(`UPDATE sessions SET expires_at = now() WHERE id = $1`, sessions["expired"].SessionID)
	s.start(options)
	const pending = `SELECT (SELECT count(*) FROM outbox WHERE work = 'push') + count(*) FROM push_notices`
	s.awaitNumber(0, pending)
	s.awaitNumber(0, `SELECT count(*) FROM push_subscriptions WHERE language IN ('gone', 'signed-out')`)
	s.cancel(s.place())
	s.awaitNumber(0, pending)

	mu.Lock()
	defer mu.Unlock()
	if len(got) != 3 || len(got["/gone"]) != 1 || len(got["/en"]) != 2 || len(got["/es"]) != 3 {
		t.Fatalf("the service got %q", got)
	}
	want := `{"title":"Order ` + order.Number() + `","body":"It is on its way.","path":"/orders/` + id(order) + `"}`
	if got["/en"][0] != want || !strings.Contains(got["/en"][1], "cancelled") || !strings.Contains(got["/es"][1], "en camino") {
		t.Errorf("the service got %q", got)
	}
}
