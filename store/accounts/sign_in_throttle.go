package accounts

import (
	"context"
	"math"
	"net/netip"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// allowance lets burst failures through at once, and then one more each interval.
type allowance struct {
	burst    int
	interval time.Duration
}

var (
	// One login, from one browser or one address.
	onePlace = allowance{10, time.Minute}
	// One login, from anywhere. It drains faster than one address can fill it.
	anyPlace = allowance{50, 30 * time.Second}
	// Any login, from one address, which a whole company may share.
	anyLogin = allowance{1000, time.Second}
	// One-time codes from one address, where a roomful of vendors may be typing them.
	anyCode = allowance{100, 3 * time.Second}
	// One user's second factor, which has only a million values. Nobody gets to guess without the password.
	oneFactor = allowance{5, 5 * time.Minute}
)

type bucket struct {
	allowance
	key []byte
}

func (a allowance) bucket(name ...string) bucket {
	return bucket{a, hashSecret(strings.Join(name, "\x00"))}
}

// buckets are those that one attempt counts against.
type buckets []bucket

// bucketsFor gives a browser that has signed in before a bucket that nobody else can fill,
// so that a stranger's guesses never lock its owner out.
func bucketsFor(login string, client Client, knownBrowser bool) buckets {
	if knownBrowser {
		return buckets{onePlace.bucket("browser", login, client.Mark)}
	}
	network := networkOf(client.Address)
	return buckets{onePlace.bucket("place", login, network), anyPlace.bucket("login", login), anyLogin.bucket("address", network)}
}

// networkOf counts an IPv6 subscriber, who has a whole /64, as one address.
func networkOf(address netip.Addr) string {
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

func (b buckets) keys() [][]byte { return db.Column(b, func(b bucket) []byte { return b.key }) }

// check refuses if any of the buckets is full.
func (b buckets) check(ctx context.Context, q db.Querier) error {
	room := db.Column(b, func(b bucket) time.Duration { return time.Duration(b.burst-1) * b.interval })
	wait, _, err := db.Value[float64](ctx, q, `
		SELECT coalesce(extract(epoch FROM max(empty_at - room - clock_timestamp())), 0)::float8
		FROM unnest($1::bytea[], $2::interval[]) b (key, room) JOIN sign_in_buckets USING (key)`, b.keys(), room)
	if err == nil && wait > 0 {
		return model.Throttled("accounts.throttled", "Seconds", int(math.Ceil(wait)))
	}
	return err
}

// lock makes attempts that share a bucket take turns. It also clears away a few that have long been empty.
func (b buckets) lock(tx *db.Tx) {
	tx.Queue(`
		INSERT INTO sign_in_buckets (key, empty_at) SELECT key, now() FROM unnest($1::bytea[]) key ORDER BY key
		ON CONFLICT (key) DO UPDATE SET empty_at = greatest(sign_in_buckets.empty_at, now())`, b.keys())
	tx.Queue(`
		DELETE FROM sign_in_buckets WHERE key = ANY (ARRAY(
			SELECT key FROM sign_in_buckets WHERE empty_at < now() - interval '1 minute'
			ORDER BY empty_at LIMIT 20 FOR UPDATE SKIP LOCKED))`)
}

// fill counts a failure.
func (b buckets) fill(tx *db.Tx) {
	tx.Queue(`
		UPDATE sign_in_buckets s SET empty_at = empty_at + b.step
		FROM unnest($1::bytea[], $2::interval[]) b (key, step) WHERE s.key = b.key`,
		b.keys(), db.Column(b, func(b bucket) time.Duration { return b.interval }))
}
