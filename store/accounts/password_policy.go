package accounts

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trustelem/zxcvbn/frequency"
	"golang.org/x/text/unicode/norm"

	"surtido/store/model"
)

// Limits on a password, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 256
)

const (
	// So many of the commonest passwords are refused even with a short tail, as in Password123!.
	commonestPasswords = 100
	maxPasswordTail    = 5
)

// The list of common passwords comes from English-speaking users. These are what ours would try first.
var localPasswords = []string{
	"surtido", "contraseña", "contrasena", "micontraseña", "clave", "miclave", "secreto", "usuario", "admin", "administrador",
	"vendedor", "tendero", "tienda", "bodega", "pedidos", "ventas", "bienvenido", "hola", "holamundo", "teamo", "tequiero", "diosesamor",
	"colombia", "mexico", "méxico", "peru", "perú", "ecuador", "chile",
}

func (a *Accounts) hashNewPassword(ctx context.Context, login, password string) (string, error) {
	switch length := utf8.RuneCountInString(password); {
	case length < MinPasswordLength || length > MaxPasswordLength:
		return "", model.Invalid("accounts.password_length", "Min", MinPasswordLength, "Max", MaxPasswordLength)
	case password != model.Storable(password):
		return "", model.Invalid("accounts.password_unreadable")
	case isCommon(password, login):
		return "", model.Invalid("accounts.password_common")
	}
	return a.hasher.hash(ctx, password)
}

func isCommon(password, login string) bool {
	common := frequency.FrequencyLists["passwords"]
	password = strings.ToLower(norm.NFC.String(password))
	if slices.Contains(common, password) || isRun([]rune(password)) {
		return true
	}
	for _, word := range slices.Concat(common[:commonestPasswords], localPasswords, []string{strings.ToLower(model.CodeKey(login))}) {
		if tail, ok := strings.CutPrefix(password, word); ok && len(tail) <= maxPasswordTail && !strings.ContainsFunc(tail, unicode.IsLetter) {
			return true
		}
	}
	return false
}

// isRun is true of aaaaaaaa, abcdefgh and 98765432, which the list leaves out.
func isRun(characters []rune) bool {
	for i := 2; i < len(characters); i++ {
		if characters[i]-characters[i-1] != characters[1]-characters[0] {
			return false
		}
	}
	return true
}
