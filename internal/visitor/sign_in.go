package visitor

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"surtido/store/accounts"
)

// Device is a phone's key. A nil Device proves nothing.
type Device struct {
	private *ecdsa.PrivateKey
	public  []byte
}

// NewDevice makes a key as a browser's WebCrypto does.
func NewDevice() *Device {
	// Neither can fail for P-256.
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	public, _ := private.PublicKey.Bytes()
	return &Device{private: private, public: public}
}

// Imitation is another device that shows this one's public key.
func (d *Device) Imitation() *Device { return &Device{private: NewDevice().private, public: d.public} }

// Fingerprint is how alerts name the device.
func (d *Device) Fingerprint() string {
	hash := sha256.Sum256(d.public)
	return hex.EncodeToString(hash[:16])
}

// SignIn opens a session with a password.
func (v *Visitor) SignIn(ctx context.Context, login, password string, device *Device) error {
	return v.PostWithProof(ctx, "/login", url.Values{"login": {login}, "password": {password}}, device)
}

// Enrol uses a one-time code: it sets the password, registers the device and opens a session.
func (v *Visitor) Enrol(ctx context.Context, code, password string, device *Device) error {
	return v.PostWithProof(ctx, "/enrol/password", url.Values{"code": {code}, "password": {password}}, device)
}

// PostWithProof sends a form that opens a session, with the device's signature of a fresh challenge.
func (v *Visitor) PostWithProof(ctx context.Context, path string, form url.Values, device *Device) error {
	if device != nil {
		if err := v.prove(ctx, form, device); err != nil {
			return err
		}
	}
	_, err := v.Post(ctx, path, form, http.StatusSeeOther)
	return err
}

func (v *Visitor) prove(ctx context.Context, form url.Values, device *Device) error {
	answer, err := v.Post(ctx, "/login/challenge", nil, http.StatusOK)
	if err != nil {
		return err
	}
	var given struct{ Challenge string }
	if err := json.Unmarshal(answer, &given); err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(accounts.ProofPrefix + given.Challenge))
	r, s, err := ecdsa.Sign(rand.Reader, device.private, digest[:])
	if err != nil {
		return err
	}
	signature := append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
	form.Set("device_key", base64.StdEncoding.EncodeToString(device.public))
	form.Set("device_challenge", given.Challenge)
	form.Set("device_signature", base64.StdEncoding.EncodeToString(signature))
	return nil
}

var offeredSecret = regexp.MustCompile(`id="secret"[^>]*>([A-Z2-7 ]+)<`)

// SetUpSecondFactor finishes the first sign-in of a user who needs one, as their authenticator app would.
func (v *Visitor) SetUpSecondFactor(ctx context.Context) error {
	page, err := v.Get(ctx, "/login")
	if err != nil {
		return err
	}
	secret := offeredSecret.FindSubmatch(page)
	if secret == nil {
		return errors.New("the sign-in page offers no second factor")
	}
	code, err := totp.GenerateCode(strings.ReplaceAll(string(secret[1]), " ", ""), time.Now())
	if err != nil {
		return err
	}
	_, err = v.Post(ctx, "/login/second-factor", url.Values{"code": {code}}, http.StatusOK)
	return err
}
