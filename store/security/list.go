package security

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const pageSize = 50

// Page is part of a list, newest first.
type Page[T any] struct {
	Items []T
	Next  int64 // the Before of the page that follows; zero on the last
}

// User is who an alert, a session or a write is about.
type User struct {
	ID      int64
	Login   string
	Name    string
	Phone   string
	Role    model.Role
	Blocked bool
}

// userColumns reads a User from users u, which may be missing.
const userColumns = `coalesce(u.id, 0), coalesce(u.login, ''), coalesce(u.name, ''), coalesce(u.phone, ''),
	coalesce(u.role, ''), u.blocked_at IS NOT NULL`

// Filter narrows a list. Zero values choose all.
type Filter struct {
	Login  string
	Before int64
	Past   bool // with the alerts that are resolved, or the sessions and devices that have ended
	Kind   model.AlertKind
}

// scope begins the condition of every read: staff limited to a country see only its users u.
func scope(actor model.Actor) (where db.Where, err error) {
	if actor.Country != "" {
		where.And("u.country = ?", actor.Country)
	}
	return where, actor.Require(model.ManageSecurity)
}

// where is scope with the filter, for a table with these columns.
func (f Filter) where(actor model.Actor, id, userID string) (db.Where, error) {
	where, err := scope(actor)
	if f.Login != "" {
		where.And(userID+" = (SELECT id FROM users WHERE key = ?)", model.CodeKey(f.Login))
	}
	if f.Before > 0 {
		where.And(id+" < ?::bigint", f.Before)
	}
	return where, err
}

type keyed interface{ key() int64 }

// readPage runs a query whose first column is its key.
func readPage[T keyed](ctx context.Context, q db.Querier, query string, where db.Where, size int) (Page[T], error) {
	query += ` WHERE ` + where.SQL() + ` ORDER BY 1 DESC LIMIT ` + where.Arg(size+1)
	items, err := db.All[T](ctx, q, query, where.Args...)
	if err != nil || len(items) <= size {
		return Page[T]{Items: items}, err
	}
	return Page[T]{Items: items[:size], Next: items[size-1].key()}, nil
}

// readOne finds the row with that id, if it is the actor's to see.
func readOne[T any](ctx context.Context, q db.Querier, actor model.Actor, query, column string, id int64) (item T, err error) {
	where, err := scope(actor)
	if err != nil {
		return item, err
	}
	where.And(column+" = ?", id)
	return only(db.All[T](ctx, q, query+` WHERE `+where.SQL(), where.Args...))
}

func only[T any](items []T, err error) (item T, _ error) {
	switch {
	case err != nil:
		return item, err
	case len(items) == 0:
		return item, model.NotFound("error.not_found")
	}
	return items[0], nil
}
