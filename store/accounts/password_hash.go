package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"surtido/store/model"
)

const (
	saltLength     = 16
	digestLength   = 32
	maxHashWaiters = 512
	costFormat     = "m=%d,t=%d,p=%d"
)

// cost is stored with each hash, so raising it leaves older passwords working.
type cost struct {
	memoryKiB, passes uint32
	threads           uint8
}

var currentCost = cost{memoryKiB: 19 * 1024, passes: 2, threads: 1}

// hasher runs argon2id on at most half of the cores, so that a flood of sign-ins
// can take neither the memory nor the time that orders need.
type hasher struct {
	slots   chan struct{}
	waiting atomic.Int32
}

func newHasher() *hasher {
	return &hasher{slots: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
}

// hash gives the password's hash in the PHC string format.
func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltLength)
	_, _ = rand.Read(salt) // It never fails.
	digest, err := h.digest(ctx, password, salt, currentCost)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, currentCost.memoryKiB, currentCost.passes, currentCost.threads, encode(salt), encode(digest)), err
}

// matches takes as long with no hash as with one, so that the time doesn't tell which logins exist.
func (h *hasher) matches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := h.hash(ctx, password)
		return false, err
	}
	c, salt, want, err := parseHash(hash)
	if err != nil {
		return false, fmt.Errorf("stored password hash: %w", err)
	}
	got, err := h.digest(ctx, password, salt, c)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

func (h *hasher) digest(ctx context.Context, password string, salt []byte, c cost) ([]byte, error) {
	defer h.waiting.Add(-1)
	if h.waiting.Add(1) > maxHashWaiters {
		return nil, model.Unavailable("error.unavailable")
	}
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards disagree on whether ñ is one code point or two.
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.memoryKiB, c.threads, digestLength), nil
}

func parseHash(hash string) (c cost, salt, digest []byte, err error) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return c, nil, nil, errors.New("not argon2id")
	}
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes, &c.threads)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	digest, digestErr := base64.RawStdEncoding.DecodeString(parts[5])
	return c, salt, digest, errors.Join(costErr, saltErr, digestErr)
}
