package accounts

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

const (
	// CodeLife leaves time to hand out a printed sheet.
	CodeLife = 7 * 24 * time.Hour
	// MaxCodes is the most that one call issues.
	MaxCodes   = 5000
	codeGroups = 3
	// accessOfUser is what a code's issuer saw of a user u, and must still be true when the code is used.
	accessOfUser = `concat_ws(' ', u.role, u.country, u.shop_id, u.password_at)`
)

// Code lets one user choose a password and enrol a device, once. Only its hash is kept.
type Code struct {
	Login     string
	Name      string
	Text      string
	ExpiresAt time.Time
}

type codesIssued struct {
	Logins []string `json:"logins"`

	codes []Code
}

// A code opens an account, so the permission that it is journalled under depends on whose it may be.
var (
	issueAnyCodes       = declareIssue("codes.issue", model.ManageUsers)
	issueFieldCodes     = declareIssue("codes.issue_field", model.ManageSecurity)
	issueShopkeeperCode = declareIssue("codes.invite", model.InviteShopkeepers)
)

func declareIssue(name string, permission model.Permission) *gate.Operation[[]string, codesIssued] {
	apply := func(ctx context.Context, tx *db.Tx, write *gate.Write[[]string, codesIssued]) error {
		return applyIssue(ctx, tx, write, permission)
	}
	return gate.Declare(name, permission, gate.Each(apply), gate.UndoWith(undoIssue))
}

func reaches(permission model.Permission, role model.Role) bool {
	return permission == model.ManageUsers || permission == model.ManageSecurity && !role.IsStaff() || role == model.RoleShopkeeper
}

// MayIssueCode reports whether the actor may issue codes to some users of that role.
func MayIssueCode(actor model.Actor, role model.Role) bool {
	return slices.ContainsFunc([]model.Permission{model.ManageUsers, model.ManageSecurity, model.InviteShopkeepers},
		func(permission model.Permission) bool { return actor.Can(permission) && reaches(permission, role) })
}

// IssueCodes gives each user a code in place of any that they had, in the order asked, or refuses them all.
// Their password, device and sessions stay until it is used.
func (a *Accounts) IssueCodes(ctx context.Context, actor model.Actor, logins []string) ([]Code, error) {
	if len(logins) > MaxCodes {
		return nil, model.Invalid("code.too_many", "Max", MaxCodes)
	}
	op := issueFieldCodes
	if actor.Can(model.ManageUsers) {
		op = issueAnyCodes
	}
	issued, err := op.Do(ctx, a.db, actor, "", logins)
	if err != nil {
		return nil, err
	}
	return issued.codes, nil
}

// IssueShopkeeperCode is IssueCodes for a shopkeeper of a shop that the actor serves.
func (a *Accounts) IssueShopkeeperCode(ctx context.Context, actor model.Actor, login string) (Code, error) {
	issued, err := issueShopkeeperCode.Do(ctx, a.db, actor, "", []string{login})
	if err != nil {
		return Code{}, err
	}
	return issued.codes[0], nil
}

type recipient struct {
	ID               int64 // zero: no such login
	Login, Name      string
	Role             model.Role
	Active           bool
	Access           string
	SellsAbroad      bool // has shops outside their own country
	model.ShopAccess      // a shopkeeper's, or else only the user's country
}

func applyIssue(ctx context.Context, tx *db.Tx, write *gate.Write[[]string, codesIssued], permission model.Permission) error {
	if err := requireTrusted(ctx, tx, write.Actor); err != nil {
		return err
	}
	recipients, err := db.All[recipient](ctx, tx, `
		SELECT coalesce(u.id, 0), coalesce(u.login, ''), coalesce(u.name, ''), coalesce(u.role, ''), (NOT u.disabled AND u.blocked_at IS NULL) IS TRUE,
			`+accessOfUser+`,
			EXISTS (SELECT FROM shops o JOIN warehouses ow ON ow.id = o.warehouse_id WHERE o.vendor_id = u.id AND ow.country <> u.country),
			coalesce(s.id, 0), coalesce(s.vendor_id, 0), coalesce(w.country, u.country, '')
		FROM unnest($1::text[]) WITH ORDINALITY asked (key, position) LEFT JOIN users u USING (key)
		LEFT JOIN shops s ON s.id = u.shop_id LEFT JOIN warehouses w ON w.id = s.warehouse_id
		ORDER BY position`, db.Column(write.In, model.CodeKey))
	if err != nil {
		return err
	}
	var chosen []recipient
	seen, expiry := map[int64]bool{}, time.Now().Add(CodeLife)
	for i, r := range recipients {
		switch {
		// An inviter can't list users, and mustn't learn here which other logins exist.
		case r.ID == 0, !write.Actor.Serves(r.ShopAccess), permission == model.InviteShopkeepers && !reaches(permission, r.Role):
			return unknownUser(write.In[i])
		case !reaches(permission, r.Role), r.SellsAbroad && write.Actor.Country != "":
			return model.Forbidden("code.not_yours_to_issue", "Login", r.Login)
		case !r.Active:
			return model.Conflict("accounts.inactive", "Login", r.Login)
		case !seen[r.ID]:
			seen[r.ID], chosen = true, append(chosen, r)
			write.Out.Logins = append(write.Out.Logins, r.Login)
			write.Out.codes = append(write.Out.codes, Code{r.Login, r.Name, newCodeText(codeGroups), expiry})
		}
	}
	if write.Subject, write.Unchanged = "users", len(chosen) == 0; len(chosen) == 1 {
		write.Subject = "user:" + chosen[0].Login
	}
	tx.Queue(`
		INSERT INTO enrolment_codes (user_id, access, hash, issued_by, expires_at)
		SELECT *, $4::bigint, $5::timestamptz FROM unnest($1::int[], $2::text[], $3::bytea[]) ORDER BY 1
		ON CONFLICT (user_id) DO UPDATE SET access = excluded.access, hash = excluded.hash, issued_by = excluded.issued_by, expires_at = excluded.expires_at`,
		db.Column(chosen, func(r recipient) int64 { return r.ID }), db.Column(chosen, func(r recipient) string { return r.Access }),
		db.Column(write.Out.codes, func(c Code) []byte { return hashCodeText(c.Text) }), write.ID, expiry)
	return nil
}

// undoIssue withdraws the codes that are still unused, and the passwords, devices and sessions that the others gave.
func undoIssue(ctx context.Context, tx *db.Tx, write gate.Undoing[any, codesIssued]) error {
	held, err := fenceLogins(ctx, tx, db.Column(write.Out.Logins, model.CodeKey)...)
	if err != nil {
		return err
	}
	tx.Queue(`DELETE FROM enrolment_codes WHERE user_id = ANY ($1::int[]) AND issued_by = $2`, []int64(held), write.EntryID)
	// These outlive the code's password if its holder has chosen another since.
	endSessions(tx, `user_id = ANY ($1::int[]) AND device IN (
		SELECT fingerprint FROM devices d WHERE d.user_id = sessions.user_id AND d.code_by = $2 AND d.ended_at IS NULL)`, []int64(held), write.EntryID)
	endDevices(tx, `user_id = ANY ($1::int[]) AND code_by = $2`, []int64(held), write.EntryID)
	return withdrawPasswords(ctx, tx, held, write.EntryID)
}
