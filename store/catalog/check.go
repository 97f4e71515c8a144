package catalog

import (
	"context"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Fields are named in messages as their columns are in files.

func checkCode(field, code string) error {
	if strings.ContainsFunc(code, unicode.IsControl) || code == "." || code == ".." {
		return model.Invalid("catalog.bad_code", "Field", field, "Code", quoted(code))
	}
	return checkRequired(field, code, model.MaxCodeLength)
}

func checkRequired(field, text string, length int) error {
	if strings.TrimSpace(text) == "" {
		return model.Invalid("catalog.required", "Field", field)
	}
	return model.CheckText(text, length)
}

func checkRange[N int | int64 | float64](field string, value, lowest, highest N) error {
	if lowest <= value && value <= highest {
		return nil
	}
	return model.Invalid("catalog.out_of_range", "Field", field, "Min", lowest, "Max", highest)
}

func checkAmount(field string, amount, highest int64, country string) error {
	if 0 <= amount && amount <= highest {
		return nil
	}
	return model.Invalid("catalog.out_of_range", "Field", field, "Min", 0, "Max", model.Money{Minor: highest, Currency: currencyOf(country)})
}

func (s *scope) checkCountry(code string) error {
	if _, ok := model.CountryByCode(code); !ok {
		return model.Invalid("catalog.unknown_country", "Code", quoted(code))
	}
	if !s.actor.WorksIn(code) {
		return model.Forbidden("catalog.other_country", "Country", s.actor.Country)
	}
	return nil
}

// refuseIf gives the refusal if a query finds a row.
func (s *scope) refuseIf(ctx context.Context, refusal error, sql string, args ...any) error {
	found, _, err := db.Value[bool](ctx, s.tx, `SELECT EXISTS (`+sql+`)`, args...)
	if found {
		return refusal
	}
	return err
}

// idsByKey runs a query that gives a key and an id for each of the codes in $1 that exists.
func (s *scope) idsByKey(ctx context.Context, sql string, codes []string) (map[string]int64, error) {
	ids := map[string]int64{}
	err := db.Each(ctx, s.tx, func(row pgx.CollectableRow) error {
		var key string
		var id int64
		err := row.Scan(&key, &id)
		ids[key] = id
		return err
	}, sql, db.Column(codes, model.CodeKey))
	return ids, err
}
