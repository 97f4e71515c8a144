package accounts

import (
	"fmt"
	"strings"
	"testing"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const wrongCodeKey = "code.wrong"

func (f *fixture) redeem(code, password string, client Client) error {
	_, err := f.RedeemCode(f.t.Context(), code, password, client)
	return err
}

func (f *fixture) checkCode(code string, client Client) error {
	_, err := f.CheckCode(f.t.Context(), code, client)
	return err
}

func TestACodeWorksOnce(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	own, code := f.newPhone(), f.issue("ana")
	typed := strings.NewReplacer("-", " ", "0", "o", "1", "l").Replace(strings.ToLower(code))
	if invitee, err := f.CheckCode(t.Context(), typed, Client{}); invitee.Login != "ana" {
		t.Fatalf("got %+v, %v", invitee, err)
	}
	f.wantKey(f.redeem(code, "password", own.proving()), "accounts.password_common")
	f.wantKey(f.redeem(code, password, Client{}), "device.key_needed")

	clients := []Client{own.proving(), f.newPhone().proving(), f.newPhone().proving(), f.newPhone().proving()}
	if got := atOnce(len(clients), func(i int) error { return f.redeem(code, password, clients[i]) }); got[""] != 1 || got[wrongCodeKey] != len(clients)-1 {
		t.Errorf("got %v", got)
	}
	if f.number(`SELECT count(*) FROM devices`) != 1 || f.number(`SELECT count(*) FROM journal j WHERE strpos(j::text, $1) > 0`, code) != 0 {
		t.Error("there should be one device, and no code in the journal")
	}
}

func TestACodeDies(t *testing.T) {
	f := newFixture(t)
	for name, kill := range map[string]func(login string){
		"expired":  func(string) { f.exec(`UPDATE enrolment_codes SET expires_at = now()`) },
		"replaced": func(login string) { f.issue(login) },
		"undone":   func(string) { check(t, f.reverse(f.lastEntry())) },
		"promoted": func(login string) { f.change(as(login, "admin")) },
		"disabled": func(login string) { check(t, f.SetDisabled(t.Context(), model.System, login, true)) },
		"reset":    func(login string) { check(t, f.SetPassword(t.Context(), model.System, login, password)) },
	} {
		f.change(as(name, "viewer"))
		code := f.issue(name)
		check(t, f.checkCode(code, Client{}))
		if kill(name); keyOf(f.redeem(code, password, Client{})) != wrongCodeKey {
			t.Errorf("%s: the code still works", name)
		}
	}
}

func TestACodeStopsWithItsIssuer(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "vendor"))
	for issuer, stop := range map[string]string{"disabled": `disabled = true`, "blocked": `blocked_at = now()`} {
		f.change(as(issuer, "security"))
		codes, err := f.IssueCodes(t.Context(), f.open(issuer), []string{"ana"})
		check(t, err)
		check(t, f.checkCode(codes[0].Text, Client{}))
		f.exec(`UPDATE users SET `+stop+` WHERE login = $1`, issuer)
		f.wantKey(f.redeem(codes[0].Text, password, f.newPhone().proving()), wrongCodeKey)
	}
}

func TestGuessingCodesIsThrottled(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "viewer"))
	code := f.issue("ana")
	var err error
	for guess := 0; guess < 10*anyCode.burst && keyOf(err) != throttled; guess++ {
		err = f.checkCode([]string{"", "\x00\xff", fmt.Sprint(guess)}[guess%3], from("192.0.2.1"))
	}
	f.wantKey(err, throttled)
	f.exec(`UPDATE sign_in_buckets SET empty_at = empty_at + interval '1 minute'`)
	f.wantKey(f.redeem(code, password, from("192.0.2.1")), throttled)
	check(t, f.redeem(code, password, from("192.0.2.2")))
}

func TestWhoMayIssueACodeToWhom(t *testing.T) {
	f := newFixture(t)
	f.change(as("admin", "admin"), as("security", "security"), as("manager", "manager"), as("viewer", "viewer"), as("ana", "vendor"),
		UserChange{Login: "lima", Name: "L", Role: "shopkeeper", Shop: set("LIMA")},
		UserChange{Login: "cali", Name: "C", Role: "shopkeeper", Shop: set("CALI")},
		UserChange{Login: "peru", Name: "P", Role: "security", Country: set("PE")})
	f.exec(`UPDATE shops SET vendor_id = $1 WHERE key = 'LIMA'`, f.user("ana").ID)
	everyone := "admin security manager viewer ana lima cali"
	for issuer, want := range map[string]string{
		"admin": everyone, "security": "ana lima cali", "peru": "lima", "manager": "lima cali", "ana": "lima", "viewer": "", "lima": "",
	} {
		actor := f.open(issuer)
		var got []string
		for login := range strings.FieldsSeq(everyone + " nobody") {
			_, manyErr := f.IssueCodes(t.Context(), actor, []string{login})
			_, oneErr := f.IssueShopkeeperCode(t.Context(), actor, login)
			if manyErr == nil || oneErr == nil {
				got = append(got, login)
			} else if model.AsError(manyErr) == nil || model.AsError(oneErr) == nil {
				t.Error(manyErr, oneErr)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s may issue to %q, want %q", issuer, got, want)
		}
	}
}

func TestACodeLeadsNobodyOutOfTheirCountry(t *testing.T) {
	f := newFixture(t)
	f.change(as("security", "security"),
		UserChange{Login: "ana", Name: "A", Role: "vendor", Country: set("PE")},
		UserChange{Login: "peru", Name: "P", Role: "admin", Country: set("PE")})
	issue := func(issuer string) error {
		_, err := f.IssueCodes(t.Context(), f.open(issuer), []string{"ana"})
		return err
	}
	f.exec(`UPDATE shops SET vendor_id = $1 WHERE key = 'LIMA'`, f.user("ana").ID)
	check(t, issue("peru"))
	f.exec(`UPDATE shops SET vendor_id = $1 WHERE key = 'CALI'`, f.user("ana").ID)
	f.wantKey(issue("peru"), "code.not_yours_to_issue")
	check(t, issue("security"))
}

func TestUndoingACodeSignsItsDeviceOutWhateverThePassword(t *testing.T) {
	f := newFixture(t)
	ctx, phone := t.Context(), f.newPhone()
	f.create("ana", model.RoleVendor)
	codes, err := f.IssueCodes(ctx, model.System, []string{"ana"})
	check(t, err)
	issue := f.lastEntry()
	first, err := f.RedeemCode(ctx, codes[0].Text, "the intruder's own", phone.proving())
	check(t, err)
	check(t, f.ChangePassword(ctx, first.Actor, "the intruder's own", password, Client{}))
	second := f.enter("ana", phone.proving())
	check(t, f.reverse(issue))
	if f.isLive(second.Actor) {
		t.Error("the code's device is still signed in")
	}
}

func TestAnInviterCannotTellWhichLoginsExist(t *testing.T) {
	f := newFixture(t)
	f.change(as("admin", "admin"), as("manager", "manager"), as("ana", "vendor"))
	for _, inviter := range []string{"manager", "ana"} {
		for _, login := range []string{"admin", "ana", "nobody"} {
			_, err := f.IssueShopkeeperCode(t.Context(), f.open(inviter), login)
			f.wantKey(err, "accounts.unknown_user")
		}
	}
}

func TestAnIntruderCannotTakeOverAnAccount(t *testing.T) {
	f := newFixture(t)
	f.create("ana", model.RoleVendor)
	f.addShopkeeper("rosa", "LIMA")
	f.exec(`UPDATE shops SET vendor_id = $1`, f.user("ana").ID)
	intruder := f.enter("ana", f.newPhone().proving()).Actor
	for range 2 { // before the verifier's word, and after it
		_, err := f.IssueShopkeeperCode(t.Context(), intruder, "rosa")
		f.wantKey(err, "device.not_enrolled")
		f.wantKey(f.ChangePassword(t.Context(), intruder, password, "the intruder's own", Client{}), "device.not_enrolled")
		f.verify()
	}
}

func TestASheetOfCodesAndItsInverse(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.exec(`INSERT INTO users (login, key, name, role) SELECT 'v' || i, 'V' || i, 'Vendor', 'vendor' FROM generate_series(1, 2000) i`)
	logins, err := db.Values[string](ctx, f.db, `SELECT login FROM users ORDER BY id`)
	check(t, err)
	_, err = f.IssueCodes(ctx, model.System, append(logins, "nobody"))
	f.wantKey(err, "accounts.unknown_user")
	codes, err := f.IssueCodes(ctx, model.System, append(logins, "V1"))
	if err != nil || len(codes) != len(logins) || codes[1999].Login != "v2000" {
		t.Fatalf("%d codes, %v", len(codes), err)
	}
	sheet := f.lastEntry()

	used, err := f.RedeemCode(ctx, codes[0].Text, password, f.newPhone().proving())
	check(t, err)
	later := f.newPhone().enrol("v2")
	check(t, f.reverse(sheet))
	if f.isLive(used.Actor) || f.user("v1").HasPassword || !f.isLive(later.Actor) || f.number(`SELECT count(*) FROM devices WHERE ended_at IS NULL`) != 1 {
		t.Error("only what the sheet gave should have been taken back")
	}
	f.wantKey(f.checkCode(codes[2].Text, Client{}), wrongCodeKey)
}
