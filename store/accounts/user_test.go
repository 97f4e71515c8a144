package accounts

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var set = catalog.Set[string]

func as(login string, role model.Role) UserChange {
	return UserChange{Login: login, Name: login, Role: role}
}

func TestSaveRefusesEachBadRowAloneAndADryRunAgrees(t *testing.T) {
	f := newFixture(t)
	rows := []struct {
		change UserChange
		want   string
	}{
		{UserChange{Login: " Ana ", Name: "Ana", Role: " Vendor", Country: set("pe"), Phone: set("1")}, "changed"},
		{UserChange{Login: "ANA", Name: "Ana", Role: "vendor"}, "same"},
		{UserChange{Login: "ana", Name: "Ana María", Role: "vendor"}, "changed"},
		{UserChange{Login: "rosa", Name: "Rosa", Role: "shopkeeper", Shop: set("lima")}, "changed"},
		{as("luz", "shopkeeper"), "accounts.shop_missing"},
		{UserChange{Login: "luz", Name: "Luz", Role: "shopkeeper", Shop: set("X\x00")}, "accounts.unknown_shop"},
		{UserChange{Login: "luz", Name: "Luz", Role: "vendor", Shop: set("LIMA")}, "accounts.shop_unwanted"},
		{UserChange{Login: "luz", Name: "Luz", Role: "viewer", Country: set("AR")}, "accounts.unknown_country"},
		{as("luz", "system"), "accounts.unknown_role"},
		{as("luz", "\xff"), "accounts.unknown_role"},
		{as(" SYSTEM", "viewer"), "accounts.login_reserved"},
		{UserChange{Name: "Nadie", Role: "viewer"}, "accounts.login_missing"},
		{UserChange{Login: "luz", Role: "viewer"}, "accounts.name_missing"},
		{as("a\x00b", "viewer"), "error.text_unreadable"},
		{as("a\nb", "viewer"), "error.text_unreadable"},
		{as(strings.Repeat("x", 9000), "viewer"), "error.text_too_long"},
	}
	var changes []UserChange
	var want []string
	for _, row := range rows {
		changes, want = append(changes, row.change), append(want, row.want)
	}
	for _, step := range []struct {
		batch catalog.Batch
		users int64
	}{
		{catalog.Batch{Actor: model.System, Key: "k", DryRun: true}, 0},
		{catalog.Batch{Actor: model.System, Key: "k"}, 2},
		{catalog.Batch{Actor: model.System, Key: "k"}, 2},
	} {
		if got := f.save(step.batch, changes...); !slices.Equal(got, want) {
			t.Errorf("%+v:\n got %v\nwant %v", step.batch, got, want)
		}
		if got := f.number(`SELECT count(*) FROM users`); got != step.users {
			t.Errorf("%+v left %d users", step.batch, got)
		}
	}
	if ana := f.user("ana"); ana.Login != "Ana" || ana.Name != "Ana María" || ana.Country != "PE" || ana.Phone != "1" || ana.HasPassword {
		t.Errorf("got %+v", ana)
	}
	f.wantKey(f.signIn("ana", "", Client{}), "accounts.wrong_password")
}

func TestAnyTextGivesAnOutcomeAndNeverAFailure(t *testing.T) {
	f := newFixture(t)
	text := rapid.OneOf(rapid.SampledFrom([]string{"", "ana", "viewer", "shopkeeper", "PE", "LIMA", "\x00", "\xff"}), rapid.String())
	round := 0
	rapid.Check(t, func(r *rapid.T) {
		draw := func() string { return text.Draw(r, "text") }
		round++ // One good change makes sure that the refusals are journalled too.
		changes := []UserChange{
			as(fmt.Sprint("user", round), "viewer"),
			{Login: draw(), Name: draw(), Role: "viewer", Department: set(draw()), Phone: set(draw())},
			{Login: draw(), Name: "x", Role: model.Role(draw()), Country: set(draw()), Shop: set(draw())},
		}
		if _, err := f.SaveUsers(t.Context(), catalog.Batch{Actor: model.System}, changes); err != nil {
			r.Fatal(err)
		}
	})
}

func TestCreateUser(t *testing.T) {
	f := newFixture(t)
	f.change(as("imported", "admin"))
	if has, err := f.HasAdmin(t.Context()); has || err != nil {
		t.Errorf("an admin who can't sign in counts: %v, %v", has, err)
	}
	f.create("Root", model.RoleAdmin)
	if has, err := f.HasAdmin(t.Context()); !has || err != nil {
		t.Errorf("got %v, %v", has, err)
	}
	for want, user := range map[string]NewUser{
		"accounts.login_taken":         {Login: "root ", Name: "Other", Role: "viewer", Password: password},
		"accounts.password_length":     {Login: "a", Name: "A", Role: "viewer", Password: "short"},
		"accounts.password_unreadable": {Login: "a", Name: "A", Role: "viewer", Password: password + "\xff"},
		"accounts.shop_missing":        {Login: "a", Name: "A", Role: "shopkeeper", Password: password},
	} {
		_, err := f.CreateUser(t.Context(), model.System, user)
		f.wantKey(err, want)
	}
	if f.number(`SELECT count(*) FROM users`) != 2 || f.user("root").Role != model.RoleAdmin {
		t.Error("a refusal changed something")
	}
}

func TestOnlyAdministratorsOfTheCountryManageUsers(t *testing.T) {
	f := newFixture(t)
	f.change(as("boss", "manager"), as("everywhere", "viewer"), UserChange{Login: "peru", Name: "P", Role: "admin", Country: set("PE")})
	ctx, boss, peru := t.Context(), f.open("boss"), f.open("peru")

	_, createErr := f.CreateUser(ctx, boss, NewUser{Login: "a", Name: "A", Role: "admin", Password: password})
	_, saveErr := f.SaveUsers(ctx, catalog.Batch{Actor: boss}, []UserChange{as("boss", "admin")})
	_, tokenErr := f.CreateToken(ctx, boss, "peru", "")
	_, openErr := f.OpenSession(ctx, peru, "boss", Client{})
	_, readErr := f.User(ctx, boss, "peru")
	for _, err := range []error{createErr, saveErr, tokenErr, openErr, readErr, f.SetPassword(ctx, boss, "peru", password), f.SetDisabled(ctx, boss, "peru", true)} {
		f.wantKey(err, "error.forbidden")
	}

	got := f.save(catalog.Batch{Actor: peru},
		UserChange{Login: "new", Name: "N", Role: "viewer", Country: set("PE")},
		UserChange{Login: "peru", Name: "P", Role: "admin", Country: set("")},
		UserChange{Login: "everywhere", Name: "E", Role: "viewer", Country: set("PE")},
		UserChange{Login: "rosa", Name: "R", Role: "shopkeeper", Country: set("PE"), Shop: set("CALI")})
	if want := []string{"changed", "accounts.other_country", "accounts.other_country", "accounts.unknown_shop"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	_, tokenErr = f.CreateToken(ctx, peru, "boss", "")
	f.wantKey(tokenErr, "accounts.unknown_user")
	f.wantKey(f.SetPassword(ctx, peru, "boss", password), "accounts.unknown_user")
	f.wantKey(f.SetDisabled(ctx, peru, "boss", true), "accounts.other_country")
}

func TestOnlyAChangeOfAccessEndsSessions(t *testing.T) {
	f := newFixture(t)
	f.change(UserChange{Login: "rosa", Name: "Rosa", Role: "shopkeeper", Shop: set("LIMA")}, as("bystander", "viewer"))
	bystander := f.open("bystander")
	for _, step := range []struct {
		name  string
		do    func()
		stays bool
	}{
		{"name", func() { f.change(as("rosa", "shopkeeper")) }, true},
		{"dry run", func() { f.save(catalog.Batch{Actor: model.System, DryRun: true}, as("rosa", "viewer")) }, true},
		{"shop", func() { f.change(UserChange{Login: "rosa", Name: "rosa", Role: "shopkeeper", Shop: set("CALI")}) }, false},
		{"role", func() { f.change(as("rosa", "viewer")) }, false},
		{"country", func() { f.change(UserChange{Login: "rosa", Name: "rosa", Role: "viewer", Country: set("CO")}) }, false},
		{"password", func() { check(t, f.SetPassword(t.Context(), model.System, "rosa", password)) }, false},
		{"disabled and enabled", func() {
			check(t, f.SetDisabled(t.Context(), model.System, "rosa", true))
			check(t, f.SetDisabled(t.Context(), model.System, "rosa", false))
		}, false},
	} {
		rosa := f.open("rosa")
		step.do()
		if f.isLive(rosa) != step.stays || !f.isLive(bystander) {
			t.Errorf("%s: the session should stay: %v", step.name, step.stays)
		}
	}
}

func TestARoleChangedInTheDatabaseEndsNoSession(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "manager"))
	ana := f.open("ana")
	f.exec(`UPDATE users SET role = 'viewer' WHERE login = 'ana'`)
	if admitted, err := f.Admit(t.Context(), ana.SessionID); admitted != ana {
		t.Errorf("got %+v, %v", admitted, err)
	}
}

func TestEndingSessionsWaitsForWritesInFlight(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "manager"))
	for name, end := range map[string]func(model.Actor) error{
		"sign-out": func(ana model.Actor) error { return f.SignOut(t.Context(), ana) },
		"password": func(model.Actor) error { return f.SetPassword(t.Context(), model.System, "ana", password) },
		"role": func(model.Actor) error {
			_, err := f.SaveUsers(t.Context(), catalog.Batch{Actor: model.System}, []UserChange{as("ana", "viewer")})
			return err
		},
	} {
		ana, ended := f.open("ana"), make(chan error, 1)
		check(t, f.db.Transact(t.Context(), func(tx *db.Tx) error {
			gate.Fence(tx, []int64{ana.ID}, nil)
			check(t, tx.Flush(t.Context()))
			go func() { ended <- end(ana) }()
			testenv.Eventually(t, name+" waits for the fence", func() bool {
				return f.number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`) == 1
			})
			if !f.isLive(ana) {
				t.Errorf("%s overtook a write", name)
			}
			return nil
		}))
		check(t, <-ended)
		if f.isLive(ana) {
			t.Errorf("%s left the session live", name)
		}
	}
}

func TestTheLastAdministratorStays(t *testing.T) {
	f := newFixture(t)
	f.create("root", model.RoleAdmin)
	f.change(as("imported", "admin"))
	if got := f.save(catalog.Batch{Actor: model.System}, as("root", "viewer")); got[0] != "accounts.last_admin" {
		t.Errorf("got %v", got)
	}
	f.wantKey(f.SetDisabled(t.Context(), model.System, "root", true), "accounts.last_admin")

	f.create("second", model.RoleAdmin)
	var both sync.WaitGroup
	for _, login := range []string{"root", "second"} {
		both.Go(func() {
			if _, err := f.SaveUsers(t.Context(), catalog.Batch{Actor: model.System}, []UserChange{as(login, "viewer")}); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	if left := f.number(`SELECT count(*) FROM users WHERE role = 'admin' AND password_hash IS NOT NULL`); left != 1 {
		t.Errorf("%d administrators are left", left)
	}
}

func TestTheLastAdministratorOfEveryCountryStays(t *testing.T) {
	f := newFixture(t)
	f.create("root", model.RoleAdmin)
	f.create("peru", model.RoleAdmin)
	limited := func(login string) UserChange {
		return UserChange{Login: login, Name: login, Role: "admin", Country: set("PE")}
	}
	f.change(limited("peru"))
	for _, outcome := range f.save(catalog.Batch{Actor: model.System}, limited("root"), as("root", "viewer")) {
		if outcome != "accounts.last_admin" {
			t.Errorf("got %s", outcome)
		}
	}
	f.wantKey(f.SetDisabled(t.Context(), model.System, "root", true), "accounts.last_admin")
	f.change(as("peru", "viewer"))
}

func TestAStaleEditIsRefused(t *testing.T) {
	f := newFixture(t)
	f.change(as("ana", "viewer"))
	seen := f.user("ana").Version
	f.change(UserChange{Login: "ana", Name: "First", Role: "viewer", Version: seen})
	if got := f.save(catalog.Batch{Actor: model.System}, UserChange{Login: "ana", Name: "Second", Role: "viewer", Version: seen}); got[0] != "accounts.stale" {
		t.Errorf("got %v", got)
	}
}

func TestInversesKeepLaterWrites(t *testing.T) {
	f := newFixture(t)
	ctx := t.Context()
	f.create("root", model.RoleAdmin)
	f.change(UserChange{Login: "rosa", Name: "Rosa", Role: "shopkeeper", Shop: set("LIMA"), Phone: set("1")})
	shop := f.user("rosa").ShopID

	f.change(UserChange{Login: "rosa", Name: "Rosa", Role: "admin", Phone: set("2")}, as("added", "manager"))
	promotion := f.lastEntry()
	f.change(UserChange{Login: "rosa", Name: "Rosa Paz", Role: "admin", Phone: set("3")})
	rosa, added := f.open("rosa"), f.open("added")
	check(t, f.reverse(promotion))
	if got := f.user("rosa"); got.Role != model.RoleShopkeeper || got.ShopID != shop || got.Name != "Rosa Paz" || got.Phone != "3" {
		t.Errorf("got %+v", got)
	}
	if f.isLive(rosa) || f.isLive(added) || !f.user("added").Disabled {
		t.Error("the access that the write gave is still there")
	}

	f.create("made", model.RoleAdmin)
	check(t, f.reverse(f.lastEntry()))
	f.wantKey(f.signIn("made", password, Client{}), "accounts.wrong_password")

	check(t, f.SetDisabled(ctx, model.System, "rosa", true))
	check(t, f.reverse(f.lastEntry()))

	check(t, f.SetPassword(ctx, model.System, "rosa", "the intruder's"))
	first := f.lastEntry()
	check(t, f.SetPassword(ctx, model.System, "rosa", password))
	second := f.lastEntry()
	check(t, f.reverse(first))
	session, err := f.SignIn(ctx, "rosa", password, Client{})
	check(t, err)
	check(t, f.reverse(second))
	if f.isLive(session.Actor) || f.user("rosa").HasPassword {
		t.Error("the password that the write set still works")
	}

	undone, err := f.CreateToken(ctx, model.System, "root", "")
	check(t, err)
	entry := f.lastEntry()
	kept, err := f.CreateToken(ctx, model.System, "root", "")
	check(t, err)
	check(t, f.reverse(entry))
	_, err = f.AdmitToken(ctx, undone)
	f.wantKey(err, "accounts.token_refused")
	_, err = f.AdmitToken(ctx, kept)
	check(t, err)
}
