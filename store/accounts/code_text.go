package accounts

import (
	"crypto/rand"
	"slices"
	"strings"
)

// Crockford's base 32, which has no letters that look like digits.
const (
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeGroup    = 4
)

var asTyped = strings.NewReplacer("-", "", " ", "", "O", "0", "I", "1", "L", "1")

// newCodeText makes a secret for a person to type, of 20 bits a group: 7K2M-X9QD-4HTW.
func newCodeText(groups int) string {
	characters := make([]byte, groups*codeGroup)
	_, _ = rand.Read(characters) // It never fails.
	for i, random := range characters {
		characters[i] = codeAlphabet[int(random)%len(codeAlphabet)]
	}
	var parts []string
	for group := range slices.Chunk(characters, codeGroup) {
		parts = append(parts, string(group))
	}
	return strings.Join(parts, "-")
}

// hashCodeText forgives case, spaces, dashes and letters taken for digits.
func hashCodeText(text string) []byte {
	return hashSecret(asTyped.Replace(strings.ToUpper(strings.TrimSpace(text))))
}
