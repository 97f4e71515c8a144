package security_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/security"
)

func TestUndoingAnUnblockLeavesWhatOthersDecided(t *testing.T) {
	f := open(t)
	intruder, guard := f.As("security"), f.As("admin")
	// Each takes its turn to block the user or to unblock them.
	for login, turns := range map[string][]model.Actor{
		"vendor":    {guard, intruder},
		"other":     {guard, intruder, guard, guard},
		"viewer":    {intruder, intruder},
		"warehouse": {intruder, intruder, guard},
		"support":   {guard, intruder, intruder, intruder},
	} {
		for i, actor := range turns {
			if target := (security.Target{Login: login}); i%2 == 0 {
				f.Must(f.Security.Block(t.Context(), actor, target, ""))
			} else {
				f.Must(f.Security.Unblock(t.Context(), actor, target))
			}
		}
	}
	f.Must(f.Security.BlockAndUndo(t.Context(), guard, security.Target{SessionID: intruder.SessionID}, ""))
	f.react()
	f.want(1, `SELECT (string_agg(login, ' ' ORDER BY login) = 'security support vendor warehouse')::int FROM users WHERE blocked_at IS NOT NULL`)
}
