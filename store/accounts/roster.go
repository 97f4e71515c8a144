package accounts

import (
	"context"
	"maps"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// roster is one transaction's view of some users, and its changes to them.
// Changes to users take turns, so the view stays true.
type roster struct {
	tx     *db.Tx
	actor  model.Actor
	users  map[string]User // by key, as changed so far
	admins map[string]User // every active administrator, likewise
	// changes is in the order they were made.
	changes []revision
}

// revision is one change to one user, as it is journalled.
type revision struct {
	Before *User // nil: the user is new
	After  User
}

func openRoster(ctx context.Context, tx *db.Tx, actor model.Actor, logins ...string) (*roster, error) {
	if !tx.Rehearsal {
		tx.Queue(`SELECT pg_advisory_xact_lock($1, 0)`, db.LockUsers)
	}
	var users []User
	db.Collect(tx, &users, selectUsers+`WHERE key = ANY ($1)`, db.Column(logins, model.CodeKey))
	db.Collect(tx, &users, selectUsers+`WHERE role = 'admin'`)
	r := &roster{tx: tx, actor: actor, users: map[string]User{}, admins: map[string]User{}}
	err := tx.Flush(ctx)
	for _, user := range users {
		r.note(user)
	}
	return r, err
}

func (r *roster) note(user User) {
	r.users[user.key()] = user
	delete(r.admins, user.key())
	if user.administers() {
		r.admins[user.key()] = user
	}
}

// put adds or replaces a user. If it refuses, the roster is as it was.
func (r *roster) put(after User) (changed bool, err error) {
	before, exists := r.users[after.key()]
	if err := after.check(); err != nil {
		return false, err
	}
	switch {
	case !r.actor.WorksIn(after.Country), exists && !r.actor.WorksIn(before.Country):
		return false, model.Forbidden("accounts.other_country", "Country", r.actor.Country)
	case after == before:
		return false, nil
	case stepsDown(before, after) && !r.hasAdminBesides(before):
		return false, model.Conflict("accounts.last_admin", "Login", before.Login)
	}
	change := revision{After: after}
	if exists {
		change.Before = &before
	}
	r.changes = append(r.changes, change)
	r.note(after)
	return true, nil
}

// stepsDown is also true of an administrator who gets a limit, since they can't lift it themselves.
func stepsDown(before, after User) bool {
	return before.administers() && (!after.administers() || before.Country == "" && after.Country != "")
}

// hasAdminBesides doesn't count one who has no password as a stand-in for one who can sign in,
// nor one who is limited to a country for one who isn't.
func (r *roster) hasAdminBesides(leaving User) bool {
	for key, other := range r.admins {
		if key != leaving.key() && (other.HasPassword || !leaving.HasPassword) && (other.Country == "" || leaving.Country != "") {
			return true
		}
	}
	return false
}

// write stores the changes, and ends the sessions of those whose access changed. held lists the fences in hand.
func (r *roster) write(held fences) error {
	final := map[string]User{}
	var signedOut []int64
	for _, change := range r.changes {
		final[change.After.key()] = change.After
		if change.After.ID != 0 && !change.After.sameAccess(*change.Before) {
			signedOut = append(signedOut, change.After.ID)
		}
	}
	if len(final) == 0 || r.tx.Rehearsal {
		return nil
	}
	keys := slices.Sorted(maps.Keys(final))
	users := db.Column(keys, func(key string) User { return final[key] })
	r.tx.Queue(`
		INSERT INTO users (key, login, name, role, country, department, phone, shop_id, disabled)
		SELECT key, login, name, role, nullif(country, ''), coalesce(department, ''), coalesce(phone, ''), shop_id, coalesce(disabled, false)
		FROM ROWS FROM (unnest($1::text[]), jsonb_to_recordset($2) AS (
			login text, name text, role text, country text, department text, phone text, shop_id bigint, disabled boolean)) u (key)
		ON CONFLICT (key) DO UPDATE SET name = excluded.name, role = excluded.role, country = excluded.country,
			department = excluded.department, phone = excluded.phone, shop_id = excluded.shop_id, disabled = excluded.disabled,
			version = users.version + 1`, keys, users)
	return held.endSessionsOf(r.tx, signedOut...)
}

// journal gives the users as each change found and left them.
func (r *roster) journal() (prior []*User, result []User) {
	return db.Column(r.changes, func(c revision) *User { return c.Before }),
		db.Column(r.changes, func(c revision) User { return c.After })
}
