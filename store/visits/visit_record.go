package visits

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// A visit that is said to be older comes from a phone whose clock is wrong.
const maxAgeDays = 30

// NewVisit is a visit that ended without a sale.
type NewVisit struct {
	Shop   string
	Reason Reason
	Note   string
	At     time.Time // by the phone's clock; zero, or in the future: now
}

type recorded struct {
	VisitID int64  `json:"visit_id"`
	Shop    string `json:"shop"`
	Reason  Reason `json:"reason"`
}

var record = gate.Declare("visit.record", model.RecordVisits, gate.Each(applyVisit), gate.UndoWith(undoVisit))

// Record notes a visit once: a repeat of its key changes nothing, and nor does saying the same of a shop twice in a day.
func (v *Visits) Record(ctx context.Context, actor model.Actor, key string, visit NewVisit) error {
	visit.Shop, visit.Note = model.CodeKey(visit.Shop), strings.TrimSpace(visit.Note)
	if err := cmp.Or(actor.Require(model.RecordVisits), visit.check()); err != nil {
		return err
	}
	_, err := record.Do(ctx, v.db, actor, key, visit)
	return err
}

func (v NewVisit) check() error {
	switch {
	case !slices.Contains(Reasons, v.Reason):
		return model.Invalid("visit.bad_reason")
	case v.Reason == Other && v.Note == "":
		return model.Invalid("visit.needs_note")
	case !v.At.IsZero() && time.Since(v.At) > maxAgeDays*24*time.Hour:
		return model.Invalid("visit.too_old", "Days", maxAgeDays)
	}
	return model.CheckText(v.Note, model.MaxNoteLength)
}

func applyVisit(ctx context.Context, tx *db.Tx, write *gate.Write[NewVisit, recorded]) error {
	visit, at := write.In, time.Now()
	if !visit.At.IsZero() && visit.At.Before(at) {
		at = visit.At
	}
	var where db.Where
	where.And("s.key = ?", visit.Shop)
	where.ShopsOf(write.Actor)
	// The lock makes a second tap wait, and so find the first.
	shop, found, err := db.First[struct {
		ID   int64
		Code string
		Day  time.Time
	}](ctx, tx, `SELECT s.id, s.code, (`+where.Arg(at)+`::timestamptz AT TIME ZONE w.time_zone)::date
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE `+where.SQL()+` FOR NO KEY UPDATE OF s`, where.Args...)
	if err != nil || !found {
		return cmp.Or[error](err, model.NotFound("catalog.unknown_shop", "Code", model.Clip(visit.Shop, model.MaxCodeLength)))
	}
	id, added, err := db.Value[int64](ctx, tx, `
		INSERT INTO visits (shop_id, user_id, day, reason, note, at, journal_id)
		SELECT $1::bigint, $2::bigint, $3::date, $4::text, $5::text, $6, $7
		WHERE NOT EXISTS (SELECT FROM standing_visits WHERE (shop_id, user_id, day, reason, note) = ($1, $2, $3, $4, $5))
		RETURNING id`, shop.ID, write.Actor.ID, shop.Day, visit.Reason, visit.Note, at, write.ID)
	write.Out, write.Subject, write.Unchanged = recorded{id, visit.Shop, visit.Reason}, "shop:"+shop.Code, !added
	return err
}

func undoVisit(_ context.Context, tx *db.Tx, write gate.Undoing[any, recorded]) error {
	tx.Queue(`INSERT INTO visit_reversals (visit_id, journal_id) VALUES ($1, $2)`, write.Out.VisitID, write.ReversalID)
	return nil
}
