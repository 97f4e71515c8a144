package accounts

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// UserChange adds the user with that login, without a password, or updates them.
type UserChange struct {
	Login      string
	Name       string
	Role       model.Role
	Country    catalog.Optional[string] // empty: every country
	Department catalog.Optional[string]
	Phone      catalog.Optional[string]
	Shop       catalog.Optional[string] // a code
	Version    int                      // the one that the editor saw; zero: any
}

// saved is the journalled result of a change to users. Its prior state runs parallel to Users.
type saved struct {
	Outcomes []catalog.Outcome `json:"outcomes,omitempty"`
	Users    []User            `json:"users"`
}

var saveUsers = declareFenced(gate.Declare("users.save", model.ManageUsers, gate.Each(applySave), gate.UndoWith(undoUsers)))

// SaveUsers applies changes in order, in one transaction. A refused change doesn't affect its neighbours.
// A new role, country or shop ends that user's sessions and tokens.
func (a *Accounts) SaveUsers(ctx context.Context, batch catalog.Batch, changes []UserChange) ([]catalog.Outcome, error) {
	result, err := doFenced(ctx, a, saveUsers, batch, changes)
	if err != nil {
		return nil, err
	}
	return result.Outcomes, nil
}

func applySave(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[[]UserChange], saved]) error {
	changes := write.In.Request
	shops := readShops(tx, write.Actor, changes)
	r, err := openRoster(ctx, tx, write.Actor, db.Column(changes, func(c UserChange) string { return c.Login })...)
	if err != nil {
		return err
	}
	write.Out.Outcomes = make([]catalog.Outcome, len(changes))
	for i, change := range changes {
		changed, err := change.applyTo(r, shops)
		write.Out.Outcomes[i] = catalog.Outcome{Changed: changed, Err: model.AsError(err)}
	}
	return finish(write, r, write.In.held)
}

// finish stores a roster's changes and journals them.
func finish[In any](write *gate.Write[In, saved], r *roster, held fences) error {
	write.Prior, write.Out.Users = r.journal()
	write.Subject, write.Unchanged = "users", len(r.changes) == 0
	if len(r.changes) == 1 {
		write.Subject = r.changes[0].After.subject()
	}
	return r.write(held)
}

// readShops finds, at the next flush, the ids of the shops that the changes name and the actor serves.
func readShops(tx *db.Tx, actor model.Actor, changes []UserChange) map[string]int64 {
	ids := map[string]int64{}
	tx.Each(func(row pgx.CollectableRow) error {
		var key string
		var shop model.ShopAccess
		err := row.Scan(&key, &shop.ShopID, &shop.VendorID, &shop.Country)
		if actor.Serves(shop) {
			ids[key] = shop.ShopID
		}
		return err
	}, `SELECT s.key, s.id, coalesce(s.vendor_id, 0), w.country
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE s.key = ANY ($1)`,
		db.Column(changes, func(c UserChange) string { return model.CodeKey(c.Shop.Value) }))
	return ids
}

func (c UserChange) applyTo(r *roster, shops map[string]int64) (changed bool, err error) {
	user, exists := r.users[model.CodeKey(c.Login)]
	if !exists {
		user.Login = strings.TrimSpace(c.Login)
	}
	if c.Version != 0 && c.Version != user.Version {
		return false, model.Conflict("accounts.stale")
	}
	user.Name, user.Role = strings.TrimSpace(c.Name), model.Role(strings.ToLower(strings.TrimSpace(string(c.Role))))
	if c.Country.IsSet {
		user.Country = model.CodeKey(c.Country.Value)
	}
	if c.Department.IsSet {
		user.Department = strings.TrimSpace(c.Department.Value)
	}
	if c.Phone.IsSet {
		user.Phone = strings.TrimSpace(c.Phone.Value)
	}
	if c.Shop.IsSet || user.Role != model.RoleShopkeeper {
		code := model.CodeKey(c.Shop.Value)
		if user.ShopID = shops[code]; user.ShopID == 0 && code != "" {
			return false, model.Invalid("accounts.unknown_shop", "Shop", model.Clip(c.Shop.Value, model.MaxCodeLength))
		}
	}
	return r.put(user)
}
