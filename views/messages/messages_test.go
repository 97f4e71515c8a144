package messages

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"surtido/store/model"
)

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got = strings.ReplaceAll(got, "\u00a0", " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatch(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]Language{
		"": Spanish, "es-CO": Spanish, "en-US,en;q=0.9": English, "pt-BR,en;q=0.5": English,
		"en;q=0.2,es-419": Spanish, "de": Spanish, "\x00;;q=": Spanish,
	} {
		if got := Match("", header); got != want {
			t.Errorf("%q gave %s", header, got)
		}
	}
	if Match("es", "en") != Spanish {
		t.Error("a later preference beat the first")
	}
}

func TestMoneyFollowsItsCountry(t *testing.T) {
	t.Parallel()
	for want, amount := range map[string]model.Money{
		"$ 1.234.567,89":  {Minor: 123456789, Currency: "COP"},
		"$ 23.800":        {Minor: 2380000, Currency: "COP"},
		"$ 0,50":          {Minor: 50, Currency: "COP"},
		"$1,234,567.89":   {Minor: 123456789, Currency: "MXN"},
		"S/ 1,234,567.89": {Minor: 123456789, Currency: "PEN"},
		"$1.234.567,89":   {Minor: 123456789, Currency: "USD"},
		"$1.234.500":      {Minor: 1234500, Currency: "CLP"},
		"-$100.00":        {Minor: -10000, Currency: "MXN"},
	} {
		expect(t, Money(amount), want)
	}
	expect(t, MoneyISO(model.Money{Minor: 2380000, Currency: "COP"}), "COP 23.800,00")
	expect(t, Number(1250, "CL")+" "+Number(1250, "PE")+" "+Number(1250, ""), "1.250 1,250 1 250")
	expect(t, Percent(1050, "CO"), "10,5%")
}

func TestMoneyKeepsEveryDigit(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		country := rapid.SampledFrom(model.Countries).Draw(t, "country")
		amount := model.Money{Minor: rapid.Int64Range(0, model.MaxAmount).Draw(t, "minor"), Currency: country.Currency}
		style := styleOf(country.Code)
		plain := strings.NewReplacer(style.symbol, "", style.group, "", style.point, ".").Replace(Money(amount))
		if plain != amount.Decimal() && plain+".00" != amount.Decimal() {
			t.Fatalf("%s is shown as %s", amount, Money(amount))
		}
	})
}

func TestTimesAreLocal(t *testing.T) {
	t.Parallel()
	instant := time.Date(2027, 2, 1, 4, 30, 5, 0, time.UTC)
	expect(t, DateTime(t.Context(), instant, "America/Bogota"), "31 ene 2027, 23:30")
	expect(t, Timestamp(WithLanguage(t.Context(), English), instant, "America/Santiago"), "1 Feb 2027, 01:30:05 UTC-3")
	expect(t, Duration(200*time.Second)+", "+Duration(49*time.Hour)+", "+Duration(-time.Second), "3 min 20 s, 2 d 1 h, 0 ms")
}

func TestErrorsHideWhatIsNotForPeople(t *testing.T) {
	t.Parallel()
	ctx := WithLanguage(t.Context(), English)
	expect(t, Error(ctx, errors.New("password=secret")), "Something failed on our side.")
	known := model.Invalid("ui.close").With(model.Invalid("ui.back"))
	expect(t, Error(ctx, fmt.Errorf("wrapped: %w", known))+" "+Details(ctx, known)[0], "Close Back")
}

func TestStoredArgumentsReadAsFreshOnes(t *testing.T) {
	t.Parallel()
	fresh := model.Invalid("ui.progress", "Done", 25_000_000, "Total", model.Money{Minor: 1250, Currency: "PEN"}, "Count", 25_000_000)
	encoded, err := json.Marshal(fresh)
	if err != nil {
		t.Fatal(err)
	}
	var stored model.Error
	if err := json.Unmarshal(encoded, &stored); err != nil {
		t.Fatal(err)
	}
	expect(t, Error(t.Context(), fresh), "25 000 000 de PEN 12.50")
	expect(t, Error(t.Context(), &stored), "25 000 000 de PEN 12.50")
}
