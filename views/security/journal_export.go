package security

import (
	"context"

	"surtido/store/security"
	"surtido/views/messages"
)

// ExportHeader heads the journal as a file.
func ExportHeader(ctx context.Context) []string {
	var header []string
	for _, column := range columns(ctx,
		"entry", "time", "user", "role", "session", "operation", "permission", "subject", "verdict", "reversal", "before", "after") {
		header = append(header, column.Label)
	}
	return header
}

// ExportRow is an entry under ExportHeader.
func ExportRow(ctx context.Context, e security.Entry) []any {
	var session, verdict, reversal any
	if e.SessionID != 0 {
		session = e.SessionID
	}
	if e.Proper != nil && *e.Proper {
		verdict = messages.T(ctx, "security.proper")
	} else if e.Proper != nil {
		verdict = messages.T(ctx, "security.improper")
	}
	if e.Reaction != nil {
		reversal = messages.T(ctx, "security.reversal."+string(e.Reaction.State()))
	}
	at := messages.In(e.At, Zone(ctx)).Format("2006-01-02T15:04:05.000Z07:00")
	return []any{
		e.ID, at, e.Login, string(e.RoleThen), session, e.Operation, string(e.Permission), e.Subject, verdict, reversal,
		string(e.Prior), string(e.Result),
	}
}
