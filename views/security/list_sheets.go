package security

import (
	"context"

	"surtido/store/security"
	"surtido/views/messages"
	"surtido/views/ui"
)

// AlertSheet is Alerts as a file.
func AlertSheet() ui.Sheet[security.Alert] {
	return ui.Sheet[security.Alert]{
		Name: "alerts", Columns: []string{"time", "user", "name", "alert", "severity", "occurrences", "address", "device", "assignee", "verdict"},
		Row: func(ctx context.Context, a security.Alert) []any {
			var verdict any
			if a.Verdict != "" {
				verdict = messages.T(ctx, "security.verdict."+string(a.Verdict))
			}
			return []any{
				ui.TimeCell(a.LastAt, Zone(ctx)), a.Login, a.Name, kindName(ctx, a.Kind), messages.T(ctx, "security.severity."+string(a.Severity)),
				a.Occurrences, a.Address, a.Device, a.AcknowledgedBy, verdict,
			}
		},
	}
}

// SessionSheet is Sessions as a file, API tokens included.
func SessionSheet() ui.Sheet[security.Session] {
	return ui.Sheet[security.Session]{
		Name: "sessions", Columns: []string{"time", "user", "name", "address", "device", "client", "state", "warning"},
		Row: func(ctx context.Context, s security.Session) []any {
			device, state, warning := s.Device, messages.T(ctx, "security.ended"), ""
			if s.Token {
				device = messages.T(ctx, "security.token")
			}
			if s.Live {
				state = messages.T(ctx, "security.live")
			}
			if s.Trust != "trusted" {
				warning = messages.T(ctx, "security.trust."+s.Trust)
			}
			return []any{ui.TimeCell(s.OpenedAt, Zone(ctx)), s.Login, s.Name, s.Address, device, s.Label, state, warning}
		},
	}
}

// BlockedSheet is Blocked as a file.
func BlockedSheet() ui.Sheet[security.BlockedUser] {
	return ui.Sheet[security.BlockedUser]{
		Name: "blocked", Columns: []string{"time", "user", "name", "role", "phone"},
		Row: func(ctx context.Context, u security.BlockedUser) []any {
			return []any{ui.TimeCell(u.Since, Zone(ctx)), u.Login, u.Name, string(u.Role), u.Phone}
		},
	}
}

// DeviceSheet is Devices as a file.
func DeviceSheet() ui.Sheet[security.Device] {
	return ui.Sheet[security.Device]{
		Name: "devices", Columns: []string{"time", "user", "name", "device", "client", "enrolment", "state"},
		Row: func(ctx context.Context, d security.Device) []any {
			state := messages.T(ctx, "security.current")
			if d.Ended {
				state = messages.T(ctx, "security.retired")
			}
			return []any{ui.TimeCell(d.EnrolledAt, Zone(ctx)), d.Login, d.Name, d.Fingerprint, d.Label, messages.T(ctx, "security.origin."+d.Origin), state}
		},
	}
}

// SignInSheet is SignIns as a file.
func SignInSheet() ui.Sheet[security.FailedSignIn] {
	return ui.Sheet[security.FailedSignIn]{
		Name: "sign-ins", Columns: []string{"time", "user", "name", "address", "reason"},
		Row: func(ctx context.Context, f security.FailedSignIn) []any {
			return []any{ui.TimeCell(f.At, Zone(ctx)), f.Login, f.Name, f.Address, messages.T(ctx, "security.failure."+f.Reason)}
		},
	}
}
