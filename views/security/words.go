package security

import (
	"context"
	"strconv"
	"strings"
	"time"

	"surtido/store/model"
	"surtido/store/security"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Zone is the viewer's time zone: their country's, or UTC for one who watches them all.
func Zone(ctx context.Context) string {
	country, _ := model.CountryByCode(model.ActorFrom(ctx).Country)
	return country.Zone
}

func when(ctx context.Context, t time.Time) string { return messages.Timestamp(ctx, t, Zone(ctx)) }

func kindName(ctx context.Context, kind model.AlertKind) string {
	return messages.T(ctx, "security.kind."+string(kind))
}

func asked(ctx context.Context, name string) string { return ui.URLOf(ctx).Query().Get(name) }

func pageKey(next int64) string {
	if next == 0 {
		return ""
	}
	return strconv.FormatInt(next, 10)
}

func subjectName(subject string) string {
	if name, isOrder := strings.CutPrefix(subject, "order:"); isOrder {
		if id, ok := model.ParseOrderID(name); ok {
			return model.OrderNumber(id)
		}
	}
	return subject
}

// columns heads a table. Each name completes a message key.
func columns(ctx context.Context, names ...string) []ui.Column {
	all := make([]ui.Column, len(names))
	for i, name := range names {
		all[i].Label = messages.T(ctx, "security.column."+name)
	}
	return all
}

// look is how a state shows in a badge.
type look struct {
	tone ui.Tone
	icon ui.IconName
}

var (
	severityLooks = map[model.Severity]look{
		model.SeverityCritical: {ui.Bad, ui.IconShieldAlert},
		model.SeverityHigh:     {ui.Warn, ui.IconTriangleAlert},
		model.SeverityLow:      {ui.Info, ui.IconInfo},
	}
	reversalLooks = map[security.ReversalState]look{
		security.ReversalRunning: {ui.Info, ui.IconHourglass},
		security.ReversalPending: {ui.Warn, ui.IconClock},
		security.ReversalDone:    {ui.Good, ui.IconUndo2},
		security.ReversalClosed:  {ui.Neutral, ui.IconPencil},
	}
)

// step is one step of a reaction that has happened.
type step struct {
	Name  string
	After time.Duration // since the write
	At    time.Time
}

func stepsOf(entry security.Entry) []step {
	r, first := entry.Reaction, "ordered"
	if r.Improper {
		first = "detected"
	}
	var steps []step
	for _, s := range []step{
		{Name: first, At: r.DecidedAt}, {Name: "revoked", At: r.RevokedAt}, {Name: "blocked", At: r.BlockedAt},
		{Name: "reversed", At: r.ReversedAt}, {Name: "alerted", At: r.AlertedAt},
	} {
		if s.After = s.At.Sub(entry.At); !s.At.IsZero() {
			steps = append(steps, s)
		}
	}
	return steps
}
