package accounts

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// phone holds a key, as a browser does.
type phone struct {
	f   *fixture
	key *ecdsa.PrivateKey
}

func (f *fixture) newPhone() phone {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(f.t, err)
	return phone{f, key}
}

// proving is a client with a fresh proof.
func (p phone) proving() Client {
	t := p.f.t
	challenge, err := p.f.Challenge(t.Context())
	check(t, err)
	digest := sha256.Sum256([]byte(ProofPrefix + challenge))
	r, s, err := ecdsa.Sign(rand.Reader, p.key, digest[:])
	check(t, err)
	point, err := p.key.PublicKey.Bytes()
	check(t, err)
	signature := append(r.FillBytes(make([]byte, scalarLength)), s.FillBytes(make([]byte, scalarLength))...)
	client := from("192.0.2.1")
	client.Proof = Proof{base64.StdEncoding.EncodeToString(point), challenge, base64.StdEncoding.EncodeToString(signature)}
	return client
}

func (p phone) enrol(login string) Session {
	p.f.t.Helper()
	session, err := p.f.RedeemCode(p.f.t.Context(), p.f.issue(login), password, p.proving())
	check(p.f.t, err)
	return session
}

func (f *fixture) issue(login string) string {
	f.t.Helper()
	codes, err := f.IssueCodes(f.t.Context(), model.System, []string{login})
	check(f.t, err)
	return codes[0].Text
}

func (f *fixture) enter(login string, client Client) Session {
	f.t.Helper()
	session, err := f.SignIn(f.t.Context(), login, password, client)
	check(f.t, err)
	return session
}

func (f *fixture) verify() {
	f.t.Helper()
	for more := true; more; {
		var err error
		more, err = NewVerifier(f.db).Verify(f.t.Context())
		check(f.t, err)
	}
}

// verdict is a session's trust, followed by the kind and detail of each of its alerts.
func (f *fixture) verdict(session Session) string {
	f.t.Helper()
	verdict, _, err := db.Value[string](f.t.Context(), f.db, `
		SELECT trust || coalesce((SELECT string_agg(rtrim(' ' || kind || ' ' || detail), '') FROM alert_occurrences WHERE session_id = s.id), '')
		FROM sessions s WHERE id = $1`, session.Actor.SessionID)
	check(f.t, err)
	return verdict
}

func (f *fixture) wantVerdict(session Session, want string) {
	f.t.Helper()
	f.verify()
	if got := f.verdict(session); got != want {
		f.t.Fatalf("got %q, want %q", got, want)
	}
}

func (f *fixture) present(session Session) Standing {
	f.t.Helper()
	standing, err := f.Present(f.t.Context(), session.Ticket())
	check(f.t, err)
	return standing
}

func (f *fixture) wantStep(session Session, want Step) {
	f.t.Helper()
	if got := f.present(session).Step; got != want {
		f.t.Fatalf("the step is %d, want %d", got, want)
	}
}

func (f *fixture) wait(interval string) {
	f.exec(`UPDATE sessions SET renewed_at = renewed_at - $1::text::interval`, interval)
}

func (f *fixture) addShopkeeper(login, shop string) {
	f.change(UserChange{Login: login, Name: login, Role: "shopkeeper", Shop: set(shop)})
	check(f.t, f.SetPassword(f.t.Context(), model.System, login, password))
}

func TestOnlyAFreshProofOfTheVendorsOwnKeyIsTrusted(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"), as("luis", "vendor"))
	own, colleagues, strangers := f.newPhone(), f.newPhone(), f.newPhone()
	f.wantVerdict(own.enrol("ana"), "trusted")
	colleagues.enrol("luis")

	honest := own.proving()
	session := f.enter("ana", honest)
	if got := f.verdict(session); got != "unverified" || !f.isLive(session.Actor) {
		t.Fatalf("before the verifier, the session is %s", got)
	}
	f.wantVerdict(session, "trusted")

	copiedKey, otherChallenge, expired, garbage := strangers.proving(), own.proving(), own.proving(), Client{Proof: Proof{"\xff", "\x00", "="}}
	copiedKey.Proof.Key, otherChallenge.Proof.Signature = honest.Proof.Key, honest.Proof.Signature
	f.exec(`UPDATE challenges SET expires_at = now() WHERE hash = $1`, hashSecret(expired.Proof.Challenge))
	for _, client := range []Client{expired, honest, copiedKey, otherChallenge, garbage} {
		f.wantVerdict(f.enter("ana", client), "flagged unknown_device device.false_proof")
	}
	for _, client := range []Client{{}, strangers.proving(), colleagues.proving()} {
		session := f.enter("ana", client)
		f.wantVerdict(session, "flagged unknown_device")
		f.wantStep(session, StepNone)
	}
	if told := f.number(`SELECT count(*) FROM notices WHERE type = 'security.unknown_device' AND data->>'user' = 'ana'`); told != 8 {
		t.Errorf("%d notices", told)
	}
}

func TestAFormSentTwiceFromTheOwnBrowserRaisesNothing(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	own := f.newPhone()
	own.enrol("ana")
	client := own.proving()
	client.Mark = "her browser"
	f.enter("ana", client)
	f.wantKey(f.signIn("ana", password, client), "device.stale_proof")
	if f.verify(); f.number(`SELECT count(*) FROM alerts`) != 0 {
		t.Error("a false alarm")
	}
}

func TestChangesOfPhoneRaiseNoAlarmHoweverLateTheVerifier(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	var phones []phone
	var sessions []Session
	for range 4 {
		phones = append(phones, f.newPhone())
		own := phones[len(phones)-1]
		sessions = append(sessions, own.enrol("ana"), f.enter("ana", own.proving()))
	}
	for i, session := range sessions {
		if f.wantVerdict(session, "trusted"); f.isLive(session.Actor) != (i >= len(sessions)-2) {
			t.Errorf("session %d: only the last phone's should be live", i)
		}
	}
	f.wantVerdict(f.enter("ana", phones[0].proving()), "flagged unknown_device")
}

func TestApprovingADeviceReplacesTheVendors(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	lost, bought := f.newPhone(), f.newPhone()
	lost.enrol("ana")
	approve := func(session Session) error {
		return f.db.Transact(t.Context(), func(tx *db.Tx) error { return ApproveDevice(t.Context(), tx, session.Actor.SessionID) })
	}
	f.wantKey(approve(f.enter("ana", Client{})), "device.none_to_approve")
	check(t, approve(f.enter("ana", bought.proving())))
	f.wantVerdict(f.enter("ana", bought.proving()), "trusted")
	f.wantVerdict(f.enter("ana", lost.proving()), "flagged unknown_device")
}

func TestAShopkeeperIsToldOfANewDeviceAndCanEndIt(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.addShopkeeper("rosa", "LIMA")
	f.addShopkeeper("luz", "CALI")
	f.wantVerdict(f.enter("rosa", Client{}), "trusted")
	own, other := f.newPhone(), f.newPhone()
	first, again, second := f.enter("rosa", own.proving()), f.enter("rosa", own.proving()), f.enter("rosa", other.proving())
	f.wantVerdict(first, "trusted")
	f.wantVerdict(again, "trusted")
	f.wantVerdict(second, "trusted new_device")
	if !f.present(first).NewDevice || f.present(second).NewDevice {
		t.Error("the first device, and only it, should be told")
	}

	devices, err := f.Devices(ctx, first.Actor)
	if err != nil || len(devices) != 2 || !devices[0].This || devices[1].Confirmed {
		t.Fatalf("got %+v, %v", devices, err)
	}
	f.wantKey(f.ReviewDevice(ctx, second.Actor, devices[1].ID, true), "error.not_found")
	f.wantKey(f.ChangePassword(ctx, second.Actor, password, "the intruder's own", Client{}), "device.not_enrolled")
	f.wantKey(f.ReviewDevice(ctx, second.Actor, devices[0].ID, false), "device.not_enrolled")
	f.wantKey(f.ReviewDevice(ctx, f.newPhone().enrol("luz").Actor, devices[1].ID, false), "error.not_found")
	check(t, f.ReviewDevice(ctx, first.Actor, devices[1].ID, false))
	if f.isLive(second.Actor) || !f.isLive(again.Actor) || f.present(first).NewDevice {
		t.Error("the other device alone should have ended")
	}

	for _, c := range []struct {
		client    func() Client
		afterward string
	}{{other.proving, "trusted"}, {func() Client { return Client{} }, "trusted new_device"}} {
		session := f.enter("rosa", c.client())
		f.wantVerdict(session, "trusted new_device")
		check(t, f.ReviewDevice(ctx, first.Actor, f.number(`SELECT max(id) FROM devices`), true))
		if !f.isLive(session.Actor) || f.present(first).NewDevice {
			t.Error("confirming should end the notice and nothing else")
		}
		f.wantVerdict(f.enter("rosa", c.client()), c.afterward)
	}
}

func TestASessionRenewsOnlyByItsKeyAndRereadsItsPermissions(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.create("ana", model.RoleManager)
	own := f.newPhone()
	opened := f.enter("ana", own.proving())
	f.exec(`UPDATE users SET role = 'viewer'`)
	f.wait("14 minutes")
	if standing := f.present(opened); standing.Step != StepNone || standing.RenewIn != 0 || standing.Holder.Role != model.RoleManager {
		t.Fatalf("got %+v", standing)
	}
	f.wait("6 hours")
	f.wantStep(opened, StepRenew)

	proof := own.proving()
	renewed, err := f.Renew(ctx, f.present(opened), proof)
	check(t, err)
	if standing := f.present(renewed); standing.Step != StepNone || standing.RenewIn == 0 || standing.Holder.Role != model.RoleViewer || !renewed.ExpiresAt.Equal(opened.ExpiresAt) {
		t.Fatalf("got %+v", standing)
	}
	_, err = f.Renew(ctx, f.present(opened), proof)
	f.wantKey(err, "device.stale_proof")

	// The answer was lost, so the phone still has the old cookie.
	f.wait("31 seconds")
	f.wantStep(opened, StepRenew)
	renewed, err = f.Renew(ctx, f.present(opened), own.proving())
	check(t, err)
	f.wantStep(renewed, StepNone)
	f.wantVerdict(renewed, "trusted")

	f.exec(`UPDATE users SET role = 'admin'`)
	_, err = f.Renew(ctx, f.present(renewed), own.proving())
	f.wantKey(err, "error.session_ended")
	f.wantStep(renewed, StepSignIn)
}

func TestACookieCarriedOffDiesAtItsRenewalWithAnAlert(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	own := f.newPhone()
	own.enrol("ana")
	for _, thief := range []Client{f.newPhone().proving(), {}} {
		session := f.enter("ana", own.proving())
		standing := f.present(session)
		for range 2 {
			_, err := f.Renew(t.Context(), standing, thief)
			f.wantKey(err, "error.session_ended")
		}
		if f.wantVerdict(session, "trusted stolen_cookie"); f.isLive(session.Actor) {
			t.Error("the session lives on")
		}
	}
	_, err := f.Renew(t.Context(), Standing{}, own.proving())
	f.wantKey(err, "error.session_ended")
}

func TestASessionWithNoKeyStillRereadsItsPermissions(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleManager)
	session := f.enter("ana", Client{})
	f.exec(`UPDATE users SET role = 'viewer'`)
	f.wait("16 minutes")
	if standing := f.present(session); standing.Step != StepNone || standing.Holder.Role != model.RoleViewer {
		t.Errorf("got %+v", standing)
	}
}

func TestFailuresAreRecordedForSecurity(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	f.exec(`INSERT INTO sign_in_failures (at, reason) VALUES (now() - interval '91 days', 'inactive')`)
	f.wantKey(f.signIn("my password", password, from("192.0.2.1")), wrong)
	f.wantKey(f.signIn("ana", "guess", from("192.0.2.2")), wrong)
	check(t, f.SetDisabled(t.Context(), model.System, "ana", true))
	f.wantKey(f.signIn("ana", password, Client{}), wrong)
	got, err := db.Values[string](t.Context(), f.db, `SELECT concat_ws(' ', reason, user_id, host(address)) FROM sign_in_failures ORDER BY id`)
	if want := []string{"unknown_login 192.0.2.1", "wrong_password 1 192.0.2.2", "inactive 1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %s, %v", strings.Join(got, "; "), err)
	}
}
