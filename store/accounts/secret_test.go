package accounts

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"surtido/store/model"
)

func TestCommonPasswords(t *testing.T) {
	t.Parallel()
	for _, refused := range []string{"iloveyou1", "1qaz2wsx", "12345678", "abcdefgh", "ññññññññ", "Password123!", "Contraseña1", "Surtido2027", "AnaPerez1"} {
		if !isCommon(refused, "anaperez") {
			t.Errorf("%q is accepted", refused)
		}
	}
	for _, accepted := range []string{password, "correct horse battery staple", "tienda de la esquina", "x7#Lq9!v", "admin-83920571"} {
		if isCommon(accepted, "anaperez") {
			t.Errorf("%q is refused", accepted)
		}
	}
}

func TestChangingOnesOwnPassword(t *testing.T) {
	f := newFixture(t)
	const next = "otra frase distinta"
	f.create("ana", model.RoleViewer)
	here, elsewhere := f.open("ana"), f.open("ana")
	change := func(current, password string) error {
		return f.ChangePassword(t.Context(), here, current, password, Client{})
	}
	f.wantKey(change("guess", next), "accounts.wrong_current_password")
	f.wantKey(change(password, "qwertyuiop"), "accounts.password_common")
	f.exec(`UPDATE sign_in_buckets SET empty_at = now() + interval '1 hour'`)
	f.wantKey(change(password, next), throttled)
	f.exec(`DELETE FROM sign_in_buckets`)
	check(t, change(password, next))
	if f.isLive(here) || f.isLive(elsewhere) {
		t.Error("a session outlived its password")
	}
	f.wantKey(f.signIn("ana", password, Client{}), wrong)
	check(t, f.signIn("ana", next, Client{}))
}

func (f *fixture) offer(session Session) *Offer {
	f.t.Helper()
	offer, err := f.OfferSecondFactor(f.t.Context(), f.present(session))
	check(f.t, err)
	return offer
}

func (f *fixture) give(session Session, code string) (Session, []string, error) {
	return f.GiveSecondFactor(f.t.Context(), f.present(session), code, Client{})
}

// appShows is what an authenticator app that scanned the offer shows, with its clock this far ahead.
func (f *fixture) appShows(offer *Offer, ahead time.Duration) string {
	key, err := otp.NewKeyFromURL(offer.URL)
	check(f.t, err)
	code, err := totp.GenerateCode(key.Secret(), time.Now().Add(ahead))
	check(f.t, err)
	return code
}

func TestAPasswordAloneAdmitsNeitherAdminNorSecurity(t *testing.T) {
	f := newFixture(t)
	for _, role := range []model.Role{model.RoleAdmin, model.RoleSecurity} {
		f.create(string(role), role)
		own := f.newPhone()
		for _, session := range []Session{own.enrol(string(role)), f.enter(string(role), own.proving())} {
			f.wantStep(session, StepSecondFactor)
			_, err := f.IssueCodes(t.Context(), session.Actor, nil)
			f.wantKey(err, "error.session_ended")
			_, err = f.Renew(t.Context(), f.present(session), own.proving())
			f.wantKey(err, "error.session_ended")
			for _, code := range []string{"", "000000"} {
				_, _, err = f.give(session, code)
				f.wantKey(err, "factor.wrong")
			}
		}
	}
	session := f.enter("admin", Client{})
	f.wait("16 minutes")
	f.wantStep(session, StepSignIn)
}

func TestSettingUpAndUsingASecondFactor(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.create("root", model.RoleAdmin)
	first, rival := f.enter("root", Client{}), f.enter("root", Client{})
	offer, rivalOffer := f.offer(first), f.offer(rival)
	if *f.offer(first) != *offer || *rivalOffer == *offer {
		t.Fatal("each session should keep a secret of its own")
	}
	code := f.appShows(offer, 0)
	admitted, recovery, err := f.give(first, code[:3]+" "+code[3:])
	if err != nil || len(recovery) != recoveryCodes || f.offer(rival) != nil {
		t.Fatalf("got %v, %v", recovery, err)
	}
	f.wantStep(admitted, StepNone)
	f.wantStep(first, StepSignIn)

	for _, refused := range []string{code, f.appShows(rivalOffer, 0), f.appShows(offer, time.Hour)} {
		_, _, err = f.give(rival, refused)
		f.wantKey(err, "factor.wrong")
	}
	for _, accepted := range []string{f.appShows(offer, totpStep), strings.ToLower(recovery[3])} {
		f.exec(`DELETE FROM sign_in_buckets`)
		sessions := []Session{f.enter("root", Client{}), f.enter("root", Client{})}
		standings := []Standing{f.present(sessions[0]), f.present(sessions[1])}
		got := atOnce(2, func(i int) error {
			_, _, err := f.GiveSecondFactor(ctx, standings[i], accepted, Client{})
			return err
		})
		if got[""] != 1 || got["factor.wrong"] != 1 {
			t.Errorf("%s should work once: %v", accepted, got)
		}
	}
	if left, _, err := f.RecoveryCodesLeft(ctx, admitted.Actor); left != recoveryCodes-1 {
		t.Errorf("%d left, %v", left, err)
	}

	for range oneFactor.burst {
		_, _, _ = f.give(rival, "guess")
	}
	_, _, err = f.give(f.enter("root", Client{}), recovery[0])
	f.wantKey(err, throttled)

	if f.offer(f.newPhone().enrol("root")) != nil {
		t.Error("a one-time code got round the second factor")
	}
	token, err := f.CreateToken(ctx, model.System, "root", "")
	check(t, err)
	actor := f.open("root")
	f.wantKey(f.ReplaceSecondFactor(ctx, actor, "guess", Client{}), "accounts.wrong_current_password")
	check(t, f.ReplaceSecondFactor(ctx, actor, password, Client{}))
	if _, err := f.AdmitToken(ctx, token); err != nil || f.isLive(actor) {
		t.Errorf("only browsers should have been signed out: %v", err)
	}

	// Whoever has lost their app has probably used up their guesses too.
	fresh := f.enter("root", Client{})
	_, _, err = f.give(fresh, f.appShows(f.offer(fresh), 0))
	check(t, err)
}
