package accounts

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	wrong     = "accounts.wrong_password"
	throttled = "accounts.throttled"
)

// atOnce counts the outcomes of attempts made together, by the key of their refusal.
func atOnce(attempts int, attempt func(i int) error) map[string]int {
	var all sync.WaitGroup
	keys := make([]string, attempts)
	for i := range attempts {
		all.Go(func() { keys[i] = keyOf(attempt(i)) })
	}
	all.Wait()
	counts := map[string]int{}
	for _, key := range keys {
		counts[key]++
	}
	return counts
}

// fail counts failures without the cost of hashing.
func (f *fixture) fail(times int, attempt func(i int) (login string, client Client)) {
	f.t.Helper()
	check(f.t, f.db.Transact(f.t.Context(), func(tx *db.Tx) error {
		for i := range times {
			login, client := attempt(i)
			b := bucketsFor(model.CodeKey(login), client, false)
			b.lock(tx)
			b.fill(tx)
		}
		return nil
	}))
}

func TestSignInOpensASessionOfTheRolesLength(t *testing.T) {
	f := newFixture(t)
	for role, hours := range map[model.Role]int64{model.RoleVendor: 7 * 24, model.RoleManager: 12} {
		f.create(string(role), role)
		decomposed := strings.ReplaceAll(password, "ñ", "n\u0303")
		session, err := f.SignIn(t.Context(), " "+strings.ToUpper(string(role)), decomposed, Client{UserAgent: "\xff\x00"})
		check(t, err)
		if admitted, err := f.Admit(t.Context(), session.Actor.SessionID); admitted != session.Actor || admitted.Role != role {
			t.Errorf("admitted %+v, %v", admitted, err)
		}
		id := session.Actor.SessionID
		if got := f.number(`SELECT round(extract(epoch FROM expires_at - opened_at) / 3600)::bigint FROM sessions WHERE id = $1`, id); got != hours {
			t.Errorf("%s: %d hours", role, got)
		}
		f.exec(`UPDATE sessions SET expires_at = now() WHERE id = $1`, id)
		_, err = f.Admit(t.Context(), id)
		f.wantKey(err, "error.session_ended")
	}
}

func TestEveryFailedSignInLooksTheSame(t *testing.T) {
	f := newFixture(t)
	for _, login := range []string{"ana", "disabled", "blocked"} {
		f.create(login, model.RoleVendor)
	}
	check(t, f.SetDisabled(t.Context(), model.System, "disabled", true))
	f.exec(`UPDATE users SET blocked_at = now() WHERE login = 'blocked'`)
	f.wantKey(f.signIn("ana", password+"\x00", Client{}), wrong)
	for _, login := range []string{"nobody", "disabled", "blocked", "system", "", "\xff\x00"} {
		f.wantKey(f.signIn(login, password, Client{}), wrong)
	}
	if opened := f.number(`SELECT count(*) FROM sessions`); opened != 0 {
		t.Errorf("%d sessions", opened)
	}
	_, err := f.SignInToDemo(t.Context(), "ana", Client{})
	f.wantKey(err, "error.not_found")
}

func TestGuessesSentTogetherGetOnlyTheAllowance(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	for _, login := range []string{"ana", "nobody"} {
		f.fail(onePlace.burst-3, func(int) (string, Client) { return login, from("192.0.2.1") })
		got := atOnce(8, func(i int) error { return f.signIn(login, fmt.Sprint("guess ", i), from("192.0.2.1")) })
		// A slow machine may earn one more guess meanwhile.
		if got[wrong] < 3 || got[wrong] > 4 || got[wrong]+got[throttled] != 8 {
			t.Errorf("%s: %v", login, got)
		}
	}
	f.fail(5, func(int) (string, Client) { return "ana", from("192.0.2.1") })
	f.wantKey(f.signIn("ana", password, from("192.0.2.1")), throttled)
	f.exec(`UPDATE sign_in_buckets SET empty_at = empty_at - interval '1 hour'`)
	check(t, f.signIn("ana", password, from("192.0.2.1")))
	if left := f.number(`SELECT count(*) FROM sign_in_buckets`); left != 3 {
		t.Errorf("%d buckets are left, and only the last attempt's three should be", left)
	}
}

func TestOnlyFailuresAreThrottled(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	attempts := onePlace.burst + 2
	if got := atOnce(attempts, func(int) error { return f.signIn("ana", password, from("192.0.2.1")) }); got[""] != attempts {
		t.Errorf("got %v", got)
	}
}

func TestAStrangerCannotLockAVendorOut(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	f.create("luis", model.RoleVendor)
	office := from("2001:db8::1")
	phone := Client{Address: office.Address, Mark: "her phone"}
	check(t, f.signIn("ana", password, phone))

	f.fail(2*onePlace.burst, func(i int) (string, Client) { return "ana", from(fmt.Sprint("2001:db8::", i)) })
	f.wantKey(f.signIn("ana", password, Client{Address: office.Address, Mark: "made up"}), throttled)
	check(t, f.signIn("luis", password, office))
	check(t, f.signIn("ana", password, from("198.51.100.1")))

	f.fail(anyPlace.burst, func(i int) (string, Client) { return "ana", from(fmt.Sprint("192.0.2.", i)) })
	f.wantKey(f.signIn("ana", password, from("198.51.100.2")), throttled)

	f.fail(anyLogin.burst+120, func(i int) (string, Client) { return fmt.Sprint("user", i), office })
	f.wantKey(f.signIn("luis", password, office), throttled)
	check(t, f.signIn("ana", password, phone))

	// Whoever knew the old password has no allowance of their own for guessing the new one.
	check(t, f.SetPassword(t.Context(), model.System, "ana", password))
	f.wantKey(f.signIn("ana", password, phone), throttled)
}

func TestAPasswordChangedDuringASignInNoLongerOpens(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	for range cap(f.hasher.slots) {
		f.hasher.slots <- struct{}{}
	}
	result := make(chan error)
	go func() { result <- f.signIn("ana", password, Client{}) }()
	testenv.Eventually(t, "the sign-in has read the old hash", func() bool { return f.hasher.waiting.Load() == 1 })
	check(t, New(f.db, false).SetPassword(t.Context(), model.System, "ana", "another password"))
	<-f.hasher.slots
	f.wantKey(<-result, wrong)
}

func TestTooManySignInsAreToldToComeBack(t *testing.T) {
	f := newFixture(t)
	f.hasher.waiting.Store(maxHashWaiters)
	f.wantKey(f.signIn("ana", password, Client{}), "error.unavailable")
}

func TestSignOutEndsOneSession(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	phone, tablet := f.open("ana"), f.open("ana")
	check(t, f.SignOut(t.Context(), phone))
	if f.isLive(phone) || !f.isLive(tablet) {
		t.Error("the wrong sessions ended")
	}
}

func TestTokens(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.create("erp", model.RoleManager)
	check(t, f.SetPassword(ctx, model.System, "erp", password))
	f.change(as("ana", "vendor"), UserChange{Login: "rosa", Name: "Rosa", Role: "shopkeeper", Shop: set("LIMA")}, as("gone", "viewer"))
	check(t, f.SetDisabled(ctx, model.System, "gone", true))
	for login, want := range map[string]string{
		"ana": "accounts.token_not_for_field", "rosa": "accounts.token_not_for_field",
		"gone": "accounts.inactive", "system": "accounts.unknown_user",
	} {
		_, err := f.CreateToken(ctx, model.System, login, "")
		f.wantKey(err, want)
	}

	token, err := f.CreateToken(ctx, model.System, "ERP", "nightly orders")
	check(t, err)
	actor, err := f.AdmitToken(ctx, token)
	if err != nil || actor.Login != "erp" || actor.Role != model.RoleManager {
		t.Fatalf("got %+v, %v", actor, err)
	}
	f.open("erp")
	for _, other := range []string{"", token + "A", strings.ToLower(token)} {
		_, err = f.AdmitToken(ctx, other)
		f.wantKey(err, "accounts.token_refused")
	}
	for _, secret := range []string{token, password, "argon2"} {
		if f.number(`SELECT count(*) FROM (SELECT j::text FROM journal j UNION ALL SELECT s::text FROM sessions s) r (text) WHERE strpos(text, $1) > 0`, secret) > 0 {
			t.Errorf("%q is stored in the open", secret)
		}
	}
	f.change(as("erp", "viewer"))
	if f.isLive(actor) {
		t.Error("the token outlived its role")
	}
}
