package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"testing"
	"time"

	"surtido/internal/testenv"
)

// newCertificate returns a certificate and key for loopback, and a client that trusts nothing else.
func newCertificate(t *testing.T) (certPEM, keyPEM []byte, trusting *http.Client) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	certPEM, keyPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certPEM)
	return certPEM, keyPEM, &http.Client{
		Transport:     &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ForceAttemptHTTP2: true},
		CheckRedirect: client.CheckRedirect,
	}
}

func TestHTTPSTakesUpARenewedCertificate(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	cert, key, before := newCertificate(t)
	certFile, keyFile := i.File("cert.pem", string(cert)), i.File("key.pem", string(key))
	server := i.Start("serve", "--roles", "web", "--tls-cert", certFile, "--tls-key", keyFile)
	address := server.Ready()
	wantServed := func(c *http.Client) {
		t.Helper()
		response, err := c.PostForm(address+"/language", map[string][]string{"language": {"es"}})
		must(t, err)
		must(t, response.Body.Close())
		if cookies := response.Cookies(); response.TLS == nil || len(cookies) == 0 || !cookies[0].Secure {
			t.Errorf("%s answered %s with the cookies %v", address, response.Status, cookies)
		}
	}
	wantServed(before)

	cert, key, after := newCertificate(t)
	must(t, os.WriteFile(certFile, cert, 0o600))
	wantServed(before)
	must(t, os.WriteFile(keyFile, key, 0o600))
	wantServed(after)
	wantResult(t, server.Stop(), 0, "keeping the earlier certificate")
}
