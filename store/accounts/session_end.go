package accounts

import "surtido/store/internal/db"

// EndSessions ends sessions or tokens. Writes in flight may still commit unless tx holds their user's fence exclusively.
func EndSessions(tx *db.Tx, sessionIDs ...int64) { endSessions(tx, `id = ANY ($1)`, sessionIDs) }

// EndSessionsOf is EndSessions for all of a user's.
func EndSessionsOf(tx *db.Tx, userID int64) { endSessions(tx, `user_id = $1`, userID) }
