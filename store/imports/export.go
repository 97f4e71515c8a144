package imports

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// export is how a kind's stored records become rows that import reads.
type export struct {
	permission model.Permission
	values     string   // in the order of the kind's columns, then anything that finish needs
	from       string   // FROM's tables
	key        []string // unique and indexed, to page by
	only       string   // a condition on every row
	country    string   // to which staff may be limited; empty: the records belong to all
	finish     func(i *Imports, values []any) []any
}

const exportPage = 2000

// Export writes a kind's records, so that importing the file changes nothing. create is called once the actor is allowed.
// It reads page by page, so a slow download holds no connection.
func (i *Imports) Export(ctx context.Context, actor model.Actor, kindName string, create func(header []string) (table.Writer, error)) (err error) {
	k, err := kindByName(kindName)
	if err != nil {
		return err
	}
	if err := actor.Require(k.export.permission); err != nil {
		return err
	}
	writer, err := create(db.Column(k.columns, func(c table.Column) string { return c.Name }))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()

	var after []any
	for {
		rows, err := i.exportRows(ctx, actor, k.export, after)
		if err != nil {
			return err
		}
		for _, row := range rows {
			after, row = row[:len(k.export.key)], row[len(k.export.key):]
			if k.export.finish != nil {
				row = k.export.finish(i, row)
			}
			if err := writer.Write(row...); err != nil {
				return err
			}
		}
		if len(rows) < exportPage {
			return nil
		}
	}
}

func (i *Imports) exportRows(ctx context.Context, actor model.Actor, e export, after []any) (rows [][]any, err error) {
	var where db.Where
	key := strings.Join(e.key, ", ")
	if after != nil {
		// The first condition is one that an index can use when the key spans two tables.
		where.And(e.key[0]+" >= ?", after[0])
		where.And("("+key+") > ("+strings.Repeat(", ?", len(after))[2:]+")", after...)
	}
	if e.only != "" {
		where.And(e.only)
	}
	if e.country != "" && actor.Country != "" {
		where.And(e.country+" = ?", actor.Country)
	}
	// A transaction's plans reach every row by key. A merge join would read the joined tables from their start for each page.
	err = i.db.Transact(ctx, func(tx *db.Tx) error {
		tx.PlanForValues()
		return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
			values, err := row.Values()
			rows = append(rows, values)
			return err
		}, fmt.Sprintf(`SELECT %s, %s FROM %s WHERE %s ORDER BY %[1]s LIMIT %[5]d`, key, e.values, e.from, where.SQL(), exportPage), where.Args...)
	})
	return rows, err
}

func amountIn(minor, countryCode any) any {
	amount, ok := minor.(int64)
	if !ok {
		return nil
	}
	country, _ := model.CountryByCode(fmt.Sprint(countryCode))
	return table.Number(model.Money{Minor: amount, Currency: country.Currency}.Decimal())
}

func percentage(hundredths any) any {
	rate, ok := hundredths.(int32)
	switch {
	case !ok:
		return nil
	case 0 < rate && rate < 100: // Alone, 0.5 could be a fraction.
		return model.Rate(rate).String() + "%"
	default:
		return table.Number(model.Rate(rate).String())
	}
}

func dayNames(bits any) string {
	days, _ := bits.(int32)
	var names []string
	for day := range time.Weekday(7) {
		if day = (day + 1) % 7; catalog.Weekdays(days).Has(day) {
			names = append(names, day.String()[:3])
		}
	}
	return strings.Join(names, " ")
}
