package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"
)

const formType = "application/x-www-form-urlencoded"

// browser is one person who has signed in. Like a real one, it asks for compressed pages.
type browser struct {
	address string
	client  http.Client
}

// send answers with a redirection's target, or else with the body.
func (b *browser) send(ctx context.Context, method, path string, header http.Header, body string) (answer string, err error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+b.address+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = header
	response, err := b.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, response.Body); err != nil {
		return "", err
	}
	target := response.Header.Get("Location")
	if response.StatusCode >= http.StatusBadRequest || strings.HasPrefix(target, "/login?") {
		return "", fmt.Errorf("%s %.80s: %s %s%.200s", method, path, response.Status, target, text.String())
	}
	if response.StatusCode == http.StatusSeeOther {
		return target, nil
	}
	return text.String(), nil
}

func (b *browser) post(ctx context.Context, path string, form url.Values) (string, error) {
	return b.send(ctx, http.MethodPost, path, http.Header{"Content-Type": {formType}}, form.Encode())
}

func (b *browser) postJSON(ctx context.Context, path, body string) (string, error) {
	return b.send(ctx, http.MethodPost, path, http.Header{"Content-Type": {"application/json"}}, body)
}

// signIn has each of these users redeem a one-time code on a new device.
func (c *surtidoChain) signIn(ctx context.Context, logins ...string) (map[string]*browser, error) {
	for _, login := range logins {
		if needsSecondFactor(login) {
			if _, err := c.run(ctx, "user", "reset-second-factor", login); err != nil {
				return nil, err
			}
		}
	}
	codes, err := c.run(ctx, append([]string{"user", "code"}, logins...)...)
	if err != nil {
		return nil, err
	}
	browsers := map[string]*browser{}
	for line := range strings.SplitSeq(codes, "\n") {
		code, login, _ := strings.Cut(line, "\t")
		b := c.newBrowser()
		if err = b.enrol(ctx, code); err == nil && needsSecondFactor(login) {
			err = b.setUpSecondFactor(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("signing in as %s: %w", login, err)
		}
		browsers[login] = b
	}
	return browsers, nil
}

func needsSecondFactor(login string) bool { return login == "admin" || login == "security" }

func (c *surtidoChain) newBrowser() *browser {
	jar, _ := cookiejar.New(nil) // It never fails.
	return &browser{c.api.address, http.Client{
		Jar: jar, Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (b *browser) enrol(ctx context.Context, code string) error {
	answer, err := b.post(ctx, "/login/challenge", nil)
	if err != nil {
		return err
	}
	var given struct{ Challenge string }
	if err := json.Unmarshal([]byte(answer), &given); err != nil {
		return err
	}
	// None of these can fail for P-256.
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	public, _ := key.PublicKey.Bytes()
	digest := sha256.Sum256([]byte("surtido device proof\n" + given.Challenge))
	r, s, _ := ecdsa.Sign(rand.Reader, key, digest[:])
	_, err = b.post(ctx, "/enrol/password", url.Values{
		"code": {code}, "password": {rand.Text()}, "device_key": {base64.StdEncoding.EncodeToString(public)}, "device_challenge": {given.Challenge},
		"device_signature": {base64.StdEncoding.EncodeToString(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...))},
	})
	return err
}

var offeredSecret = regexp.MustCompile(`id="secret"[^>]*>([A-Z2-7 ]+)<`)

func (b *browser) setUpSecondFactor(ctx context.Context) error {
	page, err := b.send(ctx, http.MethodGet, "/login", http.Header{}, "")
	if err != nil {
		return err
	}
	secret := offeredSecret.FindStringSubmatch(page)
	if secret == nil {
		return errors.New("no second factor was offered")
	}
	code, err := totp.GenerateCode(strings.ReplaceAll(secret[1], " ", ""), time.Now())
	if err == nil {
		_, err = b.post(ctx, "/login/second-factor", url.Values{"code": {code}})
	}
	return err
}
