package security_test

import (
	"testing"

	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/security"
)

func TestOnlyAnAdministratorUndoesADemotion(t *testing.T) {
	f := open(t)
	f.setRole("other", model.RoleAdmin)
	admin := f.As("admin")
	save := func(login string, role model.Role) int64 {
		_, err := f.Accounts.SaveUsers(t.Context(), catalog.Batch{Actor: admin}, []accounts.UserChange{{Login: login, Name: login, Role: role}})
		f.Must(err)
		return f.Number(`SELECT max(id) FROM journal`)
	}
	demotion, promotion := save("other", model.RoleSecurity), save("viewer", model.RoleManager)
	f.Must(f.Accounts.SetDisabled(t.Context(), admin, "security", true))
	disabling := f.Number(`SELECT max(id) FROM journal`)
	const isAdmin = `SELECT count(*) FROM users WHERE login = 'other' AND role = 'admin'`

	demoted := f.As("other")
	f.Must(f.Security.BlockAndUndo(t.Context(), demoted, security.Target{SessionID: admin.SessionID}, ""))
	f.wantRefusal(f.Security.RetryReversal(t.Context(), demoted, demotion), model.KindConflict)
	f.react()
	f.wantState(promotion, security.ReversalDone)
	f.wantState(demotion, security.ReversalPending)
	f.wantState(disabling, security.ReversalPending)
	f.want(0, isAdmin)

	f.setRole("support", model.RoleSecurity)
	f.wantRefusal(f.Security.RetryReversal(t.Context(), f.As("support"), demotion), model.KindConflict)
	f.setRole("manager", model.RoleAdmin)
	f.Must(f.Security.RetryReversal(t.Context(), f.As("manager"), demotion))
	f.react()
	f.want(1, isAdmin)
}
