package handlers_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/accounts"
	"surtido/store/model"
)

func TestAPasswordCountsWholeAndAsTyped(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	set := func(password string) error {
		return s.Accounts.SetPassword(t.Context(), model.System, "viewer", password)
	}
	if err := set("x7#Lq9!"); !model.IsKind(err, model.KindInvalid) {
		t.Errorf("seven characters gave %v", err)
	}
	longest := strings.Repeat("sólo letras     ", accounts.MaxPasswordLength/16)
	s.Must(set(longest))
	s.Exec(`UPDATE users SET password_at = now() - interval '10 years'`)
	for typed, status := range map[string]int{
		longest:                    http.StatusSeeOther,
		strings.TrimSpace(longest): http.StatusUnauthorized,
		strings.ToUpper(longest):   http.StatusUnauthorized,
		longest + "x":              http.StatusUnauthorized,
	} {
		s.Anonymous().Post("/login", "login", "viewer", "password", typed).Want(status)
	}
}

func TestPasswordFieldsAreMaskedAndSuitPasswordManagers(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	pages := s.Anonymous().Get("/login").Body + s.SignIn("viewer").Get("/account/password").Body
	fields := regexp.MustCompile(`<input[^>]*autocomplete="(current|new)-password"[^>]*>`).FindAllString(pages, -1)
	if len(fields) != 3 {
		t.Errorf("the fields are %q", fields)
	}
	for _, field := range fields {
		if !strings.Contains(field, `type="password"`) {
			t.Errorf("%s isn't masked", field)
		}
	}
}

func TestEveryRolesFrameOffersSigningOut(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	for _, role := range model.Roles {
		s.SignIn(string(role)).Get("/orders").Want(http.StatusOK, `action="/logout"`)
	}
}
