package accounts

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"math/big"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// ProofPrefix comes before the challenge in what a device signs.
	ProofPrefix   = "surtido device proof\n"
	challengeLife = 5 * time.Minute
	// WebCrypto writes a P-256 signature as r and s, each of this many bytes.
	scalarLength = 32
)

// Proof is a device's word that it holds its key now. The zero Proof is none.
type Proof struct {
	Key       string // an uncompressed P-256 point, in base64
	Challenge string
	Signature string // in base64
}

// Challenge gives text for a device to sign, once.
func (a *Accounts) Challenge(ctx context.Context) (string, error) {
	challenge := rand.Text()
	return challenge, a.db.Transact(ctx, func(tx *db.Tx) error {
		tx.Queue(`INSERT INTO challenges (hash, expires_at) VALUES ($1, now() + $2)`, hashSecret(challenge), challengeLife)
		tx.Queue(`
			DELETE FROM challenges WHERE hash = ANY (ARRAY(
				SELECT hash FROM challenges WHERE expires_at < now() ORDER BY expires_at LIMIT 10 FOR UPDATE SKIP LOCKED))`)
		return nil
	})
}

// proved is what a Proof showed.
type proved struct {
	sent   bool
	signer string // the fingerprint of the key that truly signed, or empty
	stale  bool   // it signed, but its challenge was spent, expired or never given
}

// fingerprint names the device that is there now, or is empty.
func (p proved) fingerprint() string {
	if p.stale {
		return ""
	}
	return p.signer
}

func (p proved) failed() bool { return p.sent && p.fingerprint() == "" }

func errStaleProof() error { return model.Conflict("device.stale_proof") }

// spend checks the proof, and uses up its challenge.
func (p Proof) spend(ctx context.Context, tx *db.Tx) (proved, error) {
	result := proved{sent: p != Proof{}, signer: p.signer()}
	if result.signer == "" {
		return result, nil
	}
	fresh, _, err := db.Value[bool](ctx, tx, `DELETE FROM challenges WHERE hash = $1 RETURNING expires_at > now()`, hashSecret(p.Challenge))
	result.stale = !fresh
	return result, err
}

func (p Proof) signer() (fingerprint string) {
	point, pointErr := base64.StdEncoding.DecodeString(p.Key)
	signature, signatureErr := base64.StdEncoding.DecodeString(p.Signature)
	key, keyErr := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	if errors.Join(pointErr, signatureErr, keyErr) != nil || len(signature) != 2*scalarLength {
		return ""
	}
	digest := sha256.Sum256([]byte(ProofPrefix + p.Challenge))
	if !ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(signature[:scalarLength]), new(big.Int).SetBytes(signature[scalarLength:])) {
		return ""
	}
	hash := sha256.Sum256(point)
	return hex.EncodeToString(hash[:16])
}
