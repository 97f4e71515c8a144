package catalog

import (
	"regexp"
	"strings"

	"surtido/store/model"
)

var (
	taxIDMarks = strings.NewReplacer(".", "", ",", "", " ", "")

	// Each shape takes personal ids too, which is all that many small shops have.
	taxIDShapes = map[string]*regexp.Regexp{
		"CO": regexp.MustCompile(`^\d{5,11}$`),
		"MX": regexp.MustCompile(`^([A-ZÑ&]{3,4}\d{6}[A-Z\d]{3}|[A-Z]{4}\d{6}[A-Z]{6}[A-Z\d]\d)$`),
		"PE": regexp.MustCompile(`^(\d{8,9}|\d{11})$`),
		"EC": regexp.MustCompile(`^\d{10}(\d{3})?$`),
		"CL": regexp.MustCompile(`^\d{6,8}[\dK]$`),
	}
)

// TaxIDDoubt says why a tax id may be mistyped, or is nil. It is only ever a warning. Mexico's and Ecuador's
// check digits are left alone, because ids that their authorities issued fail them.
func TaxIDDoubt(country, taxID string) *model.Error {
	written := taxIDMarks.Replace(model.CodeKey(taxID))
	id := strings.ReplaceAll(written, "-", "")
	if written == "" {
		return nil
	}
	if shape := taxIDShapes[country]; shape == nil || !shape.MatchString(id) {
		return model.Invalid("catalog.tax_id_shape")
	}
	body, last := id[:len(id)-1], id[len(id)-1]
	expected := last
	switch {
	// A personal id has no check digit, and a company's is known by its hyphen or its first digit.
	case country == "CO" && (strings.HasSuffix(written, "-"+string(last)) || len(id) == 10 && id[0] >= '8'):
		expected = "01987654321"[weigh(body, 3, 7, 13, 17, 19, 23, 29, 37, 41, 43)]
	case country == "PE" && len(id) == 11:
		expected = "10987654321"[weigh(body, 2, 3, 4, 5, 6, 7)]
	case country == "CL":
		expected = "0K987654321"[weigh(body, 2, 3, 4, 5, 6, 7)]
	}
	if last != expected {
		return model.Invalid("catalog.tax_id_digit")
	}
	return nil
}

// weigh sums digits by weights that start at the right and repeat, modulo 11.
func weigh(digits string, weights ...int) (sum int) {
	for i := range len(digits) {
		sum += int(digits[len(digits)-1-i]-'0') * weights[i%len(weights)]
	}
	return sum % 11
}
